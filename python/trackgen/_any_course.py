"""What Course and GateCourse share."""

import numbers
from typing import Any, ClassVar

import numpy as np

from . import _arguments, _checks
from . import _native as native
from .arrays import Array
from .context import LaunchContext


class AnyCourse:
    _noun: ClassVar[str]
    _why_fixed = ""  # the advice for one that cannot generate
    _native: Any
    _context: LaunchContext
    _arrays: dict[str, Array]
    _has_batch: bool
    num_envs: int

    def _group(self, name: str) -> dict[str, Array]:
        return {key.removeprefix(name + "."): array for key, array in self._arrays.items() if key.startswith(name + ".")}

    @property
    def device(self) -> str:
        """Where the arrays are."""
        return self._context.device

    def _per_mover(self, name: str, values: Any, size: int) -> native.Array:
        movers = self._arrays["poses"].shape[1]
        shapes = [(self.num_envs, movers, size), *([(self.num_envs, size)] if movers == 1 else [])]
        memory = _arguments.read(name, values, self._context, np.float32, *shapes)
        return memory.part(0, shapes[0], (4 * size * movers, 4 * size, 4))

    def _require_batch(self) -> None:
        if not self._has_batch:
            raise ValueError(f"the course has no {self._noun} yet: call generate() first")

    def _require_source(self) -> None:
        if self._why_fixed:
            raise ValueError(f"a course on your own {self._noun} cannot generate any: {self._why_fixed}")

    def generate(self, seed: int = 0, *, first: int = 0) -> None:
        """Begins a run, in which env e has the track or the gates `first + e` of the seed, and all are at the start."""
        self._require_source()
        self._native.begin_run(_arguments.ABSENT, *_checks.seed_range(seed, first, self.num_envs))
        self._has_batch = True

    def regenerate(self, mask: Any, seeds: Any = None) -> None:
        """Gives new tracks or gates to the envs of the mask [N], or with None to all.

        They go on to their next episode. With `seeds` they begin a new run, from one base seed or from a seed [N] each.
        """
        self._require_source()
        selected = _arguments.mask("mask", mask, self._context, (self.num_envs,))
        if seeds is None:
            self._native.regenerate(selected)
        elif isinstance(seeds, numbers.Integral):
            self._native.begin_run(selected, _checks.integer("seeds", seeds, 0, _checks.UINT32_MAX), 0)
        else:
            self._native.begin_run_from(selected, _arguments.seeds("seeds", seeds, self._context, self.num_envs))
        self._has_batch = True

    def __setattr__(self, name: str, value: Any) -> None:
        if name in vars(self) and not name.startswith("_"):
            raise AttributeError(f"a course's {name} cannot be replaced")
        super().__setattr__(name, value)
