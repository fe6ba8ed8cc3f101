"""Batches of gate courses for drones, and their generation."""

from typing import Any

import numpy as np

from . import _arguments, _checks, _native, _settings
from ._batch import Batch
from .arrays import Array, wrap
from .context import Device, LaunchContext, context_of


class GateBatch(Batch):
    """N gate courses, in read-only arrays. Make one with `generate_gates`, `load_gates` or `import_gates`.

    Course e has the first `count[e]` gates and `path_count[e]` points of its rows, and the rest are NaN. It is indexed,
    moved, saved, exported and drawn like a TrackBatch.

    Attributes:
        position: float32 [N, gates, 3], in the order of flight.
        orientation: float32 [N, gates, 4], as x, y, z, w. A gate's own axes are x forward, y left and z up.
        size, frame: float32 [N, gates, 2]: the opening's width and height, and the frame's bar and depth.
        path: float32 [N, points, 3], a closed line that a drone of `drone_radius` [N] can fly.
        arclength: float32 [N, points], and `length` [N], along that path.
        count, path_count, seed, attempts: int32 [N].
        status: uint8 [N], each a Status.
    """

    _noun, _source, _load = "courses", _native.Gates, _native.load_gates

    def __init__(self, native: _native.Gates, context: LaunchContext, *, changes: bool = False) -> None:
        super().__init__(native, context, changes=changes)
        columns = self._columns
        self.position, self.orientation = columns["position"], columns["orientation"]
        self.size, self.frame = columns["size"], columns["frame"]
        self.path, self.path_count, self.drone_radius = columns["path"], columns["path_count"], columns["drone_radius"]

    def _rows(self) -> tuple[int, ...]:
        return self.position.shape[1], self.path.shape[1]

    def _details(self) -> list[str]:
        return [f"max_gates={self.position.shape[1]}"]

    def place(self, arclengths: Any) -> Array:
        """The poses [N, k, 7] at any arc lengths [N, k] of each path, facing along it."""
        memory = _arguments.read("arclengths", arclengths, self._context, np.float32, (len(self), "k"))
        return wrap(self._native.place(memory, memory.shape), self._context)


def generate_gates(
    count: int,
    seed: int = 0,
    preset: str | None = None,
    settings: _settings.Settings | None = None,
    *,
    first: int = 0,
    device: Device = "cpu",
) -> GateBatch:
    """Like `generate`, for the courses that `trackgen gates` makes. `preset` is one of `gate_presets()`."""
    count = _checks.integer("count", count, 0)
    table, context = _settings.for_generation(preset, settings, of_gates=True), context_of(device)
    return GateBatch(_native.Gates.generate(context._native, table, count, *_checks.seed_range(seed, first, count)), context)
