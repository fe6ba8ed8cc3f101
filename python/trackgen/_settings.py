"""Settings, from a dict with the keys of the program's `--set`."""

import dataclasses
import numbers
import os
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from . import _checks, _native
from .options import RacingLine

Settings = Mapping[str, Any] | _checks.PathLike


def presets() -> list[str]:
    """The names that `preset` takes."""
    return _native.preset_names()


def gate_presets() -> list[str]:
    """The names that `preset` takes for gate courses."""
    return _native.gate_preset_names()


def _text(key: str, value: Any) -> str:
    if value is None:
        return "auto"
    if isinstance(value, str):
        return value
    if isinstance(value, bool | np.bool_):
        return str(bool(value)).lower()
    if isinstance(value, numbers.Real):
        return str(value) if isinstance(value, numbers.Integral | np.floating) else repr(float(value))
    if isinstance(value, tuple | list) or np.ndim(value) == 1:
        return f"[{', '.join(_text(key, part) for part in value)}]"
    raise _checks.wrong_type(f"the setting {key}", value, "a number, a flag, a text or a pair of numbers")


def _assignments(settings: Mapping[str, Any], table: str = "") -> Iterator[str]:
    for key, value in settings.items():
        if isinstance(value, Mapping):
            yield from _assignments(value, f"{table}{key}.")
        else:
            yield f"{table}{key}={_text(f'{table}{key}', value)}"


def apply(table: _native.Settings, settings: Settings | None) -> _native.Settings:
    if isinstance(settings, str | os.PathLike):
        table.apply_file(_checks.input_path("settings", settings))
    elif isinstance(settings, Mapping):
        for assignment in _assignments(settings):
            table.apply_assignment(assignment)
    elif settings is not None:
        raise _checks.wrong_type("settings", settings, "a dict, or the path of a TOML file")
    return table


def for_line(name: str, line: RacingLine) -> _native.Settings:
    return apply(_native.Settings.for_line(), {"line": dataclasses.asdict(_checks.instance(name, line, RacingLine))})


def for_generation(preset: str | None, settings: Settings | None, *, of_gates: bool = False) -> _native.Settings:
    table = _native.Settings.for_gates() if of_gates else _native.Settings.for_generation()
    if preset is not None:
        table.apply_preset(_checks.instance("preset", preset, str))
    return apply(table, settings)
