"""Sparse volumes on NanoVDB: a set of voxels, each with a slot in your own arrays."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import numpy.typing as npt

from . import _arguments, _checks, _native
from .arrays import Array, allocate, wrap
from .context import CPU, Device, LaunchContext, context_of
from .textures import FILTERS
from .tracks import TrackBatch

_KINDS = ("on_index", "on_index_mask", "index", "index_mask", "value")
_SHAPES: dict[str, list[tuple[int, ...]]] = {
    "f4": [(), (2,), (3,), (4,)],
    "f8": [(), (3,), (4,)],
    "i4": [()],
    "u4": [()],
    "i8": [()],
}


def _placement(voxel_size: Any, translation: Any, kind: str) -> tuple[list[float], list[float], int]:
    size = _arguments.read("voxel_size", voxel_size, CPU, np.float64, (), (3,), (3, 3)).numpy()
    matrix = size if size.ndim == 2 else np.diag(np.broadcast_to(size, 3))
    shift = _checks.several("translation", translation, 3, _checks.number)
    return matrix.ravel().tolist(), shift, _checks.choice("kind", kind, _KINDS)


def _voxel_data(name: str, data: Any, context: LaunchContext) -> _native.Array:
    given = _arguments.anywhere(name, data, context)
    if given.type not in _SHAPES:
        expected = ", ".join(np.dtype(kind).name for kind in _SHAPES)
        raise _checks.WrongType(f"{name} has the dtype {_arguments.dtype_name(given)}, expected one of {expected}")
    shapes: list[_arguments.Shape] = [["slots", *shape] for shape in _SHAPES[given.type]]
    return _arguments.read(name, data, context, given.type, *shapes)


class Volume:
    """Make one with `from_voxels`, `from_points`, `load_volume` or `bake_volume`.

    Voxel centres are at whole index coordinates, and a point in the world is `matrix @ index + translation`.

    Attributes:
        voxel_count: the number of slots, and so the least length of a data array.
        kind: "on_index" if only the listed voxels have slots, and otherwise all 512 of each leaf have.
    """

    def __init__(self, native: _native.Volume, context: LaunchContext) -> None:
        self._native = _checks.instance("a volume's source", native, _native.Volume)
        self._context = context
        self.voxel_count, kind, matrix, translation = native.describe()
        self.kind = _KINDS[kind]
        self.matrix: npt.NDArray[np.float64] = np.reshape(matrix, (3, 3))
        self.translation: npt.NDArray[np.float64] = np.array(translation)

    @classmethod
    def from_voxels(
        cls,
        voxels: Any,
        voxel_size: Any = 1.0,
        translation: Any = (0, 0, 0),
        *,
        kind: str = "on_index",
        device: Device = "cpu",
    ) -> "Volume":
        """From integers [n, 3], in any order. `voxel_size` is a number, one for each axis, or the whole matrix."""
        context = context_of(device)
        listed = _arguments.read("voxels", voxels, context, np.int32, ("n", 3)).copy_to(CPU._native)
        return cls(_native.Volume.from_voxels(context._native, listed, *_placement(voxel_size, translation, kind)), context)

    @classmethod
    def from_points(
        cls, points: Any, voxel_size: Any, translation: Any = (0, 0, 0), *, kind: str = "on_index", device: Device = "cpu"
    ) -> "Volume":
        """From points [n, 3] in the world, each rounded to its voxel."""
        context = context_of(device)
        listed = _arguments.read("points", points, context, np.float32, ("n", 3)).copy_to(CPU._native)
        return cls(_native.Volume.from_points(context._native, listed, *_placement(voxel_size, translation, kind)), context)

    def voxels(self) -> Array:
        """Each slot's voxel: int32 [voxel_count, 3]."""
        return wrap(self._native.voxels(), self._context)

    def lookup(self, voxels: Any) -> Array:
        """The slots of voxels [n, 3], with -1 for those that have none."""
        listed = _arguments.read("voxels", voxels, self._context, np.int32, ("n", 3))
        out = allocate(listed.shape[:1], np.int32, self._context)
        self._native.lookup(listed, out)
        return wrap(out, self._context)

    def _map(self, to_index: bool, points: Any) -> Array:
        where = _arguments.read("points", points, self._context, np.float32, ("n", 3))
        out = allocate(where.shape, np.float32, self._context)
        self._native.map(to_index, where, out)
        return wrap(out, self._context)

    def world_to_index(self, points: Any) -> Array:
        """For points [n, 3]."""
        return self._map(True, points)

    def index_to_world(self, points: Any) -> Array:
        """For points [n, 3]."""
        return self._map(False, points)

    def _samples(
        self, points: Any, data: Any, background: Any, filter: str | None
    ) -> tuple[_native.Array, int, _native.Array, _native.Array]:
        where = _arguments.read("points", points, self._context, np.float32, ("n", 3))
        values = _voxel_data("data", data, self._context)
        element = tuple(values.shape[1:])
        outside = _arguments.read("background", background, CPU, values.type, *{(), element}).numpy()
        usual = "linear" if values.type[0] == "f" else "closest"
        mode = _checks.choice("filter", usual if filter is None else filter, FILTERS)
        return where, mode, values, _arguments.anywhere("background", np.broadcast_to(outside, element).copy(), CPU)

    def sample_index(self, points: Any, data: Any, background: Any = 0, filter: str | None = None) -> Array:
        """The values of `data` at points [n, 3] in index space. A voxel without a slot has the `background`.

        `data` has a float, a vector of floats or an integer for each slot. The filter is "linear" or "closest", which is
        the only one for integers.
        """
        where, mode, values, outside = self._samples(points, data, background, filter)
        out = allocate((where.shape[0], *values.shape[1:]), values.type, self._context)
        self._native.sample(where, mode, values, outside, out)
        return wrap(out, self._context)

    def sample(self, points: Any, data: Any, background: Any = 0, filter: str | None = None) -> Array:
        """The same at points in the world."""
        return self.sample_index(self.world_to_index(points), data, background, filter)

    def gradient_index(
        self, points: Any, data: Any, cotangents: Any, background: Any = 0, filter: str | None = None
    ) -> tuple[Array, Array, Array]:
        """The gradients of the sum of `sample_index` times the cotangents, for the points, the data and the background."""
        where, mode, values, outside = self._samples(points, data, background, filter)
        if values.type[0] != "f":
            raise _checks.WrongType(f"data has the dtype {_arguments.dtype_name(values)}, expected floats for a gradient")
        context, element = self._context, values.shape[1:]
        weights = _arguments.read("cotangents", cotangents, context, values.type, (where.shape[0], *element))
        to_points = allocate(where.shape, np.float32, context)
        to_data, to_background = (allocate(shape, values.type, context) for shape in ([self.voxel_count, *element], element))
        self._native.adjoint(where, mode, values, outside, weights, to_points, to_data, to_background)
        return wrap(to_points, context), wrap(to_data, context), wrap(to_background, context)

    def save(
        self, path: _checks.PathLike, channels: Mapping[str, Any] | None = None, *, name: str = "", compress: bool = False
    ) -> None:
        """Writes a .nvdb file with one grid of this name, and with these data arrays."""
        if channels is not None and not isinstance(channels, Mapping):
            raise _checks.wrong_type("channels", channels, "a dict of arrays")
        named = (
            (str(key), _voxel_data(f"channels[{key!r}]", data, self._context)) for key, data in (channels or {}).items()
        )
        arrays = [(key, memory.copy_to(CPU._native)) for key, memory in named]
        where = _checks.output_path("path", path)
        self._native.save(where, _checks.instance("name", name, str), arrays, _checks.flag("compress", compress))

    def __repr__(self) -> str:
        return f"Volume({self.voxel_count} voxels, kind={self.kind!r}, device={self._context.device!r})"


