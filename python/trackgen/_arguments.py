"""Takes other libraries' arrays as arguments, without a copy where it can. Each error names the argument."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import numpy.typing as npt

from . import _native
from ._checks import WrongType, wrong_type
from .context import CPU, LaunchContext

DLPACK_CPU, DLPACK_CUDA, DLPACK_PINNED, DLPACK_MANAGED = 1, 2, 3, 13
ABSENT = _native.Array()
Shape = Sequence[int | str]  # a name stands for any extent


def _is_on_cpu(value: Any) -> bool:
    return value.__dlpack_device__()[0] in (DLPACK_CPU, DLPACK_PINNED)


def _borrow(name: str, value: Any, context: LaunchContext) -> _native.Array:
    """An array that is on the context's device. Its owner makes the context's stream wait for it."""
    if not hasattr(value, "__dlpack__"):
        raise wrong_type(name, value, "an array of NumPy, PyTorch, JAX, CuPy or Warp")
    kind, gpu = value.__dlpack_device__()
    is_cuda = kind in (DLPACK_CUDA, DLPACK_MANAGED)
    if not (kind in (DLPACK_CPU, DLPACK_PINNED) if context.is_cpu else is_cuda and gpu == context._native.gpu):
        place = f"cuda:{gpu}" if is_cuda else "cpu" if _is_on_cpu(value) else f"DLPack's device {kind}"
        raise ValueError(f"{name} is on the device {place}, expected {context.device}")
    try:
        if not isinstance(value, np.ndarray):
            value = value.__dlpack__(stream=None if context.is_cpu else context._native.stream)
        return _native.Array.borrow(value, context._native)
    except (BufferError, RuntimeError, ValueError) as error:
        raise WrongType(f"{name} cannot be shared: {error}") from None


def anywhere(name: str, value: Any, context: LaunchContext) -> _native.Array:
    """Values to read, on the CPU or on the context's GPU."""
    if getattr(value, "requires_grad", False) and hasattr(value, "detach"):
        value = value.detach()
    if isinstance(value, np.ndarray) or not hasattr(value, "__dlpack__"):
        try:
            value = np.require(value, requirements=["A", "E"])
        except ValueError as error:
            raise ValueError(f"{name} is no array: {error}") from None
        if value.dtype.kind not in "biuf":
            raise WrongType(f"{name} has the dtype {value.dtype}, expected real numbers")
        value = value.astype(value.dtype.newbyteorder("="), copy=False)
    return _borrow(name, value, CPU if _is_on_cpu(value) else context)


def dtype_name(memory: _native.Array) -> str:
    return "that NumPy lacks" if memory.type[0] == "V" else np.dtype(memory.type).name


def has_shape(memory: _native.Array, shape: Shape) -> bool:
    extents = memory.shape
    return len(extents) == len(shape) and all(isinstance(b, str) or a == b for a, b in zip(extents, shape))


def require_shape(name: str, memory: _native.Array, *shapes: Shape) -> None:
    if not any(has_shape(memory, shape) for shape in shapes):
        expected = " or ".join(f"[{', '.join(map(str, shape))}]" for shape in shapes)
        raise ValueError(f"{name} has the shape {memory.shape}, expected {expected}")


def _converted(name: str, values: npt.NDArray[Any], dtype: np.dtype[Any]) -> npt.NDArray[Any]:
    if dtype.kind == "b":
        return np.asarray(values > 0)
    if dtype.kind != "f" and values.size and not np.iinfo(dtype).min <= values.min() <= values.max() <= np.iinfo(dtype).max:
        raise ValueError(f"{name} has values from {values.min()} to {values.max()}, expected those of {dtype}")
    with np.errstate(over="ignore"):
        return values.astype(dtype)


def read(name: str, value: Any, context: LaunchContext, dtype: npt.DTypeLike, *shapes: Shape) -> _native.Array:
    """Values to read. Those on the CPU are converted and moved if need be, but never from fractions to integers."""
    wanted = np.dtype(dtype)
    # A step's actions usually come like this, and the rest takes as long as twenty cars.
    if (
        context.is_cpu
        and type(value) is np.ndarray
        and value.dtype == wanted
        and value.shape in shapes
        and value.flags.carray
    ):
        return _native.Array.borrow(value, context._native)
    memory = anywhere(name, value, context)
    if shapes:
        require_shape(name, memory, *shapes)
    if memory.type != wanted.str[1:]:
        takes = {"b": "biu", "f": "fiu"}.get(wanted.kind, "iu")
        is_empty = 0 in memory.shape
        if not memory.is_on_cpu or (memory.type[0] not in takes and not is_empty):
            raise WrongType(f"{name} has the dtype {dtype_name(memory)}, expected {wanted}")
        memory = _native.Array.borrow(_converted(name, memory.numpy(), wanted), CPU._native)
    return memory if memory.is_contiguous and memory.is_on_cpu == context.is_cpu else memory.copy_to(context._native)


def mask(name: str, value: Any, context: LaunchContext, *shapes: Shape) -> _native.Array:
    """True or positive selects. None selects everything."""
    if value is None:
        return ABSENT
    is_int32 = anywhere(name, value, context).type == "i4"
    return read(name, value, context, np.int32 if is_int32 else bool, *shapes)


def exactly(
    name: str, value: Any, context: LaunchContext, dtypes: Sequence[npt.DTypeLike], *shapes: Shape, written: bool = False
) -> _native.Array:
    """An array that is used where it lies."""
    memory = _borrow(name, value, context)
    if not any(memory.type == np.dtype(dtype).str[1:] for dtype in dtypes):
        expected = " or ".join(np.dtype(dtype).name for dtype in dtypes)
        raise WrongType(f"{name} has the dtype {dtype_name(memory)}, expected {expected}")
    require_shape(name, memory, *shapes)
    if not memory.is_contiguous or memory.address % int(memory.type[1:]) != 0:
        raise ValueError(f"{name} is strided or not aligned, expected contiguous elements")
    # Before its version 1, DLPack does not tell.
    is_writable = getattr(value, "_memory", memory).writable and not type(value).__module__.startswith("jax")
    if written and not is_writable:
        raise ValueError(f"{name} is read-only, expected an array that can be written")
    return memory


def seeds(name: str, value: Any, context: LaunchContext, count: int) -> _native.Array:
    """32 bits each, with a sign or without."""
    memory = anywhere(name, value, context)
    is_unsigned = memory.type == "u4" or (memory.is_on_cpu and memory.type[0] in "iu" and (memory.numpy() >= 0).all())
    return read(name, value, context, np.uint32 if is_unsigned else np.int32, (count,))


def widened(floats: _native.Array, context: LaunchContext, before: int, after: int) -> _native.Array:
    """A copy with zeros at the two ends of its last axis."""
    whole = _native.Array.allocate(context._native, (*floats.shape[:-1], before + floats.shape[-1] + after), "f", 4)
    _native.fill(whole, bytes(4))
    whole.part(4 * before, floats.shape, whole.strides).assign(floats)
    return whole
