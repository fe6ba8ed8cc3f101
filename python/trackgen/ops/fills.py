"""Fills, flags, and the check of an array."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import numpy.typing as npt

from .. import _arguments, _native
from ..context import CPU, context_of
from ._call import Call


def fill(ctx: Any, arr: Any, value: Any) -> None:
    """Sets each element of an int32, uint32 or float32 array [n], or of float32 vectors [n, 2], [n, 3] or [n, 4].

    One number fills all components of a vector, except those of a quaternion, which has four.
    """
    context = context_of(ctx)
    memory = _arguments.exactly("arr", arr, context, [np.int32, np.uint32, np.float32], ("n",), ("n", "k"), written=True)
    if len(memory.shape) > 1:
        _arguments.exactly("arr", arr, context, [np.float32], ("n", 2), ("n", 3), ("n", 4))
    element = tuple(memory.shape[1:])
    values = _arguments.read("value", value, CPU, memory.type, *({element} if element == (4,) else {element, ()})).numpy()
    _native.fill(memory, np.broadcast_to(values, element).tobytes())


def any_set(ctx: Any, mask: Any, flag_out: Any) -> None:
    """Sets `flag_out[0]` to 1 if any element of the int32 mask is not 0, and otherwise to 0."""
    call = Call(ctx)
    _native.any_set(call.device, call.ints("mask", mask), call.ints("flag_out", flag_out, written=True))


def all_set(ctx: Any, mask: Any, flag_out: Any) -> None:
    """Sets `flag_out[0]` to 1 if no element of the int32 mask is 0, and otherwise to 0."""
    call = Call(ctx)
    _native.all_set(call.device, call.ints("mask", mask), call.ints("flag_out", flag_out, written=True))


def check_array(name: str, arr: Any, shape: Sequence[int], dtype: npt.DTypeLike, device: Any) -> None:
    """Raises ValueError, with the name, unless the array is contiguous and has this shape, NumPy dtype and device."""
    _arguments.exactly(name, arr, context_of(device), [dtype], shape)