def load_volume(path: _checks.PathLike, name: str = "", *, device: Device = "cpu") -> tuple[Volume, dict[str, Array]]:
    """Reads a .nvdb file's grid of this name, or its first, and its data arrays. A grid's own values are named "values"."""
    context = context_of(device)
    where = _checks.input_path("path", path)
    native, channels = _native.Volume.load(context._native, where, _checks.instance("name", name, str))
    return Volume(native, context), {key: wrap(memory, context) for key, memory in channels}


class VolumeBuilder:
    """Builds a volume again and again on its device, from up to `capacity` voxels between two corners, both included.

    Attributes:
        volume: it sees each rebuild, and its `voxel_count` is the capacity.
        used: int32 [1], the slots that the last rebuild needed.
        fits: int32 [1], which is 0 if its voxels did not fit. The volume is then empty.
    """

    def __init__(
        self,
        least: Sequence[int],
        greatest: Sequence[int],
        capacity: int,
        voxel_size: Any = 1.0,
        translation: Any = (0, 0, 0),
        *,
        kind: str = "on_index",
        device: Device = "cpu",
    ) -> None:
        self._context = context_of(device)
        lo, hi = (
            _checks.several("least", least, 3, _checks.integer),
            _checks.several("greatest", greatest, 3, _checks.integer),
        )
        room, placement = _checks.integer("capacity", capacity, 0), _placement(voxel_size, translation, kind)
        self._native = _native.VolumeBuilder.for_box(self._context._native, lo, hi, room, *placement)
        self.volume = Volume(self._native.volume(), self._context)
        self.used, self.fits = (wrap(memory, self._context) for memory in self._native.usage())

    def rebuild(self, voxels: Any, mask: Any = None) -> None:
        """Replaces the voxels by these [n, 3], or by those of the mask [n]."""
        listed = _arguments.read("voxels", voxels, self._context, np.int32, ("n", 3))
        self._native.rebuild(listed, _arguments.mask("mask", mask, self._context, listed.shape[:1]))

    def __repr__(self) -> str:
        return f"VolumeBuilder({self.volume!r})"


