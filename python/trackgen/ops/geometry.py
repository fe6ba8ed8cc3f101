"""Measures and rearrangements of closed polygons."""

from typing import Any

from .. import _native
from .._checks import integer, number
from ._call import Call


def self_intersections(ctx: Any, src: Any, stride: int, out: Any, *, count: Any, active: Any = None) -> None:
    """Writes to the int32 `out` [E] how many pairs of each row's edges cross."""
    call, stride = Call(ctx), integer("stride", stride, 1)
    points, crossings = call.points("src", src, stride), call.ints("out", out, written=True)
    _native.self_intersections(call.device, points, stride, crossings, call.ints("count", count), call.active(active))


def turning_number(ctx: Any, src: Any, stride: int, out: Any, *, count: Any, active: Any = None) -> None:
    """Writes to `out` [E] each row's total turning, which is 2 pi for a simple counter-clockwise loop."""
    call, stride = Call(ctx), integer("stride", stride, 1)
    points, turning = call.points("src", src, stride), call.floats("out", out, written=True)
    _native.turning_number(call.device, points, stride, turning, call.ints("count", count), call.active(active))


def thickness(ctx: Any, src: Any, stride: int, band: Any, out: Any, *, count: Any, active: Any = None) -> None:
    """Writes to `out` [E] the greatest half-width that each loop has room for.

    That is its tightest radius, or half the least distance of two points that are more than `band[e]` steps apart.
    """
    call, stride = Call(ctx), integer("stride", stride, 1)
    points, bands, room = call.points("src", src, stride), call.ints("band", band), call.floats("out", out, written=True)
    _native.thickness(call.device, points, stride, bands, room, call.ints("count", count), call.active(active))


def normalize_extent(
    ctx: Any, src: Any, stride: int, target_extent: float, *, count: Any = None, size: Any = None, active: Any = None
) -> None:
    """Centres each row's bounding box and scales its longer side to `target_extent`, in place.

    `size` [E] multiplies the target, and is clamped to SIZE_BOUNDS. It does not go with `count`.
    """
    call, stride = Call(ctx), integer("stride", stride, 1)
    points, target = call.points("src", src, stride, written=True), number("target_extent", target_extent)
    counts, sizes = call.ints("count", count, optional=True), call.floats("size", size, optional=True)
    _native.normalize_extent(call.device, points, stride, target, counts, sizes, call.active(active))


def angle_sort(
    ctx: Any, src: Any, stride: int, keys: Any, out: Any, *, count: Any, out_stride: int | None = None, active: Any = None
) -> None:
    """Sorts each row clockwise round its centroid, into rows of `out_stride`. `keys` is scratch of as many floats."""
    call, stride = Call(ctx), integer("stride", stride, 1)
    row = stride if out_stride is None else integer("out_stride", out_stride, 1)
    points, in_order = call.points("src", src, stride), call.points("out", out, row, written=True)
    scratch, counts = call.floats("keys", keys, written=True), call.ints("count", count)
    _native.angle_sort(call.device, points, stride, scratch, in_order, counts, row, call.active(active))
