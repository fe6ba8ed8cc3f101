"""The arguments of one op."""

from typing import Any

import numpy as np
import numpy.typing as npt

from .. import _arguments, _native
from ..context import context_of


class Call:
    def __init__(self, ctx: Any) -> None:
        self.context = context_of(ctx)
        self.device = self.context._native

    def points(self, name: str, value: Any, row: int, *, written: bool = False) -> _native.Array:
        return _arguments.exactly(name, value, self.context, [np.float32], ("n", 2), ("E", row, 2), written=written)

    def _flat(self, name: str, value: Any, dtypes: list[npt.DTypeLike], written: bool, optional: bool) -> _native.Array:
        if optional and value is None:
            return _arguments.ABSENT
        return _arguments.exactly(name, value, self.context, dtypes, ("n",), written=written)

    def ints(self, name: str, value: Any, *, written: bool = False, optional: bool = False) -> _native.Array:
        return self._flat(name, value, [np.int32], written, optional)

    def floats(self, name: str, value: Any, *, written: bool = False, optional: bool = False) -> _native.Array:
        return self._flat(name, value, [np.float32], written, optional)

    def active(self, value: Any) -> _native.Array:
        return self._flat("active", value, [np.int32, np.bool_], False, True)