@dataclass(frozen=True, eq=False)
class TrackVolume:
    """One road and a band beside it. `distance` is to the nearer edge, and positive on the road."""

    volume: Volume
    distance: Array
    friction: Array
    distance_background: float
    friction_background: float

    def distance_at(self, points: Any) -> Array:
        """At points [n, 3] in the world."""
        return self.volume.sample(points, self.distance, self.distance_background)

    def friction_at(self, points: Any) -> Array:
        """At points [n, 3] in the world."""
        return self.volume.sample(points, self.friction, self.friction_background)

    def __repr__(self) -> str:
        return f"TrackVolume({self.volume!r})"


def bake_volume(
    tracks: TrackBatch,
    index: int,
    voxel_size: float,
    *,
    band: float | None = None,
    height: float | None = None,
    friction: tuple[float, float] = (1.0, 0.5),
) -> TrackVolume:
    """Fills one track's road with voxels, out to `band` beyond its edges and up to `height`, each 4 voxels by default.

    `friction` is that on the road and off it.
    """
    index = _checks.integer("index", index, 0, len(_checks.instance("tracks", tracks, TrackBatch)) - 1)
    size = _checks.number("voxel_size", voxel_size)
    band = 4 * size if band is None else _checks.number("band", band)
    height = 4 * size if height is None else _checks.number("height", height)
    on_road, off_road = _checks.several("friction", friction, 2, _checks.number)
    native, *fields = _native.Volume.bake(tracks._native, index, size, band, height, on_road, off_road)
    distance, grip = (wrap(memory, tracks._context) for memory in fields)
    return TrackVolume(Volume(native, tracks._context), distance, grip, -band, off_road)
