"""What a batch of tracks and one of gate courses share."""

import os
import tempfile
import warnings
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any, ClassVar, TypeVar

import numpy as np

from . import _arguments, _checks, _native, _settings
from ._checks import PathLike
from .arrays import Array, in_range, to_numpy, wrap_all
from .context import CPU, Device, LaunchContext, context_of, unpickle
from .results import ImportRemarks, Status

B = TypeVar("B", bound="Batch")


class Batch:
    _noun: ClassVar[str]
    _source: ClassVar[type]
    _load: ClassVar[Callable[..., Any]]  # takes a path, and then _rows()

    def __init__(self, native: Any, context: LaunchContext, *, changes: bool = False) -> None:
        self._native: Any = _checks.instance("a batch's source", native, self._source)
        self._context = context
        self._changes = changes
        self._columns = columns = wrap_all(native.columns(), context)
        self.arclength, self.length, self.count = columns["arclength"], columns["length"], columns["count"]
        self.seed, self.attempts, self.status = columns["seed"], columns["attempts"], columns["status"]
        self.remarks: list[ImportRemarks] = []

    def _rows(self) -> tuple[int, ...]:
        raise NotImplementedError

    def _details(self) -> list[str]:
        raise NotImplementedError

    def __len__(self) -> int:
        return len(self.length)

    @property
    def valid(self) -> Array:
        """Whether each one is sound: bool [N]."""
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
        """Each imported one's name, and "" for the others."""
        return self._native.names() or [""] * len(self)

    @property
    def settings(self) -> dict[str, Any]:
        """The settings that made the batch."""
        return {key: None if value == "auto" else value for key, value in self._native.settings().in_use().items()}

    @property
    def parameters(self) -> dict[str, Array]:
        """float32 [N] for each setting that was drawn from a range or read from a curriculum, and NaN where it was not."""
        return wrap_all(self._native.parameters(), self._context)

    def to(self: B, device: Device) -> B:
        """A copy on this device. A copy of a course's batch stays as it is when the course goes on."""
        context = context_of(device)
        copy = type(self)(self._native.copy_to(context._native), context)
        copy.remarks = list(self.remarks)
        return copy

    def _on_cpu(self: B) -> B:
        return self if self._context.is_cpu else self.to(CPU)

    def __getitem__(self: B, index: Any) -> B:
        if hasattr(index, "__dlpack__"):
            index = _arguments.anywhere("index", index, self._context).copy_to(CPU._native).numpy()
        picks = np.arange(len(self))[index].reshape(-1).tolist()
        return _gather([self], [(0, track) for track in picks])

    def __iter__(self: B) -> Iterator[B]:
        return (self[track] for track in range(len(self)))

    def save(self, path: PathLike, *, force: bool = False) -> None:
        """Writes a file, which appears whole or not at all. It replaces only one of its own kind, unless `force` is set."""
        _native.save(self._native, _checks.output_path("path", path), _checks.flag("force", force))

    def export(
        self, folder: PathLike, format: str, settings: _settings.Settings | None = None, *, force: bool = False
    ) -> list[Path]:
        """Writes the batch for a simulator, in one of `export_formats()`, and returns the files.

        It warns of any that are not valid, and of what the format leaves out. A file whose content would change
        raises ValueError, unless `force` is set.
        """
        table = _settings.apply(_native.Settings.for_export(), settings)
        if len(self) == 0:
            raise ValueError("the batch has nothing to export")
        where = _checks.path_bytes("folder", folder)
        format, force = _checks.instance("format", format, str), _checks.flag("force", force)
        files, notes = _native.export_batch(self._native, where, format, table, force)
        for note in notes:
            warnings.warn(note, stacklevel=2)
        warn_of_flagged(self)
        return [Path(os.fsdecode(where), name) for name in files]

    def save_gallery(self, path: PathLike, *, force: bool = False) -> None:
        """Draws the first 24 into an .svg or a .png file. It replaces only a gallery, unless `force` is set."""
        _native.save_gallery(self._native, _checks.output_path("path", path), _checks.flag("force", force))

    def _repr_svg_(self) -> str:
        with tempfile.TemporaryDirectory() as folder:
            self.save_gallery(picture := Path(folder, "gallery.svg"))
            return picture.read_text()

    def __repr__(self) -> str:
        valid = to_numpy(self.valid)
        lengths = to_numpy(self.length)[valid]
        parts = [f"{len(self)} {self._noun}", f"{valid.sum()} valid"]
        parts += [f"{lengths.min():.4g} to {lengths.max():.4g} long"] if valid.any() else []
        return f"{type(self).__name__}({', '.join(parts + self._details())}, device={self.device!r})"

    def __deepcopy__(self: B, memo: object) -> B:
        return self.to(self._context) if self._changes else self

    def __reduce__(self) -> tuple[Any, ...]:
        with tempfile.TemporaryDirectory() as folder:
            self.save(path := Path(folder, "batch.h5"))
            return unpickle, (_from_file, type(self), path.read_bytes(), self._rows(), self._context, self.remarks)


def _from_file(kind: type[B], file: bytes, rows: tuple[int, ...], context: LaunchContext, remarks: list[ImportRemarks]) -> B:
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, "batch.h5")).write_bytes(file)
        batch = kind(kind._load(os.fsencode(path), *rows), CPU)
    batch.remarks = remarks
    return moved(batch, context)


def moved(batch: B, context: LaunchContext) -> B:
    """The batch itself, if it is there already and will not change."""
    is_there = batch._context is context or (batch._context.is_cpu and context.is_cpu)
    return batch if is_there and not batch._changes else batch.to(context)


def _gather(batches: Sequence[B], picks: list[tuple[int, int]]) -> B:
    result = type(batches[0])(batches[0]._native.gather([batch._on_cpu()._native for batch in batches], picks), CPU)
    if all(batch.remarks for batch in batches):
        result.remarks = [batches[batch].remarks[track] for batch, track in picks]
    return moved(result, batches[0]._context)


def warn_of_flagged(batch: Batch) -> None:
    status = to_numpy(batch.status)
    flagged = status[status != Status.valid]
    if len(flagged):
        cause = Status(int(np.bincount(flagged).argmax())).explain()
        warnings.warn(f"{len(flagged)} of {len(batch)} {batch._noun} are not valid, most because {cause}", stacklevel=3)


def concatenate(batches: Sequence[B]) -> B:
    """One batch with the tracks of all, or with their gate courses, on the device of the first."""
    batches = list(batches)
    if not batches:
        raise ValueError("batches is empty, expected a batch or more")
    if not isinstance(batches[0], Batch):
        raise _checks.wrong_type("an element of batches", batches[0], "a TrackBatch or a GateBatch")
    for batch in batches:
        _checks.instance("an element of batches", batch, type(batches[0]))
    return _gather(batches, [(k, index) for k, batch in enumerate(batches) for index in range(len(batch))])
