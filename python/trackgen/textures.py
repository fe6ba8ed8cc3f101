"""Textures, filtered in software, so that they give the same bytes everywhere."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from . import _arguments, _checks, _native
from .arrays import Array, allocate, wrap
from .context import Device, context_of

FILTERS = ("closest", "linear")
_ADDRESSES = ("clamp", "wrap", "mirror", "border")
_TYPES = ("f4", "f2", "u1", "i1", "u2", "i2", "u4", "i4")


class TextureBatch:
    """Textures of one shape, with a copy of `data`: [N, width], [N, height, width] or [N, depth, height, width].

    With `channels` of 1, 2 or 4, the data and the samples have a last axis for them. The texels are float32, float16 or
    integers of up to 32 bits, which are read as shares of their greatest value. Float64 data is rounded to float32.

    Args:
        filter, mip_filter: "linear" or "closest", within a level and between levels.
        address: what lies outside, for all axes or for each from x on: "clamp", "wrap", "mirror" or "border", which is 0.
        normalized: whether an axis runs from 0 to 1, or from 0 to its number of texels.
        mip_levels: 0 for the full chain.
    """

    _batch_axes = 1

    def __init__(
        self,
        data: Any,
        *,
        channels: int | None = None,
        filter: str = "linear",
        mip_filter: str = "linear",
        address: str | Sequence[str] = "clamp",
        normalized: bool = True,
        mip_levels: int = 1,
        device: Device = "cpu",
    ) -> None:
        self._context = context_of(device)
        given = _arguments.anywhere("data", data, self._context)
        self.shape = tuple(given.shape)
        self.dtype: np.dtype[Any] = np.dtype("f4" if given.type in ("f8", "V2") else given.type)
        if self.dtype.str[1:] not in _TYPES:
            raise _checks.WrongType(f"data has the dtype {self.dtype}, expected floats, or integers of up to 32 bits")
        if channels is not None and _checks.integer("channels", channels) not in (1, 2, 4):
            raise ValueError(f"channels is {channels}, expected 1, 2 or 4")
        self._value = () if channels is None else (channels,)
        shapes = [["N"] * self._batch_axes + ["depth", "height", "width"][k:] for k in (2, 1, 0)]
        _arguments.require_shape("data", given, *([*shape, *self._value] for shape in shapes))
        size = self.shape[self._batch_axes : len(self.shape) - len(self._value)]
        self._leading = self.shape[: self._batch_axes]
        self._point = (len(size),) if len(size) > 1 else ()
        modes = [address] * len(size) if isinstance(address, str) else address
        axes = _checks.several("address", modes, len(size), lambda name, mode: _checks.choice(name, mode, _ADDRESSES))
        self._native = _native.Texture.allocate(
            self._context._native,
            _checks.integer("the number of textures", self.shape[0]) if self._batch_axes else 1,
            [_checks.integer("an axis of data", extent) for extent in reversed(size)],
            channels or 1,
            _TYPES.index(self.dtype.str[1:]),
            _checks.choice("filter", filter, FILTERS),
            _checks.choice("mip_filter", mip_filter, FILTERS),
            (axes + [0, 0])[:3],
            _checks.flag("normalized", normalized),
            _checks.integer("mip_levels", mip_levels, 0),
        )
        self.update(data)

    @property
    def levels(self) -> int:
        """The number of levels of detail."""
        return self._native.levels

    def texels(self, level: int = 0) -> Array:
        """One level, laid out like the data, and shared. After you write to level 0, call `build_mips`."""
        whole = wrap(
            self._native.texels(_checks.integer("level", level, 0, self.levels - 1), self.dtype.kind), self._context
        )
        return whole[slice(None) if self._batch_axes else 0, ..., slice(None) if self._value else 0]

    def update(self, data: Any, mask: Any = None) -> None:
        """Replaces the texels of all textures, or of those in the mask, and renews their coarser levels."""
        self._native.update(_arguments.read("data", data, self._context, self.dtype, self.shape), self._mask(mask))

    def build_mips(self, mask: Any = None) -> None:
        """Renews the coarser levels."""
        self._native.update(_arguments.ABSENT, self._mask(mask))

    def _mask(self, mask: Any) -> _native.Array:
        return _arguments.mask("mask", mask, self._context, self._leading or (1,))

    def _places(self, points: Any, lod: Any) -> tuple[_native.Array, _native.Array, list[int]]:
        where = _arguments.read("points", points, self._context, np.float32, (*self._leading, "n", *self._point))
        each = where.shape[: self._batch_axes + 1]
        if lod is None:
            return where, _arguments.ABSENT, each
        levels = np.full(each, lod) if np.isscalar(lod) else lod
        return where, _arguments.read("lod", levels, self._context, np.float32, each), each

    def sample(self, points: Any, lod: Any = None) -> Array:
        """The float32 values at n points of each texture: [n], or [n, 2] or [n, 3] with x first, after a batch's axis.

        `lod` is a level of detail for all points or for each. A point that is not finite gives NaN.
        """
        where, levels, each = self._places(points, lod)
        out = allocate((*each, *self._value), np.float32, self._context)
        self._native.sample(where, levels, out)
        return wrap(out, self._context)

    def gradient(self, points: Any, cotangents: Any, lod: Any = None) -> tuple[Array, Array]:
        """The gradients of each sample's dot product with its cotangent, for its point and for its `lod`."""
        where, levels, each = self._places(points, lod)
        weights = _arguments.read("cotangents", cotangents, self._context, np.float32, (*each, *self._value))
        to_points, to_lod = allocate(where.shape, np.float32, self._context), allocate(each, np.float32, self._context)
        self._native.adjoint(where, levels, weights, to_points, to_lod)
        return wrap(to_points, self._context), wrap(to_lod, self._context)

    def __repr__(self) -> str:
        where = self._context.device
        return f"{type(self).__name__}(shape={self.shape}, dtype={self.dtype}, levels={self.levels}, device={where!r})"


class Texture(TextureBatch):
    """One texture. It is a TextureBatch whose data, points and samples have no axis for the batch."""

    _batch_axes = 0
