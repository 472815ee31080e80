"""Weights for a one-layer Llama that says one sentence and stops. The built-in runtime loads them like any others."""

import json

import numpy as np
from safetensors.numpy import save_file

SENTENCE = "Thanks."
_WIDTH = 256  # The least that the 8-bit format takes.
_TEMPLATE = "{% for message in messages %}{{ message.content }}\n{% endfor %}"


def write(folder):
    folder.mkdir()
    ids = {token: n for n, token in enumerate(["</s>", SENTENCE, *(f"<0x{byte:02X}>" for byte in range(256))])}
    save_file(_tensors(ids), folder / "model.safetensors")
    config = {
        "architectures": ["LlamaForCausalLM"],
        "hidden_act": "silu",
        "hidden_size": _WIDTH,
        "intermediate_size": _WIDTH,
        "vocab_size": len(ids),
        "num_hidden_layers": 1,
        "num_attention_heads": 1,
        "num_key_value_heads": 1,
        "max_position_embeddings": 8192,
        "rms_norm_eps": 1e-5,
        "rope_theta": 10000,
        "tie_word_embeddings": False,
    }
    flags = dict.fromkeys(("single_word", "lstrip", "rstrip", "normalized"), False)
    tokenizer = {
        "added_tokens": [{"id": 0, "content": "</s>", "special": True, **flags}],
        "decoder": {"type": "Sequence", "decoders": [{"type": "ByteFallback"}, {"type": "Fuse"}]},
        "model": {"type": "BPE", "vocab": ids, "merges": [], "byte_fallback": True},
    }
    chat = {"eos_token": "</s>", "chat_template": _TEMPLATE}
    for name, content in {"config": config, "tokenizer": tokenizer, "tokenizer_config": chat}.items():
        (folder / f"{name}.json").write_text(json.dumps(content))
    return str(folder)


def _tensors(ids):
    """The layer adds nothing, so the next token depends only on whether the last was the sentence."""
    read, written = np.zeros((2, len(ids), _WIDTH), np.float32)
    read[:, 0], read[ids[SENTENCE], :2] = 1, (0, 1)
    written[ids[SENTENCE], 0] = written[ids["</s>"], 1] = 3
    # Where a schema forbids its first choice, it closes what is open.
    for closing in '"]}':
        written[ids[f"<0x{ord(closing):02X}>"], :2] = 2
    layer = "model.layers.0"
    squares = [f"{layer}.self_attn.{n}_proj" for n in "qkvo"] + [
        f"{layer}.mlp.{n}_proj" for n in ("gate", "up", "down")
    ]
    norms = [f"{layer}.input_layernorm", f"{layer}.post_attention_layernorm", "model.norm"]
    return {
        "model.embed_tokens.weight": read,
        "lm_head.weight": written,
        **{f"{name}.weight": np.zeros((_WIDTH, _WIDTH), np.float32) for name in squares},
        **{f"{name}.weight": np.ones(_WIDTH, np.float32) for name in norms},
    }
