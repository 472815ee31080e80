"""Turns a publisher's safetensors into the GGUF file that llama.cpp reads, a few rows at a time and only once.

llama.cpp's own converter needs PyTorch and isn't a package. This one takes only what the offered models are made of.
"""

import hashlib
import json
import math
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import gguf
import huggingface_hub
import numpy as np
from filelock import FileLock
from gguf import GGMLQuantizationType as Format
from gguf.utility import LocalTensor, SafetensorsLocal
from numpy.typing import NDArray

from revisions.llm.builtin import four_bits

_ARCHITECTURES = {
    "llama": gguf.MODEL_ARCH.LLAMA,
    "smollm3": gguf.MODEL_ARCH.SMOLLM3,
    "granite": gguf.MODEL_ARCH.GRANITE,
}
_BYTES = {"type": "ByteLevel", "add_prefix_space": False, "trim_offsets": True, "use_regex": True}
_LLAMA_WORDS = (
    r"(?i:'s|'t|'re|'ve|'m|'ll|'d)|[^\r\n\p{L}\p{N}]?\p{L}+|\p{N}{1,3}"
    r"| ?[^\s\p{L}\p{N}]+[\r\n]*|\s*[\r\n]+|\s+(?!\S)|\s+"
)
_BY_WORDS = {"type": "Split", "pattern": {"Regex": _LLAMA_WORDS}, "behavior": "Isolated", "invert": False}
# llama.cpp has these ways of splitting text built in, and a file names the one that its model was trained with.
_SPLITTINGS = {
    "gpt-2": _BYTES,
    "smollm": {"type": "Sequence", "pretokenizers": [{"type": "Digits", "individual_digits": True}, _BYTES]},
    "llama-bpe": {"type": "Sequence", "pretokenizers": [_BY_WORDS, _BYTES | {"use_regex": False}]},
}
_SETTINGS = {
    "max_position_embeddings": gguf.GGUFWriter.add_context_length,
    "hidden_size": gguf.GGUFWriter.add_embedding_length,
    "intermediate_size": gguf.GGUFWriter.add_feed_forward_length,
    "num_hidden_layers": gguf.GGUFWriter.add_block_count,
    "num_attention_heads": gguf.GGUFWriter.add_head_count,
    "num_key_value_heads": gguf.GGUFWriter.add_head_count_kv,
    "rms_norm_eps": gguf.GGUFWriter.add_layer_norm_rms_eps,
    "rope_theta": gguf.GGUFWriter.add_rope_freq_base,
    "vocab_size": gguf.GGUFWriter.add_vocab_size,
}
_GRANITES_SETTINGS = {
    "attention_multiplier": gguf.GGUFWriter.add_attention_scale,
    "embedding_multiplier": gguf.GGUFWriter.add_embedding_scale,
    "residual_multiplier": gguf.GGUFWriter.add_residual_scale,
    "logits_scaling": gguf.GGUFWriter.add_logit_scale,
}
_BLOCK = 32
_ROWS_AT_ONCE = 32


@dataclass(frozen=True)
class Weights:
    folder: Path
    config: dict[str, Any]
    tokenizer: dict[str, Any]
    splitting: str
    tensors: dict[str, LocalTensor]
    """By their names in a GGUF file."""

    @property
    def parameters(self) -> int:
        return sum(math.prod(tensor.shape) for tensor in self.tensors.values())


def convertible(folder: Path) -> Weights | None:
    """None unless every part of the model is one that this module knows."""
    if not all((folder / name).is_file() for name in ("config.json", "tokenizer.json")):
        return None
    config, tokenizer = (json.loads((folder / name).read_bytes()) for name in ("config.json", "tokenizer.json"))
    splitting = next((name for name, way in _SPLITTINGS.items() if way == tokenizer.get("pre_tokenizer")), None)
    is_plain = not (config.get("rope_scaling") or config.get("sliding_window") or tokenizer.get("normalizer"))
    if not (
        splitting and is_plain and config.get("model_type") in _ARCHITECTURES and _SETTINGS.keys() <= config.keys()
    ):
        return None
    names = gguf.get_tensor_name_map(_ARCHITECTURES[config["model_type"]], config["num_hidden_layers"])
    tensors = {
        names.get_name(name, try_suffixes=[".weight"]) or "": tensor
        for file in sorted(folder.glob("*.safetensors"))
        for name, tensor in SafetensorsLocal(file).tensors.items()
    }
    width = config["hidden_size"]
    fits = all(one.dtype in ("BF16", "F16", "F32") and one.shape[-1] % _BLOCK == 0 for one in tensors.values())
    if "" in tensors or not fits or (config.get("head_dim") or 0) * config["num_attention_heads"] not in (0, width):
        return None
    return Weights(folder, config, tokenizer, splitting, tensors)


