"""The batched building blocks of the generators, on arrays of NumPy, PyTorch, CuPy or Warp, where they lie.

Each op takes `ctx` first: "cpu", "cuda", a LaunchContext, or anything with a `device`. It checks its arguments and then
enqueues its work, without allocating or waiting. Env e owns the points `e * stride` to `(e + 1) * stride - 1`.

Points are float32 [E * stride, 2] or [E, stride, 2]. Other arrays have one axis, and are int32 or float32. Nothing is
converted: another dtype, shape or device raises ValueError, which names the argument. A row has `count[e]` real points, and
an output's others are NaN. With the mask `active` [E], the other envs' outputs stay as they are.
"""

from ..context import LaunchContext
from . import constants, funcs
from .curves import closed_catmull_rom, closed_polyline
from .fills import all_set, any_set, check_array, fill
from .funcs import RandomStream, hash32, hash32_host
from .geometry import angle_sort, normalize_extent, self_intersections, thickness, turning_number
from .resampling import (
    ArcScratch,
    ResampleTables,
    arc_resample,
    resample_channels,
    resample_constant_spacing,
    resample_uniform,
)
from .sampling import grid_cells, sample_counts, sample_grid_points

__all__ = [
    "ArcScratch",
    "LaunchContext",
    "RandomStream",
    "ResampleTables",
    "all_set",
    "angle_sort",
    "any_set",
    "arc_resample",
    "check_array",
    "closed_catmull_rom",
    "closed_polyline",
    "constants",
    "fill",
    "funcs",
    "grid_cells",
    "hash32",
    "hash32_host",
    "normalize_extent",
    "resample_channels",
    "resample_constant_spacing",
    "resample_uniform",
    "sample_counts",
    "sample_grid_points",
    "self_intersections",
    "thickness",
    "turning_number",
]
