"""Batches of tracks, and their generation."""

import os
import tempfile
import warnings
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from . import _arguments, _checks, _native, _settings, drawing
from ._checks import PathLike
from .arrays import Array, in_range, to_numpy, wrap, wrap_all
from .context import CPU, Device, LaunchContext, context_of, unpickle
from .options import RacingLine
from .results import DriveResults, ImportRemarks, Lines, LineStatus, ShapeStatistics, Status, Surfaces, Terrain


class TrackBatch:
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

    def __init__(self, native: _native.Tracks, context: LaunchContext, *, changes: bool = False) -> None:
        self._native = _checks.instance("a batch's source", native, _native.Tracks)
        self._context = context
        self._changes = changes
        columns = wrap_all(native.columns(), context)
        self.center, self.left, self.right = columns["center"], columns["left"], columns["right"]
        self.tangent, self.curvature, self.arclength = columns["tangent"], columns["curvature"], columns["arclength"]
        self.length, self.count, self.seed = columns["length"], columns["count"], columns["seed"]
        self.attempts, self.status = columns["attempts"], columns["status"]
        self.elevation, self.banking, self.bridges = columns["elevation"], columns["banking"], columns["bridges"]
        self.channels = {name: wrap(memory, context) for name, memory in native.channels()}
        lines = wrap_all(_native.lines_of(native), context)
        self.lines = Lines(**lines) if lines else None
        self.remarks: list[ImportRemarks] = []

    def __len__(self) -> int:
        return len(self.length)

    @property
    def stride(self) -> int:
        """The points in a row."""
        return int(self.center.shape[1])

    @property
    def valid(self) -> Array:
        """Whether each road is sound: bool [N]."""
        flags = in_range(self.status, Status.valid, Status.valid)
        if isinstance(flags, np.ndarray):
            flags = flags.view(type(self.status))
            flags.flags.writeable = False
        return flags

    @property
    def device(self) -> str:
        """Where the arrays are."""
        return self._context.device

    @property
    def names(self) -> list[str]:
        """Each imported track's name, and "" for the others."""
        return self._native.names() or [""] * len(self)

    @property
    def settings(self) -> dict[str, Any]:
        """The settings that made the tracks."""
        return {key: None if value == "auto" else value for key, value in self._native.settings().in_use().items()}

    def to(self, device: Device) -> "TrackBatch":
        """A copy on this device. A copy of a course's tracks stays as it is when the course goes on."""
        context = context_of(device)
        copy = TrackBatch(self._native.copy_to(context._native), context)
        copy.remarks = list(self.remarks)
        return copy

    def _on_cpu(self) -> "TrackBatch":
        return self if self._context.is_cpu else self.to(CPU)

    def __getitem__(self, index: Any) -> "TrackBatch":
        if hasattr(index, "__dlpack__"):
            index = _arguments.anywhere("index", index, self._context).copy_to(CPU._native).numpy()
        picks = np.arange(len(self))[index].reshape(-1).tolist()
        return _gather([self], [(0, track) for track in picks])

    def __iter__(self) -> Iterator["TrackBatch"]:
        return (self[track] for track in range(len(self)))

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

    def save(self, path: PathLike, *, force: bool = False) -> None:
        """Writes a track file, which appears whole or not at all. It replaces only a track file, unless `force` is set."""
        _native.save(self._native, _checks.output_path("path", path), _checks.flag("force", force))

    def export(
        self, folder: PathLike, format: str, settings: _settings.Settings | None = None, *, force: bool = False
    ) -> list[Path]:
        """Writes the tracks for a simulator, in one of `export_formats()`, and returns the files.

        It warns of tracks that are not valid, and of what the format leaves out. A file whose content would change
        raises ValueError, unless `force` is set.
        """
        table = _settings.apply(_native.Settings.for_export(), settings)
        if len(self) == 0:
            raise ValueError("the batch has no road to export")
        where = _checks.path_bytes("folder", folder)
        format, force = _checks.instance("format", format, str), _checks.flag("force", force)
        files, notes = _native.export_tracks(self._native, where, format, table, force)
        for note in notes:
            warnings.warn(note, stacklevel=2)
        warn_of_flagged(self)
        return [Path(os.fsdecode(where), name) for name in files]

    def save_gallery(self, path: PathLike, *, force: bool = False) -> None:
        """Draws the first 24 tracks into an .svg or a .png file. It replaces only a gallery, unless `force` is set."""
        _native.save_gallery(self._native, _checks.output_path("path", path), _checks.flag("force", force))

    def plot(self, index: int = 0, ax: Any = None) -> Any:
        """Draws one track on Matplotlib's axes, and returns them."""
        return drawing.plot(self, index, ax)

    def _repr_svg_(self) -> str:
        with tempfile.TemporaryDirectory() as folder:
            self.save_gallery(picture := Path(folder, "gallery.svg"))
            return picture.read_text()

    def __repr__(self) -> str:
        valid = to_numpy(self.valid)
        lengths = to_numpy(self.length)[valid]
        parts = [f"{len(self)} tracks", f"{valid.sum()} valid"]
        parts += [f"{lengths.min():.4g} to {lengths.max():.4g} long"] if valid.any() else []
        parts += [f"channels={list(self.channels)}"] if self.channels else []
        return f"TrackBatch({', '.join(parts)}, stride={self.stride}, device={self.device!r})"

    def __deepcopy__(self, memo: object) -> "TrackBatch":
        return self.to(self._context) if self._changes else self

    def __reduce__(self) -> tuple[Any, ...]:
        with tempfile.TemporaryDirectory() as folder:
            self.save(path := Path(folder, "tracks.h5"))
            return unpickle, (_from_file, path.read_bytes(), self.stride, self._context, self.remarks)


def _from_file(file: bytes, stride: int, context: LaunchContext, remarks: list[ImportRemarks]) -> TrackBatch:
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, "tracks.h5")).write_bytes(file)
        tracks = TrackBatch(_native.load(os.fsencode(path), stride), CPU)
    tracks.remarks = remarks
    return moved(tracks, context)


def moved(tracks: TrackBatch, context: LaunchContext) -> TrackBatch:
    """The batch itself, if it is there already and will not change."""
    is_there = tracks._context is context or (tracks._context.is_cpu and context.is_cpu)
    return tracks if is_there and not tracks._changes else tracks.to(context)


def _gather(batches: Sequence[TrackBatch], picks: list[tuple[int, int]]) -> TrackBatch:
    result = TrackBatch(_native.Tracks.gather([batch._on_cpu()._native for batch in batches], picks), CPU)
    if all(batch.remarks for batch in batches):
        result.remarks = [batches[batch].remarks[track] for batch, track in picks]
    return moved(result, batches[0]._context)


def warn_of_flagged(tracks: TrackBatch) -> None:
    status = to_numpy(tracks.status)
    flagged = status[status != Status.valid]
    if len(flagged):
        cause = Status(int(np.bincount(flagged).argmax())).explain()
        warnings.warn(f"{len(flagged)} of {len(tracks)} tracks are not valid, most because {cause}", stacklevel=3)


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


def concatenate(batches: Sequence[TrackBatch]) -> TrackBatch:
    """One batch with the tracks of all, on the device of the first."""
    batches = [_checks.instance("an element of batches", batch, TrackBatch) for batch in batches]
    if not batches:
        raise ValueError("batches is empty, expected a batch or more")
    return _gather(batches, [(k, track) for k, batch in enumerate(batches) for track in range(len(batch))])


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
