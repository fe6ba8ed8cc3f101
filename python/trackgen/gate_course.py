"""Gate courses with drones on them."""

import os
from typing import Any

import numpy as np

from . import _arguments, _checks, _curriculum, _native, _settings
from ._any_course import AnyCourse
from ._batch import moved
from .arrays import Array, wrap, wrap_all
from .context import CPU, Device, context_of
from .files import load_gates
from .gates import GateBatch
from .results import GateContacts, GateProgress, PathLocations


class GateCourse(AnyCourse):
    """N envs, each with a gate course and `drones` drones, which do not meet each other.

    `GateCourse(num_envs=N, preset=, settings=)` makes its own courses when you call `generate`. `GateCourse(gates)` has an
    env for each course of a batch or a file, and is ready at once. You write `poses` and call `step(dt)`. Every call
    updates the same arrays in place, so copy what you keep.

    Args:
        curriculum: as for a Course, and so is the attribute.
        radius: of the sphere that collides. By default it is that for which each course was proven.
        look_ahead: how many gates each drone sees.
        device: by default that of `gates`, or else the CPU.

    Attributes:
        gates: the present GateBatch.
        progress, contacts, locations: arrays [N, drones] of each field.
        look_ahead: float32 [N, drones, gates, 11]. Each gate has its centre, its forward axis and its up axis in the
            drone's axes, and then its width and height.
    """

    _noun = "gates"

    def __init__(
        self,
        gates: GateBatch | _checks.PathLike | None = None,
        *,
        num_envs: int | None = None,
        preset: str | None = None,
        settings: _settings.Settings | None = None,
        curriculum: _curriculum.Curriculum | None = None,
        drones: int = 1,
        radius: float | None = None,
        look_ahead: int = 2,
        device: Device | None = None,
    ) -> None:
        self._context = context_of(getattr(gates, "_context", CPU) if device is None else device)
        self._has_batch = gates is not None
        self.drones = _checks.integer("drones", drones, 1)
        sphere = None if radius is None else _checks.number("radius", radius)
        options = self.drones, sphere, _checks.integer("look_ahead", look_ahead, 0)
        if gates is None:
            table = _curriculum.apply(_settings.for_generation(preset, settings, of_gates=True), curriculum)
            size = _checks.integer("num_envs", num_envs, 1)
            inputs, self.curriculum = _curriculum.arrays_for(curriculum, size, self._context)
            self._native = _native.GateCourse.generating(self._context._native, table, inputs, size, *options)
        elif (preset, settings, num_envs) != (None, None, None) or curriculum:
            raise ValueError("gates is given with a preset, settings, a curriculum or num_envs, expected one or the other")
        else:
            self._why_fixed = "call reset"
            self.curriculum = _curriculum.WritableArrays()
            self._native = _native.GateCourse.on_gates(moved(_batch_of(gates), self._context)._native, *options)
        self._arrays = wrap_all(self._native.arrays(), self._context)
        self.num_envs = len(self.poses)
        self.gates = GateBatch(self._native.gates(), self._context, changes=True)
        self.progress = GateProgress(**self._group("progress"))
        self.contacts = GateContacts(**self._group("contacts"))
        self.locations = PathLocations(**self._group("locations"))
        self.look_ahead = self._arrays["look_ahead"]

    @property
    def poses(self) -> Array:
        """Each drone's x, y and z, and then its quaternion's x, y, z and w: float32 [N, drones, 7], which you write."""
        return self._arrays["poses"]

    @poses.setter
    def poses(self, values: Any) -> None:
        self.poses[...] = wrap(self._per_mover("poses", values, 7).copy_to(self._context._native), self._context)

    def reset(self, mask: Any = None, poses: Any = None, next_gates: Any = None) -> None:
        """Begins anew on the same course, for all, or for the envs [N] or the drones [N, drones] of the mask.

        The drones go to the path's first point, or to `poses`. Each then flies to gate 0, or to `next_gates` [N, drones],
        which are taken modulo each course's count.
        """
        self._require_batch()
        envs, each = (self.num_envs,), (self.num_envs, self.drones)
        places = _arguments.ABSENT if poses is None else self._per_mover("poses", poses, 7)
        targets = _arguments.ABSENT
        if next_gates is not None:
            targets = _arguments.read("next_gates", next_gates, self._context, np.int32, each, *[envs][: self.drones == 1])
        self._native.reset(_arguments.mask("mask", mask, self._context, envs, each), places, targets)

    def step(self, dt: float) -> None:
        """Brings all arrays up to date with `poses`, which have moved in a straight line for `dt` seconds."""
        self._require_batch()
        self._native.step(_checks.number("dt", dt))

    def __reduce__(self) -> tuple[Any, ...]:
        raise TypeError("a GateCourse cannot be copied or pickled: do that to its gates, and make a new one on them")

    def __repr__(self) -> str:
        options = f"drones={self.drones}, look_ahead={self.look_ahead.shape[2]}"
        return f"GateCourse(num_envs={self.num_envs}, {options}, device={self.device!r})"


def _batch_of(gates: Any) -> GateBatch:
    if isinstance(gates, str | bytes | os.PathLike):
        gates = load_gates(os.fsdecode(_checks.input_path("gates", gates)))
    if len(batch := _checks.instance("gates", gates, GateBatch)) == 0:
        raise ValueError("gates is empty, expected a course or more")
    return batch
