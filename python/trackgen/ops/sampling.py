"""Random values from each env's seed. Env e draws from RandomStream(seeds[e], salt, offset)."""

import numbers
from typing import Any

from .. import _arguments, _native
from .._checks import integer, number
from ._call import Call


def grid_cells(min_point_distance: float) -> tuple[int, float]:
    """The `num_cells` and `cell_size` that the built-in generators use for a distance above 0 and up to 0.5."""
    cells, _ = _native.grid_cells(distance := number("min_point_distance", min_point_distance))
    return cells, 2 * distance


def sample_counts(ctx: Any, seeds: Any, salt: int, offset: int, lo: int, hi: int, out: Any, *, active: Any = None) -> None:
    """Writes to `out` [E] an integer from `lo` to `hi`, both included."""
    call, stream = Call(ctx), (integer("salt", salt), integer("offset", offset))
    bounds, counts = (integer("lo", lo), integer("hi", hi)), call.ints("out", out, written=True)
    _native.sample_counts(call.device, call.ints("seeds", seeds), *stream, *bounds, counts, call.active(active))


def sample_grid_points(
    ctx: Any,
    seeds: Any,
    salt: int,
    offset: int,
    num: int,
    num_cells: int,
    cell_size: float,
    scale: Any,
    used: Any,
    out: Any,
    *,
    size: Any = None,
    active: Any = None,
) -> None:
    """Writes `num` points for each env: the corner of a random cell of a square grid, plus a jitter of up to 0.5.

    They are multiplied by `scale`, which is a number or [E], and by `size` [E]. The int32 `used` [E * num] gets the cells.
    """
    call, stream, num = Call(ctx), (integer("salt", salt), integer("offset", offset)), integer("num", num, 1)
    grid = (integer("num_cells", num_cells, 1), number("cell_size", cell_size))
    is_one = isinstance(scale, numbers.Real)
    scales = (number("scale", scale), _arguments.ABSENT) if is_one else (1.0, call.floats("scale", scale))
    written = (call.ints("used", used, written=True), call.points("out", out, num, written=True))
    options = (call.floats("size", size, optional=True), call.active(active))
    _native.sample_grid_points(call.device, call.ints("seeds", seeds), *stream, num, *grid, *scales, *written, *options)
