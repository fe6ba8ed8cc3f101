"""Batches of tracks, and their generation."""

import warnings
from typing import Any

import numpy as np

from . import _arguments, _checks, _native, _settings, drawing
from ._batch import Batch, moved
from .arrays import to_numpy, wrap, wrap_all
from .context import Device, LaunchContext, context_of
from .options import RacingLine
from .results import DriveResults, Lines, LineStatus, ShapeStatistics, Surfaces, Terrain


class TrackBatch(Batch):
    """N closed tracks, in read-only arrays. Make one with `generate`, `load` or `import_tracks`.

    Track e has the first `count[e]` points of its row, and the rest are NaN. Left and right are as seen in the direction
    of travel. An index, a slice, a list of indices or a mask gives a new batch.

    Attributes:
        center, left, right, tangent: float32 [N, stride, 2].
        curvature, arclength: float32 [N, stride]. Curvature is positive turning left.
        elevation, banking: float32 [N, stride], and 0 on a flat track. Banking is positive with the left side higher.
        length: float32 [N].
        bridges: int32 [N].
        count, seed, attempts: int32 [N]. The seed is that of the attempt that was kept.
        status: uint8 [N], each a Status.
        channels: float32 [N, stride] for each name, such as "friction".
        lines: the racing lines, from `with_lines` or from a file, or else None.
        remarks: an ImportRemarks for each track that `import_tracks` has just read, and otherwise empty.
    """

    _noun, _source, _load = "tracks", _native.Tracks, _native.load

    def __init__(self, native: _native.Tracks, context: LaunchContext, *, changes: bool = False) -> None:
        super().__init__(native, context, changes=changes)
        columns = self._columns
        self.center, self.left, self.right = columns["center"], columns["left"], columns["right"]
        self.tangent, self.curvature = columns["tangent"], columns["curvature"]
        self.elevation, self.banking, self.bridges = columns["elevation"], columns["banking"], columns["bridges"]
        self.channels = {name: wrap(memory, context) for name, memory in native.channels()}
        lines = wrap_all(_native.lines_of(native), context)
        self.lines = Lines(**lines) if lines else None

    def _rows(self) -> tuple[int, ...]:
        return (self.stride,)

    def _details(self) -> list[str]:
        return [*([f"channels={list(self.channels)}"] if self.channels else []), f"stride={self.stride}"]

    @property
    def stride(self) -> int:
        """The points in a row."""
        return int(self.center.shape[1])

    def statistics(self) -> ShapeStatistics:
        """Measures each track's shape, for example to sort them by difficulty."""
        return ShapeStatistics(**wrap_all(self._native.statistics(), self._context))

    def surface(self, points: Any, z: Any = None) -> Surfaces:
        """Each road at its points [N, k, 2]. On a bridge that is the level nearest to `z` [N, k], or else the lower one."""
        places = _arguments.read("points", points, self._context, np.float32, (len(self), "k", 2))
        shape, poses, heights = places.shape[:-1], _arguments.ABSENT, _arguments.ABSENT
        if z is not None:
            heights = _arguments.read("z", z, self._context, np.float32, tuple(shape))
            poses = _arguments.widened(places, self._context, 0, 1)
        return Surfaces(**wrap_all(_native.surface_of(self._native, places, shape, poses, heights), self._context))

    def terrain(self, width: int, height: int) -> Terrain:
        """Bakes the ground around each road, in this many texels along x and along y."""
        size = _checks.integer("width", width, 2), _checks.integer("height", height, 2)
        return Terrain(**wrap_all(_native.terrain_of(self._native, *size), self._context))

    def with_lines(self, line: RacingLine | None = None) -> "TrackBatch":
        """The same tracks with racing `lines`, for files, exports and pictures too. It warns of any that got none."""
        settings = _settings.for_line("line", RacingLine() if line is None else line)
        native = _native.with_lines(moved(self, self._context)._native, settings)
        tracks = TrackBatch(native, self._context)
        tracks.remarks = list(self.remarks)
        status = to_numpy(wrap(_native.lines_of(native)["status"], self._context))
        if len(failed := status[status != LineStatus.found]):
            cause = LineStatus(int(np.bincount(failed).argmax())).explain()
            warnings.warn(f"{len(failed)} of {len(self)} tracks have no line, most because {cause}", stacklevel=2)
        return tracks

    def plot(self, index: int = 0, ax: Any = None) -> Any:
        """Draws one track on Matplotlib's axes, and returns them."""
        return drawing.plot(self, index, ax)


def generate(
    count: int,
    seed: int = 0,
    preset: str | None = None,
    settings: _settings.Settings | None = None,
    *,
    first: int = 0,
    device: Device = "cpu",
) -> TrackBatch:
    """The tracks `first` to `first + count - 1` of a seed, with the bytes that the program gives them.

    `preset` is one of `presets()`. `settings` then changes it: a dict with the keys of the program's `--set`, or the path
    of a TOML file. Settings that no track can meet raise ValueError. A track whose every attempt failed is flagged.
    """
    count = _checks.integer("count", count, 0)
    table, context = _settings.for_generation(preset, settings), context_of(device)
    return TrackBatch(
        _native.Tracks.generate(context._native, table, count, *_checks.seed_range(seed, first, count)), context
    )


def drive(tracks: TrackBatch, laps: int = 1, max_steps: int = 1_000_000, *, follow_line: bool = False) -> DriveResults:
    """Lets the built-in driver race on each track, in a car that is sized to the road. The results are on the CPU."""
    native = _checks.instance("tracks", tracks, TrackBatch)._native
    rows = native.drive(
        _checks.integer("laps", laps, 1),
        _checks.integer("max_steps", max_steps, 1),
        _checks.flag("follow_line", follow_line),
    )
    dtypes = (np.uint8, np.int32, np.int32, np.float32, np.float32)
    return DriveResults(*(np.array([row[k] for row in rows], dtype) for k, dtype in enumerate(dtypes)))
