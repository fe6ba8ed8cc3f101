"""The arrays that trackgen gives out, which share the library's memory and keep it alive."""

from collections.abc import Sequence
from typing import Any, TypeAlias

import numpy as np
import numpy.typing as npt

from . import _arguments, _checks, _native
from .context import CPU, Device, LaunchContext, context_of

# A NumPy array on the CPU, and a DeviceArray on a GPU.
Array: TypeAlias = npt.NDArray[Any] | Any


class HostArray(np.ndarray):
    """A NumPy array that JAX and Warp take even if it is read-only. What is computed from it is a plain one."""

    def __dlpack__(self, /, **options: Any) -> Any:
        plain = np.asarray(self)
        # Their version of DLPack cannot say read-only, so NumPy would refuse.
        if (options.get("max_version") or (0,))[0] < 1:
            plain.flags.writeable = True
        return plain.__dlpack__(**options)

    def __array_wrap__(self, result: Any, context: Any = None, return_scalar: bool = False, /) -> Any:
        return result[()] if return_scalar else result

    def __repr__(self) -> str:
        return repr(np.asarray(self))


class DeviceArray:
    """An array on a GPU. To compute on it, share it: `torch.from_dlpack(a)`, and likewise with CuPy, JAX or Warp.

    It can be sliced and assigned to. `numpy()` copies it to the CPU.
    """

    def __init__(self, memory: _native.Array, context: LaunchContext) -> None:
        self._memory = memory
        self._context = context
        self.shape = tuple(memory.shape)
        self.dtype: np.dtype[Any] = np.dtype(memory.type)

    @property
    def device(self) -> str:
        """The GPU's name."""
        return self._context.device

    @property
    def ndim(self) -> int:
        """The number of axes."""
        return len(self.shape)

    def __len__(self) -> int:
        return self.shape[0]

    def numpy(self) -> npt.NDArray[Any]:
        """A copy on the CPU. It waits for the stream."""
        return self._memory.copy_to(CPU._native).numpy()

    def copy(self) -> "DeviceArray":
        """A contiguous, writable copy on the same GPU."""
        return DeviceArray(self._memory.copy_to(self._context._native), self._context)

    def __getitem__(self, index: Any) -> "DeviceArray":
        parts = index if isinstance(index, tuple) else (index,)
        if not all(isinstance(part, int | np.integer | slice | type(None) | type(...)) for part in parts):
            raise _checks.wrong_type("the index", index, "integers and slices")
        # NumPy works out the layout, on memory that is never read.
        whole = np.lib.stride_tricks.as_strided(np.empty(1, self.dtype), self.shape, self._memory.strides)
        part = whole[parts if ... in parts else (*parts, ...)]
        return DeviceArray(self._memory.part(part.ctypes.data - whole.ctypes.data, part.shape, part.strides), self._context)

    def __setitem__(self, index: Any, values: Any) -> None:
        if not self._memory.writable:
            raise ValueError("the array is read-only")
        target = self[index]
        if not hasattr(values, "__dlpack__") or isinstance(values, np.ndarray):
            values = np.broadcast_to(values, target.shape)
        source = _arguments.read("the values", values, self._context, self.dtype, target.shape)
        target._memory.assign(source.copy_to(self._context._native))  # They may overlap.

    def __dlpack_device__(self) -> tuple[int, int]:
        return (_arguments.DLPACK_CPU, 0) if self._context.is_cpu else (_arguments.DLPACK_CUDA, self._context._native.gpu)

    def __dlpack__(
        self,
        *,
        stream: int | None = None,
        max_version: tuple[int, int] | None = None,
        dl_device: tuple[int, int] | None = None,
        copy: bool | None = None,
    ) -> Any:
        if dl_device is not None and tuple(dl_device) != self.__dlpack_device__():
            if dl_device[0] != _arguments.DLPACK_CPU or copy is False:
                raise BufferError(f"the array is on {self.device}, and cannot be shared with the device {dl_device}")
            return self.numpy().__dlpack__(max_version=max_version)
        memory = (self.copy() if copy else self)._memory
        if stream != -1:
            self._context._native.hold_back(stream or 1)
        says_read_only = max_version is not None and max_version[0] >= 1 and not memory.writable
        return (memory.lend_read_only() if says_read_only else memory.lend()).__dlpack__(max_version=max_version)

    @property
    def __cuda_array_interface__(self) -> dict[str, Any]:
        return {
            "version": 3,
            "shape": self.shape,
            "typestr": self.dtype.str,
            "data": (self._memory.address, False),  # PyTorch refuses a read-only one
            "strides": None if self._memory.is_contiguous else tuple(self._memory.strides),
            "stream": self._context._native.stream,
        }

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> npt.NDArray[Any]:
        raise TypeError(f"the array is on {self.device}: copy it with its method numpy()")

    def __eq__(self, other: object) -> bool:
        raise TypeError(f"the array is on {self.device}: compare it through from_dlpack, or its method numpy()")

    def __bool__(self) -> bool:
        return bool(self.numpy())

    def __reduce__(self) -> tuple[Any, ...]:
        return array, (self.numpy(), self._context)

    def __repr__(self) -> str:
        return f"DeviceArray(shape={self.shape}, dtype={self.dtype}, device={self.device!r})"


def wrap(memory: _native.Array, context: LaunchContext) -> Array:
    if not context.is_cpu:
        return DeviceArray(memory, context)
    view = memory.numpy().view(HostArray)
    view.flags.writeable = memory.writable
    return view


def wrap_all(memories: dict[str, _native.Array], context: LaunchContext) -> dict[str, Array]:
    return {name: wrap(memory, context) for name, memory in memories.items()}


def allocate(shape: Sequence[int], dtype: npt.DTypeLike, context: LaunchContext) -> _native.Array:
    """Not initialised."""
    element = np.dtype(dtype)
    return _native.Array.allocate(context._native, shape, element.kind, element.itemsize)


def to_numpy(values: Array) -> npt.NDArray[Any]:
    return values.numpy() if isinstance(values, DeviceArray) else np.asarray(values)


def in_range(values: Array, least: int, greatest: int) -> Array:
    """Whether each status or outcome is between the two, which are included."""
    if not isinstance(values, DeviceArray):
        return values == least if least == greatest else (values >= least) & (values <= greatest)
    flags = allocate(values.shape, bool, values._context)
    values._memory.test_range(least, greatest, flags)
    return DeviceArray(flags, values._context)


def array(values: Any, device: Device = "cpu") -> Array:
    """A copy of an array or a list on this device, for example as an op's argument."""
    context = context_of(device)
    return wrap(_arguments.anywhere("values", values, context).copy_to(context._native), context)
