"""The options of a Course, with the defaults of the C++ library. Units are SI."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Lidar:
    """A fan of rays about the car's heading, from right to left. A ray that meets nothing nearer reads `range`."""

    rays: int = 1080
    field_of_view: float = 4.71238898
    range: float = 30.0


@dataclass(frozen=True)
class LookAhead:
    """Points of the centerline ahead. Each has x and y in the car's frame, the left and right width, and the curvature."""

    points: int = 10
    spacing: float = 0.1


@dataclass(frozen=True)
class Start:
    """Where cars begin: on a "grid" at the start line, or evenly round the lap from a "random" place.

    `gap` is from car to car on a grid, in road widths. `lateral` is the share of a side's width that a car stands off the
    centre, or at most. `heading` is the greatest heading error of a random start.
    """

    kind: str = "grid"
    gap: float = 0.75
    lateral: float = 0.4
    heading: float = 0.0


@dataclass(frozen=True)
class SpeedLimits:
    """The three accelerations and the top speed from which a speed profile is made."""

    lateral: float
    acceleration: float
    braking: float
    top_speed: float


@dataclass(frozen=True)
class RacingLine:
    """What a racing line is for: the least "time" or "curvature", for a car whose grip is an ellipse.

    `margin` is the distance from both borders. What is None goes by the road's width, or in a race by the vehicle.
    """

    objective: str = "time"
    margin: float | None = None
    lateral: float | None = None
    acceleration: float | None = None
    braking: float | None = None
    top_speed: float | None = None


@dataclass(frozen=True)
class Obstacles:
    """Discs that are drawn with each track. They leave a `passage`, and no car starts within `start_gap` of one."""

    count: int
    radius: float = 0.15
    passage: float = 0.62
    start_gap: float = 3.0


@dataclass(frozen=True)
class RaceRules:
    """For a course that moves its cars itself, by `substeps` steps of `dt` for each action.

    `model` is "kinematic", "dynamic" or "saturating". An env gets a `new_track` after an episode in which a car
    "finished", or "always", or "never". With `autoreset`, the step after an episode's end begins the next. The built-in
    driver steers the last `drivers` cars of each env, and uses the share `pace` of their grip and power.
    """

    model: str = "dynamic"
    substeps: int = 4
    dt: float = 0.01
    laps: int = 1
    max_steps: int = 4000
    new_track: str = "finished"
    autoreset: bool = True
    drivers: int = 0
    pace: float = 0.5
