"""What the built-in model's process decides, without a model."""

import threading
from pathlib import Path

import pytest

from revisions.llm import builtin
from revisions.llm.builtin.report import CannotStart, Serving, Status
from revisions.llm.chat import Speed
from tests.support import missing

pytestmark = pytest.mark.once
if not builtin.is_installed():
    missing("The `local` extra")

import gguf  # noqa: E402
import numpy as np  # noqa: E402

from revisions.llm.builtin import download, four_bits, llama_cpp, process  # noqa: E402

FILES = [
    "README.md",
    "mmproj-m-Q4_K_M.gguf",
    "m-Q2_K.gguf",
    "m-IQ4_0.gguf",
    "m.Q4_K_M.gguf",
    "m-Q8_0-00002-of-00002.gguf",
    "m-Q8_0-00001-of-00002.gguf",
]


@pytest.mark.parametrize(
    ("files", "wanted", "chosen"),
    [
        (FILES, "", "m.Q4_K_M.gguf"),
        (FILES, "q8_0", "m-Q8_0-00001-of-00002.gguf"),
        (FILES, "m-Q2_K.gguf", "m-Q2_K.gguf"),
        (["odd.gguf"], "", "odd.gguf"),
        ([*FILES, "model.safetensors"], "", ""),
    ],
)
def test_the_file_to_run_is_chosen_from_a_repository(files, wanted, chosen):
    assert download.choose(files, wanted) == chosen


def test_a_format_that_is_not_there_is_answered_with_those_that_are():
    with pytest.raises(CannotStart, match=r"m-Q2_K\.gguf"):
        download.choose(FILES, "Q4_0")


def test_four_bits_are_read_back_closer_than_the_plain_format_gives():
    rows = np.random.default_rng(1).normal(0, 0.02, (6, 512)).astype(np.float32)
    rows[0], rows[1], rows[2, :32] = 0, 0.03, -0.05
    kinds = gguf.GGMLQuantizationType
    ours = gguf.dequantize(four_bits.quantise(rows), kinds.Q4_K) - rows
    plain = gguf.dequantize(gguf.quantize(rows, kinds.Q4_0), kinds.Q4_0) - rows
    assert (np.abs(ours[:2]).max() < 1e-4, ours.std() < plain.std()) == (True, True)


@pytest.mark.parametrize(
    ("parameters", "gpu_bytes", "kind"), [(3e9, 0, "Q4_K"), (3e9, 5e9, "Q4_K"), (3e9, 12e9, "Q8_0"), (1.7e9, 0, "Q8_0")]
)
def test_the_format_goes_by_the_device(parameters, gpu_bytes, kind):
    assert llama_cpp.format_for(parameters, llama_cpp.Gpu("G", gpu_bytes) if gpu_bytes else None).name == kind


@pytest.mark.parametrize(
    ("before", "works", "tried"), [("", True, ["G"]), ("", False, ["G", None]), ("loading", True, [None])]
)
def test_the_processor_takes_over_from_a_gpu_that_fails_or_crashed(tmp_path, monkeypatch, before, works, tried):
    devices = []

    def serve(file, key, gpu):
        devices.append(gpu and gpu.name)
        if gpu and not works:
            raise RuntimeError("Out of memory")
        return Serving(None, 1, 8192)

    monkeypatch.setattr(llama_cpp, "best_gpu", lambda: llama_cpp.Gpu("G", 1))
    monkeypatch.setattr(llama_cpp, "serve", serve)
    (file := tmp_path / "m.gguf").touch()
    Status(model=str(file), phase=before or "ready", gpu="G", speed=Speed(read=1, written=1)).write(tmp_path)
    builtin.status(tmp_path).write(tmp_path)
    (starter := process.Starter(tmp_path)).start()
    assert (devices, starter.status.gpu) == (tried, tried[-1] or "")


def test_the_status_is_never_replaced_while_it_is_being_read(tmp_path, monkeypatch):
    Status(model="old").write(tmp_path)
    writer, read = threading.Thread(target=Status(model="new").write, args=[tmp_path]), Path.read_bytes

    def slowly(path):
        writer.start()
        writer.join(0.2)
        return read(path)

    with monkeypatch.context() as patched:
        patched.setattr(Path, "read_bytes", slowly)
        assert Status.read(tmp_path).model == "old"
    writer.join()
    assert Status.read(tmp_path).model == "new"
