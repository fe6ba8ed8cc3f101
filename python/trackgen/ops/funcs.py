"""The generators' device functions, for single values on the CPU. They compute in float32, and a vector is (x, y)."""

import operator
from typing import Any

from .. import _checks, _native


def _vectors(**named: Any) -> list[tuple[float, float]]:
    pairs = (_checks.several(name, value, 2, _checks.number) for name, value in named.items())
    return [(x, y) for x, y in pairs]


def _low_bits(name: str, value: Any) -> int:
    if not hasattr(value, "__index__"):
        raise _checks.wrong_type(name, value, "an integer")
    return operator.index(value) & _checks.UINT32_MAX


def ccw(ox: float, oy: float, px: float, py: float, qx: float, qy: float) -> float:
    """Twice the area of the triangle o, p, q, which is positive if it runs counter-clockwise."""
    named = {"ox": ox, "oy": oy, "px": px, "py": py, "qx": qx, "qy": qy}
    return _native.ccw(*(_checks.number(name, value) for name, value in named.items()))


def cross2(a: Any, b: Any) -> float:
    """The cross product."""
    return _native.cross2(*_vectors(a=a, b=b))


def nan0(x: float) -> float:
    """The number if it is finite, and otherwise 0."""
    return _native.nan0(_checks.number("x", x))


def safe_normalize2(v: Any) -> tuple[float, float]:
    """The vector divided by its length, which is taken to be at least 1e-8."""
    return _native.safe_normalize2(*_vectors(v=v))


def catmull_rom(p0: Any, p1: Any, p2: Any, p3: Any, u: float) -> tuple[float, float]:
    """A point of the spline's segment that runs from p1, where u is 0, to p2, where it is 1."""
    a, b, c, d = _vectors(p0=p0, p1=p1, p2=p2, p3=p3)
    return _native.catmull_rom(a, b, c, d, _checks.number("u", u))


def segments_cross(a: Any, b: Any, c: Any, d: Any) -> int:
    """1 if ab crosses cd, and 0 if they only touch or are apart."""
    return _native.segments_cross(*_vectors(a=a, b=b, c=c, d=d))


def hash32(x: int) -> int:
    """MurmurHash3's finaliser, of an unsigned 32-bit integer."""
    return _native.hash32(_checks.integer("x", x, 0, _checks.UINT32_MAX))


def hash32_host(x: int) -> int:
    """The same, of any integer's low 32 bits."""
    return _native.hash32(_low_bits("x", x))


class RandomStream:
    """The numbers that the samplers draw for one seed. Each salt and offset gives it another stream."""

    def __init__(self, seed: int, salt: int = 1, offset: int = 0) -> None:
        self._native = _native.RandomStream(_low_bits("seed", seed), _low_bits("salt", salt), _low_bits("offset", offset))

    @property
    def state(self) -> int:
        """The 32 bits that the next number follows from."""
        return self._native.state

    def uniform(self) -> float:
        """The next number, from 0 up to 1."""
        return self._native.uniform()

    def __repr__(self) -> str:
        return f"RandomStream(state={self.state})"
