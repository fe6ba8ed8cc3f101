"""A Course's arguments, as the library takes them."""

import dataclasses
from typing import Any

from . import _checks, _native, _settings, cars
from .options import Lidar, LookAhead, Obstacles, RaceRules, SpeedLimits, Start

NEW_TRACK = ("finished", "always", "never")
_CHOICES = {"kind": ("grid", "random"), "model": cars.MODELS, "new_track": NEW_TRACK}
_CHECKS: dict[object, Any] = {int: _checks.integer, float: _checks.number, bool: _checks.flag}


def _fields(name: str, value: Any, kind: type) -> list[Any]:
    """Those of an options class, in order."""
    _checks.instance(name, value, kind)
    return [
        _checks.choice(f"{name}.{field.name}", getattr(value, field.name), _CHOICES[field.name])
        if field.name in _CHOICES
        else _CHECKS[field.type](f"{name}.{field.name}", getattr(value, field.name))
        for field in dataclasses.fields(value)
    ]


def _track_range(tracks: Any) -> list[int]:
    if isinstance(tracks, range):
        if tracks.step != 1:
            raise ValueError(f"track_range is {tracks}, expected a step of 1")
        tracks = (tracks.start, tracks.stop - tracks.start)
    first, count = _checks.several("track_range", tracks, 2, lambda name, value: _checks.integer(name, value, 0, 30_000_000))
    return [first, _checks.integer("the size of track_range", count, 1)]


def course_options(**given: Any) -> _native.CourseOptions:
    """An option that is None keeps the library's default."""
    given = {name: value for name, value in given.items() if value is not None}
    if isinstance(given.get("start"), str):
        given["start"] = Start(_CHOICES["kind"][_checks.choice("start", given["start"], _CHOICES["kind"])])
    if "obstacles" in given and not isinstance(given["obstacles"], Obstacles):
        given["obstacles"] = Obstacles(_checks.integer("obstacles", given["obstacles"], 0))
    vehicle = given.pop("vehicle", None)
    if vehicle is not None and "race" not in given:
        raise ValueError("vehicle is given, expected it only with race")
    classes = {"start": Start, "lidar": Lidar, "look_ahead": LookAhead, "speed_limits": SpeedLimits, "obstacles": Obstacles}
    classes["line_look_ahead"] = LookAhead
    options = _native.CourseOptions()
    for name, value in given.items():
        if name in classes:
            arguments = _fields(name, value, classes[name])
        elif name == "race":
            arguments = [*_fields(name, value, RaceRules), cars.changed_parameters(vehicle)]
        elif name == "racing_line":
            arguments = [_settings.for_line(name, value)]
        elif name == "track_range":
            arguments = _track_range(value)
        elif name in ("car_size", "distance_field", "terrain"):
            arguments = _checks.several(name, value, 2, _checks.number if name == "car_size" else _checks.integer)
        else:
            arguments = [(_checks.integer if name in ("cars", "checkpoints") else _checks.flag)(name, value)]
        getattr(options, name)(*arguments)
    return options