def converted(weights: Weights, kind: Format, progress: Callable[[int, int], None]) -> Path:
    """The file is kept in Hugging Face's cache, and made again if the weights change."""
    files = [(file.name, file.stat().st_size, file.stat().st_mtime_ns) for file in sorted(weights.folder.iterdir())]
    home = huggingface_hub.cached_assets_path("revision-workbench", _digest(weights.folder.resolve()), kind.name)
    target = home / f"{_digest(files)}.gguf"
    with FileLock(home / "lock"):
        if not target.exists():
            for stale in home.glob("*.gguf"):
                with suppress(PermissionError):  # On Windows, while another installation runs it.
                    stale.unlink()
            try:
                _write(weights, kind, home / "unfinished", progress)
                (home / "unfinished").replace(target)
            finally:
                (home / "unfinished").unlink(missing_ok=True)
    return target


def _digest(value: object) -> str:
    return hashlib.sha256(str(value).encode()).hexdigest()[:16]


def _write(weights: Weights, kind: Format, path: Path, progress: Callable[[int, int], None]) -> None:
    config = weights.config
    writer = gguf.GGUFWriter(path, gguf.MODEL_ARCH_NAMES[_ARCHITECTURES[config["model_type"]]])
    for name, add in (_SETTINGS | _GRANITES_SETTINGS).items():
        if name in config:
            add(writer, config[name])
    writer.add_quantization_version(gguf.GGML_QUANT_VERSION)
    _add_vocabulary(writer, weights)

    kinds = {name: _format_of(name, tensor, kind) for name, tensor in weights.tensors.items()}
    for name, tensor in weights.tensors.items():
        shape = gguf.quant_shape_to_byte_shape(tensor.shape, kinds[name])
        writer.add_tensor_info(name, shape, np.dtype(np.uint8), math.prod(shape), raw_dtype=kinds[name])
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_ti_data_to_file()
    done, total = 0, sum(tensor.data_range.size for tensor in weights.tensors.values())
    for name, tensor in weights.tensors.items():
        data = np.concatenate([_stored(rows, kinds[name]) for rows in _rows(tensor)])
        if heads := {"attn_q": "num_attention_heads", "attn_k": "num_key_value_heads"}.get(name.split(".")[-2]):
            # llama.cpp rotates neighbouring values, where the publisher's code pairs the two halves of a head.
            data = data.reshape(config[heads], 2, -1, data.shape[-1]).swapaxes(1, 2).reshape(data.shape)
        writer.write_tensor_data(data)
        progress(done := done + tensor.data_range.size, total)
    writer.close()


def _format_of(name: str, tensor: LocalTensor, kind: Format) -> Format:
    if len(tensor.shape) == 1:
        return Format.F32
    # The table of tokens suffers most from rounding.
    return kind if name.startswith("blk.") and tensor.shape[-1] % four_bits.BLOCK == 0 else Format.Q8_0


def _stored(rows: NDArray[np.float32], kind: Format) -> NDArray[Any]:
    return four_bits.quantise(rows) if kind == Format.Q4_K else gguf.quantize(rows, kind)


def _rows(tensor: LocalTensor) -> Iterator[NDArray[np.float32]]:
    stored = tensor.mmap_bytes().reshape(math.prod(tensor.shape[:-1]), -1)
    for start in range(0, len(stored), _ROWS_AT_ONCE):
        yield gguf.dequantize(np.array(stored[start : start + _ROWS_AT_ONCE]), Format[tensor.dtype])


def _add_vocabulary(writer: gguf.GGUFWriter, weights: Weights) -> None:
    known = {id: (token, gguf.TokenType.NORMAL) for token, id in weights.tokenizer["model"]["vocab"].items()}
    for added in weights.tokenizer["added_tokens"]:
        known[added["id"]] = (
            added["content"],
            gguf.TokenType.CONTROL if added["special"] else gguf.TokenType.USER_DEFINED,
        )
    tokens = [known.get(id, (f"[unused {id}]", gguf.TokenType.UNUSED)) for id in range(weights.config["vocab_size"])]
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre(weights.splitting)
    writer.add_token_list([token for token, _ in tokens])
    writer.add_token_types([kind for _, kind in tokens])
    special = gguf.SpecialVocab(weights.folder, load_merges=True)
    special.add_special_token.setdefault("bos", False)  # Some ways of splitting would otherwise add one.
    special.add_to_gguf(writer, quiet=True)
