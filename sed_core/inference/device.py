"""Choosing the device and the precision, and setting the process up for them."""

import ctypes
import os
import platform
import re
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path

import torch

from sed_core.base.errors import JobError
from sed_core.base.machine import usable_cores

_M_TRIM_THRESHOLD, _M_MMAP_MAX = -1, -4
_CPU_INFO = Path("/proc/cpuinfo")
_OTHER_BUILD = "Install a torch for an older CUDA, or build the image with --build-arg TORCH_INDEX_URL=…"


def _build() -> str:
    return f"torch {torch.__version__} (CUDA {torch.version.cuda})"


def choose_device() -> torch.device:
    """A GPU if there is one. With SEDLAB_GPUS above 0, finding none is a failure."""
    if torch.cuda.is_available():
        major, minor = torch.cuda.get_device_capability()
        built_for = [int(number) for number in re.findall(r"\d+", " ".join(torch.cuda.get_arch_list()))]
        if torch.version.cuda and 10 * major + minor < min(built_for, default=0):
            raise JobError(f"the {torch.cuda.get_device_name()} is too old for {_build()}. {_OTHER_BUILD}.")
        return torch.device("cuda", torch.cuda.current_device())
    if os.environ.get("SEDLAB_GPUS", "0") not in ("", "0"):
        problem = f"this training was given a GPU, but {_build()} finds none. The driver may be too old for it"
        raise JobError(f"{problem}. {_OTHER_BUILD}; or ask for 0 GPUs.")
    return torch.device("cpu")


def device_name(device: torch.device) -> str:
    if device.type == "cuda":
        return torch.cuda.get_device_name(device)
    model = re.search(r"model name\s*: (.*)", _CPU_INFO.read_text() if _CPU_INFO.exists() else "")
    return f"CPU ({model[1] if model else platform.machine()}, {torch.backends.cpu.get_cpu_capability()})"


def choose_precision(device: torch.device, asked: str | None) -> str:
    if device.type == "cuda":
        native = torch.cuda.is_bf16_supported(including_emulation=False)
    else:
        native = torch.cpu._is_avx512_bf16_supported()
    return asked or ("bfloat16" if native else "float32")


def prepare_process(threads: int | None, deterministic: bool = False) -> None:
    torch.set_num_threads(threads or usable_cores())
    torch.backends.cudnn.benchmark = not deterministic
    if deterministic:
        os.environ.setdefault("CUBLAS_WORKSPACE_CONFIG", ":4096:8")
        torch.use_deterministic_algorithms(True)
    if platform.libc_ver()[0] == "glibc":
        # glibc would hand each step's activations back to the kernel and fault them in again.
        libc = ctypes.CDLL(None)
        libc.mallopt(_M_MMAP_MAX, 0)
        libc.mallopt(_M_TRIM_THRESHOLD, 2**31 - 1)


def uncompiled(device: torch.device) -> AbstractContextManager[object]:
    """Only a GPU's networks are compiled, and asking the compiler takes seconds of imports."""
    return torch.compiler.set_stance("force_eager") if device.type == "cuda" else nullcontext()


def prediction_batch(device: torch.device) -> int:
    return 128 if device.type == "cuda" else 8
