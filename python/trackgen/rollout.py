"""The bookkeeping of simulations that end at different times."""

from typing import Any

from . import _arguments, _checks, _native
from .arrays import to_numpy, wrap_all
from .context import Device, context_of


class Rollout:
    """Keeps count of samples that you step yourself, on their device and without reading back.

    Attributes:
        alive: int32 [size], 1 or 0.
        ages: int32 [size], the steps that each has taken, with the one that ended it.
        live_count: int32 [1].
    """

    def __init__(self, size: int, *, device: Device = "cpu") -> None:
        self._context = context_of(device)
        self._native = _native.Rollout.of_size(self._context._native, _checks.integer("size", size, 0))
        arrays = wrap_all(self._native.arrays(), self._context)
        self.alive, self.ages, self.live_count = arrays["alive"], arrays["ages"], arrays["live_count"]

    def __len__(self) -> int:
        return len(self.alive)

    def advance(self, goes_on: Any = None) -> None:
        """Counts a step for each live sample, and ends those that the mask `goes_on` leaves out."""
        self._native.advance(_arguments.mask("goes_on", goes_on, self._context, (len(self),)))

    def restart(self, mask: Any = None) -> None:
        """Brings the selected samples, or all, back to life at age 0."""
        self._native.restart(_arguments.mask("mask", mask, self._context, (len(self),)))

    def __repr__(self) -> str:
        return f"Rollout({to_numpy(self.live_count)[0]} of {len(self)} alive, device={self._context.device!r})"
