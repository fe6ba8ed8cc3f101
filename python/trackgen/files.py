"""Tracks and gate courses from files."""

import os
from collections.abc import Callable, Iterable
from typing import Any

from . import _checks, _native, _settings
from ._batch import B, moved, warn_of_flagged
from ._checks import PathLike
from .context import CPU, Device, context_of
from .gates import GateBatch
from .results import ImportRemarks
from .tracks import TrackBatch


def load(path: PathLike, *, device: Device = "cpu") -> TrackBatch:
    """Reads a track file. A missing one raises OSError, and a damaged or foreign one ValueError."""
    context = context_of(device)
    return moved(TrackBatch(_native.load(_checks.input_path("path", path), 1), CPU), context)


def load_gates(path: PathLike, *, device: Device = "cpu") -> GateBatch:
    """Reads a file of gate courses, with the errors of `load`."""
    context = context_of(device)
    return moved(GateBatch(_native.load_gates(_checks.input_path("path", path), 1, 1), CPU), context)


def _imported(
    kind: type[B], read: Callable[..., Any], paths: PathLike | Iterable[PathLike], table: _native.Settings
) -> B:
    several = paths if isinstance(paths, Iterable) and not isinstance(paths, str | bytes | os.PathLike) else [paths]
    names = [_checks.input_path("paths", path) for path in several]
    if not names:
        raise ValueError("paths is empty, expected a file or more")
    native, remarks = read(names, table)
    batch = kind(native, CPU)
    batch.remarks = [ImportRemarks(*remark) for remark in remarks]
    return batch


def import_tracks(
    paths: PathLike | Iterable[PathLike], settings: _settings.Settings | None = None, *, device: Device = "cpu"
) -> TrackBatch:
    """Reads real circuits from one file or several, as `trackgen import` does, and with its settings.

    A broken file raises ValueError. A road that is not sound is flagged, with a warning, and `remarks` says where.
    """
    table, context = _settings.apply(_native.Settings.for_import(), settings), context_of(device)
    tracks = _imported(TrackBatch, _native.import_files, paths, table)
    warn_of_flagged(tracks)
    return moved(tracks, context)


def import_gates(
    paths: PathLike | Iterable[PathLike], settings: _settings.Settings | None = None, *, device: Device = "cpu"
) -> GateBatch:
    """Reads a course from each table of gates, as `import_tracks` reads circuits. The gates stay where they are."""
    table, context = _settings.apply(_native.Settings.for_gate_import(), settings), context_of(device)
    gates = _imported(GateBatch, _native.import_gates, paths, table)
    warn_of_flagged(gates)
    return moved(gates, context)


def export_formats() -> list[str]:
    """The formats that a batch's `export` takes."""
    return _native.export_formats()
