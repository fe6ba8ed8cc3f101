"""Where work runs: the device, its stream, and the CPU's threads."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from . import _checks, _native

_LEGACY_STREAM = 1  # CUDA's default stream, as DLPack and CUDA itself number it


class LaunchContext:
    """A device, and on a GPU the stream that takes the work. Every `device` and `ctx` argument takes one.

    `device` is "cpu", "cuda" or "cuda:N", or a device of PyTorch or Warp. `stream` is a stream of PyTorch, CuPy or Warp,
    or its handle. The default is CUDA's legacy stream, on which PyTorch and CuPy also work unless told otherwise.
    """

    def __init__(self, device: Any = "cpu", stream: Any = None) -> None:
        parts = re.fullmatch(r"(cpu|cuda)(?::(\d{1,4}))?", str(device).lower())
        if not parts:
            raise ValueError(f'device is {device!r}, expected "cpu", "cuda" or "cuda:N"')
        if parts[1] == "cpu" and stream is not None:
            raise ValueError("stream is given, expected none on the CPU")
        self.stream = stream
        self._native = _native.Device(-1, 0) if parts[1] == "cpu" else _native.Device(_gpu(parts[2]), _handle(stream))
        self.is_cpu = parts[1] == "cpu"

    @property
    def device(self) -> str:
        """The device's name, with a GPU's number."""
        return "cpu" if self.is_cpu else f"cuda:{self._native.gpu}"

    def synchronize(self) -> None:
        """Waits for the stream's work."""
        self._native.synchronize()

    def __reduce__(self) -> tuple[Any, ...]:
        return LaunchContext, (self.device,)

    def __deepcopy__(self, memo: object) -> "LaunchContext":
        return self

    def __repr__(self) -> str:
        return f"LaunchContext({self.device!r}{'' if self.stream is None else f', stream={self.stream!r}'})"


def _gpu(number: str | None) -> int:
    if not _native.HAS_GPU:
        raise ValueError('device is a GPU, expected "cpu": install trackgen with -C cmake.define.TRACKGEN_BACKEND=cuda')
    if int(number or 0) >= _native.count_gpus():
        raise ValueError(f"device is GPU {number or 0}, and CUDA finds {_native.count_gpus()}")
    chosen = _native.choose_gpu(int(number or -1))
    if number is not None and int(number) != chosen:
        raise ValueError(f"device is cuda:{number}, expected cuda:{chosen}, since a process uses one GPU")
    return chosen


def _handle(stream: Any) -> int:
    handle = getattr(stream, "cuda_stream", getattr(stream, "ptr", stream))
    return _LEGACY_STREAM if handle is None else _checks.integer("stream", handle, 0, 2**64 - 1) or _LEGACY_STREAM


CPU = LaunchContext()
Device = str | LaunchContext


def context_of(device: Any) -> LaunchContext:
    """For a name, a LaunchContext, or anything with a `device`."""
    if isinstance(device, LaunchContext):
        return device
    if hasattr(device, "device"):
        return LaunchContext(device.device, getattr(device, "stream", None))
    return CPU if device == "cpu" else LaunchContext(device)


class LostInFork:
    """Stands for what a forked child could not unpickle. An error at that time would make multiprocessing's pools hang."""

    def __init__(self, message: str) -> None:
        self._message = message

    def _fail(self, *arguments: object) -> Any:
        raise RuntimeError(self._message)

    __getattr__ = __len__ = __getitem__ = _fail


def unpickle(make: Callable[..., Any], *arguments: Any) -> Any:
    try:
        num_threads()
    except RuntimeError as error:
        return LostInFork(str(error))
    return make(*arguments)


def set_num_threads(threads: int) -> None:
    """Sets the CPU's threads, before any other work. The default is OpenMP's, which follows OMP_NUM_THREADS."""
    _native.set_num_threads(_checks.integer("threads", threads, 1, _native.MAX_THREADS))


def num_threads() -> int:
    """The CPU's threads that trackgen works on. They cannot be set after this."""
    return _native.num_threads()


@dataclass(frozen=True)
class BuildInfo:
    """How the library was built."""

    version: str
    kokkos_version: str
    back_ends: list[str]
    simd: str
    simd_lanes: int


def build_info() -> BuildInfo:
    """The versions, Kokkos' back ends, and the CPU's instruction set."""
    return BuildInfo(*_native.build_info())
