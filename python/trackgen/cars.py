"""The vehicle models."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from . import _arguments, _checks, _native
from .arrays import Array, wrap
from .context import CPU, Device, LaunchContext, context_of

MODELS = ("kinematic", "dynamic", "saturating")
STATE_SIZES = (5, 7, 7)
Vehicle = Mapping[str, float]


def changed_parameters(vehicle: Vehicle | None) -> dict[str, float]:
    if vehicle is not None and not isinstance(vehicle, Mapping):
        raise _checks.wrong_type("vehicle", vehicle, "a dict of parameters")
    return {str(key): _checks.number(f"vehicle[{key!r}]", value) for key, value in (vehicle or {}).items()}


def vehicle_parameters(vehicle: Vehicle | None = None) -> dict[str, float]:
    """All parameters of the F1TENTH car, with those that `vehicle` changes."""
    return {key: float(str(np.float32(value))) for key, value in _native.vehicle_parameters(changed_parameters(vehicle))}


def _context_for(values: Any) -> LaunchContext:
    kind, gpu = values.__dlpack_device__() if hasattr(values, "__dlpack_device__") else (_arguments.DLPACK_CPU, 0)
    return getattr(values, "_context", None) or (LaunchContext(f"cuda:{gpu}") if kind == _arguments.DLPACK_CUDA else CPU)


def integrate(
    model: str,
    states: Any,
    inputs: Any,
    dt: float = 0.01,
    vehicle: Vehicle | None = None,
    *,
    friction: Any = None,
    normals: Any = None,
    device: Device | None = None,
) -> Array:
    """Returns the cars' float32 states one Runge-Kutta step of `dt` seconds on.

    `model` is "kinematic", "dynamic" or "saturating". `states` is [n, 7], of x, y, steering angle, speed, heading, yaw
    rate and slip, and for "kinematic" [n, 5]. `inputs` is [n, 2], of steering rate and acceleration. `vehicle` has the
    parameters that differ from `vehicle_parameters()`, and `friction` [n] scales a saturating car's grip. `normals`
    [n, 3] are those of the ground, which is otherwise level. A car whose state or input is not finite becomes NaN. The
    default device is that of `states`.
    """
    kind = _checks.choice("model", model, MODELS)
    context = _context_for(states) if device is None else context_of(device)
    given = _arguments.read("states", states, context, np.float32, ("n", STATE_SIZES[kind]))
    cars = given.shape[0]
    asked = _arguments.read("inputs", inputs, context, np.float32, (cars, 2))
    grip = _arguments.ABSENT if friction is None else _arguments.read("friction", friction, context, np.float32, (cars,))
    surfaces = _arguments.ABSENT
    if normals is not None:
        surfaces = _arguments.widened(_arguments.read("normals", normals, context, np.float32, (cars, 3)), context, 1, 0)
    whole = _arguments.widened(given, context, 0, max(STATE_SIZES) - STATE_SIZES[kind])
    dt = _checks.number("dt", dt)
    _native.integrate(context._native, kind, changed_parameters(vehicle), whole, asked, dt, grip, surfaces)
    used = whole.part(0, given.shape, whole.strides)
    return wrap(used if used.is_contiguous else used.copy_to(context._native), context)
