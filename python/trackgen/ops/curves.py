"""Closed curves through control points."""

from typing import Any

from .. import _native
from .._checks import flag, integer
from ._call import Call


def _curve(
    smooth: bool, ctx: Any, src: Any, stride: int, per_seg: int, out: Any, count: Any, endpoint: bool, active: Any
) -> None:
    call, stride, per_seg = Call(ctx), integer("stride", stride, 1), integer("per_seg", per_seg, 1)
    controls, samples = call.points("src", src, stride), call.points("out", out, stride * per_seg, written=True)
    counts, includes_end = call.ints("count", count, optional=True), flag("endpoint", endpoint)
    _native.closed_curve(call.device, smooth, controls, stride, per_seg, samples, counts, includes_end, call.active(active))


def closed_catmull_rom(
    ctx: Any, src: Any, stride: int, per_seg: int, out: Any, *, count: Any = None, endpoint: bool = False, active: Any = None
) -> None:
    """Writes `per_seg` samples of each segment of the spline through each row. With `endpoint` they include its end."""
    _curve(True, ctx, src, stride, per_seg, out, count, endpoint, active)


def closed_polyline(
    ctx: Any, src: Any, stride: int, per_seg: int, out: Any, *, count: Any = None, endpoint: bool = False, active: Any = None
) -> None:
    """Writes `per_seg` samples of each straight edge of each row. With `endpoint` they include its end."""
    _curve(False, ctx, src, stride, per_seg, out, count, endpoint, active)
