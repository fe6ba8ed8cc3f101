"""Settings that each env has its own value of."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from . import _checks, _native
from .arrays import Array, allocate, wrap
from .context import LaunchContext

Curriculum = Mapping[str, tuple[float, float]]
Inputs = dict[str, tuple[_native.Array, tuple[float, float]]]


class WritableArrays(dict[str, Array]):
    """Assigning to a key writes into its array."""

    def __setitem__(self, key: str, values: Any) -> None:
        self[key][...] = values

    def update(self, *others: Any, **more: Any) -> None:
        for key, values in dict(*others, **more).items():
            self[key] = values

    def __ior__(self, other: Any) -> "WritableArrays":  # type: ignore[override, misc]
        self.update(other)
        return self


def checked(curriculum: Curriculum | None) -> dict[str, tuple[float, float]]:
    if not isinstance(curriculum, Mapping | None):
        raise _checks.wrong_type("curriculum", curriculum, "a dict of pairs of numbers")
    ends = {}
    for key, pair in (curriculum or {}).items():
        first, last = _checks.several(f"curriculum[{key!r}]", pair, 2, _checks.number)
        ends[_checks.instance("a key of curriculum", key, str)] = first, last
    return ends


def apply(table: _native.Settings, curriculum: Curriculum | None) -> _native.Settings:
    for key, ends in checked(curriculum).items():
        table.apply_bounds(key.lower(), sorted(ends))
    return table


def arrays_for(curriculum: Curriculum | None, num_envs: int, context: LaunchContext) -> tuple[Inputs, WritableArrays]:
    """What the library reads, and the same memory for the user to write. Each array begins at its first end."""
    inputs, arrays = {}, {}
    for key, ends in checked(curriculum).items():
        if key.lower() in inputs:
            raise ValueError(f"curriculum has {key.lower()} twice")
        memory = allocate((num_envs,), np.float32, context)
        low, high = sorted(ends)
        inputs[key.lower()], arrays[key] = (memory, (low, high)), wrap(memory, context)
        arrays[key][...] = ends[0]
    return inputs, WritableArrays(arrays)
