"""New points along closed loops, and the values that follow them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import numpy.typing as npt

from .. import _arguments, _checks, _native
from .._arguments import ABSENT
from .._checks import integer, number
from ..arrays import Array, allocate, wrap
from ..context import context_of
from ._call import Call

_POLICIES = ("linear", "nearest", "previous", "angle")


def _filled(shape: tuple[int, ...], value: npt.NDArray[Any] | np.generic, device: Any) -> Array:
    context = context_of(device)
    memory = allocate(shape, value.dtype, context)
    _native.fill(memory, value.tobytes())
    return wrap(memory, context)


@dataclass(eq=False)
class ArcScratch:
    """The resamplers' working memory. Only `arc_resample` needs `real` and `count_real`."""

    real: Array
    seg: Array
    s: Array
    count_real: Array

    @classmethod
    def alloc(cls, E: int, stride: int, device: Any = "cpu", *, compact: bool = True) -> "ArcScratch":
        """For E rows of `stride` points. Without `compact`, `real` and `count_real` are None."""
        points, zero = integer("E", E, 0) * integer("stride", stride, 1), np.float32(0)
        real = _filled((points, 2), zero, device) if compact else None
        count_real = _filled((E,), np.int32(0), device) if compact else None
        return cls(real, _filled((points,), zero, device), _filled((points + E,), zero, device), count_real)


@dataclass(eq=False)
class ResampleTables:
    """Each new point is `frac` of the way from `src[i0]` to `src[i1]`, among `n_src`. Padding has -1, -1 and NaN."""

    i0: Array
    i1: Array
    frac: Array
    n_src: int

    @classmethod
    def alloc(cls, n_out: int, n_src: int, device: Any = "cpu") -> "ResampleTables":
        """For `n_out` new points. It starts as padding."""
        shape = (integer("n_out", n_out, 0, 2**62),)
        i0, i1, frac = (_filled(shape, value, device) for value in (np.int32(-1), np.int32(-1), np.float32("nan")))
        return cls(i0, i1, frac, integer("n_src", n_src, 0))


def _scratch(call: Call, scratch: ArcScratch, stride: int, compact: bool) -> Any:
    _checks.instance("scratch", scratch, ArcScratch)
    return (
        call.points("scratch.real", scratch.real, stride, written=True) if compact else ABSENT,
        call.floats("scratch.seg", scratch.seg, written=True),
        call.floats("scratch.s", scratch.s, written=True),
        call.ints("scratch.count_real", scratch.count_real, written=True) if compact else ABSENT,
    )


def _tables(call: Call, tables: ResampleTables | None, written: bool) -> Any:
    if tables is None and written:
        return ABSENT, ABSENT, ABSENT, 0
    tables = _checks.instance("tables", tables, ResampleTables)
    return (
        call.ints("tables.i0", tables.i0, written=written),
        call.ints("tables.i1", tables.i1, written=written),
        call.floats("tables.frac", tables.frac, written=written),
        integer("tables.n_src", tables.n_src, 0),
    )


def arc_resample(
    ctx: Any, src: Any, stride: int, num: int, scratch: ArcScratch, out: Any, count_out: Any, *, active: Any = None
) -> None:
    """Spreads `num` points evenly along the loop through each row's finite points. `out` may be `src`.

    A row with fewer than two gives NaN, and 0 in `count_out`.
    """
    call, stride, num = Call(ctx), integer("stride", stride, 1), integer("num", num, 1)
    points, buffers = call.points("src", src, stride), _scratch(call, scratch, stride, compact=True)
    written = (call.points("out", out, num, written=True), call.ints("count_out", count_out, written=True))
    _native.arc_resample(call.device, points, stride, num, buffers, *written, call.active(active))


def resample_uniform(
    ctx: Any,
    src: Any,
    stride: int,
    scratch: ArcScratch,
    out: Any,
    *,
    count: Any,
    tables: ResampleTables | None = None,
    active: Any = None,
) -> None:
    """Spreads each row's first `count[e]` points evenly along their loop, and says in `tables` where they lie."""
    call, stride = Call(ctx), integer("stride", stride, 1)
    points, buffers = call.points("src", src, stride), _scratch(call, scratch, stride, compact=False)
    even, options = call.points("out", out, stride, written=True), (_tables(call, tables, True), call.active(active))
    _native.resample_uniform(call.device, points, stride, buffers, even, call.ints("count", count), *options)


def resample_constant_spacing(
    ctx: Any,
    src: Any,
    stride: int,
    spacing: float,
    out_stride: int,
    scratch: ArcScratch,
    out: Any,
    count_out: Any,
    truncated_out: Any,
    *,
    tables: ResampleTables | None = None,
    active: Any = None,
) -> None:
    """Puts a point at each multiple of `spacing` along each loop. `truncated_out` is 1 where `out_stride` is too few."""
    call, stride, row = Call(ctx), integer("stride", stride, 1), integer("out_stride", out_stride, 1)
    points, buffers = call.points("src", src, stride), _scratch(call, scratch, stride, compact=False)
    written = (
        call.points("out", out, row, written=True),
        call.ints("count_out", count_out, written=True),
        call.ints("truncated_out", truncated_out, written=True),
        _tables(call, tables, True),
    )
    step = number("spacing", spacing)
    _native.resample_constant_spacing(call.device, points, stride, step, row, buffers, *written, call.active(active))


def resample_channels(ctx: Any, tables: ResampleTables, pairs: Sequence[tuple[Any, Any]], interp: Sequence[str]) -> None:
    """Carries each (src, dst) of `pairs` through a resample, by its policy in `interp`.

    "angle" takes float32 [n], and "linear" also [n, 2] and [n, 3]. "nearest" and "previous" take those and int32 [n].
    """
    call = Call(ctx)
    if not isinstance(pairs, Sequence) or not isinstance(interp, Sequence) or isinstance(interp, str):
        raise _checks.wrong_type("pairs or interp", (pairs, interp), "two lists")
    if len(pairs) != len(interp):
        raise ValueError(f"interp has {len(interp)} policies, expected one for each of {len(pairs)} pairs")
    entries = []
    for k, (pair, name) in enumerate(zip(pairs, interp)):
        if not isinstance(pair, Sequence) or len(pair) != 2:
            raise _checks.wrong_type(f"pairs[{k}]", pair, "(src, dst)")
        policy = _checks.choice(f"interp[{k}]", name, _POLICIES)
        src = _arguments.exactly(
            f"src of pairs[{k}]", pair[0], call.context, [np.float32, np.int32], ("n",), ("n", 2), ("n", 3)
        )
        element, is_integer = src.shape[1:], src.type == "i4"
        dst = _arguments.exactly(f"dst of pairs[{k}]", pair[1], call.context, [src.type], ("n", *element), written=True)
        if (is_integer and (element or _POLICIES[policy] in ("linear", "angle"))) or (
            element and _POLICIES[policy] == "angle"
        ):
            raise _checks.WrongType(f"interp[{k}] is {name}, which does not take {np.dtype(src.type)}{src.shape}")
        entries.append((src, dst, element[0] if element else 1, policy))
    _native.resample_channels(call.device, _tables(call, tables, False), entries)
