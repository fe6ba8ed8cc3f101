"""Checks of plain arguments. Each error names the argument. The library checks the ranges that it depends on."""

import numbers
import os
import reprlib
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

import numpy as np

T = TypeVar("T")
PathLike = str | os.PathLike[str]
INT32_MAX = 2**31 - 1
UINT32_MAX = 2**32 - 1


class WrongType(TypeError, ValueError):
    """An argument of another type or dtype than the call takes."""


def wrong_type(name: str, value: object, expected: str) -> WrongType:
    return WrongType(f"{name} is {reprlib.repr(value)}, expected {expected}")


def integer(name: str, value: Any, least: int = -INT32_MAX - 1, greatest: int = INT32_MAX) -> int:
    if isinstance(value, bool) or not isinstance(value, numbers.Integral):
        raise wrong_type(name, value, "an integer")
    if not least <= int(value) <= greatest:
        raise ValueError(f"{name} is {value}, expected {least} to {greatest}")
    return int(value)


def number(name: str, value: Any) -> float:
    if isinstance(value, bool) or not isinstance(value, numbers.Real):
        raise wrong_type(name, value, "a number")
    return float(value)


def flag(name: str, value: Any) -> bool:
    if not isinstance(value, bool | np.bool_):
        raise wrong_type(name, value, "True or False")
    return bool(value)


def instance(name: str, value: object, kind: type[T]) -> T:
    if not isinstance(value, kind):
        raise wrong_type(name, value, f"a {kind.__name__}")
    return value


def choice(name: str, value: object, choices: Sequence[str]) -> int:
    """The index of the choice, in any letter case."""
    if isinstance(value, str) and value.lower() in choices:
        return choices.index(value.lower())
    raise ValueError(f"{name} is {reprlib.repr(value)}, expected one of {', '.join(choices)}")


def several(name: str, values: Any, count: int, check: Callable[[str, Any], T]) -> list[T]:
    if not isinstance(values, tuple | list | np.ndarray) or np.shape(np.array(values, object)) != (count,):
        raise wrong_type(name, values, f"{count} values")
    return [check(name, value) for value in values]


def seed_range(seed: Any, first: Any, count: int) -> tuple[int, int]:
    return integer("seed", seed, 0, UINT32_MAX), integer("first", first, 0, UINT32_MAX + 1 - max(count, 1))


def path_bytes(name: str, path: Any) -> bytes:
    if not isinstance(path, str | bytes | os.PathLike) or b"\0" in os.fsencode(path):
        raise wrong_type(name, path, "a path")
    return os.fsencode(path)


def input_path(name: str, path: Any) -> bytes:
    """Raises the usual OSError for a file that is not there."""
    encoded = path_bytes(name, path)
    os.stat(path)
    return encoded


def output_path(name: str, path: Any) -> bytes:
    """Raises the usual OSError for a folder that is not there."""
    encoded = path_bytes(name, path)
    os.stat(os.path.dirname(path) or ".")
    return encoded
