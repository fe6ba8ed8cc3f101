"""What the library reports, with an array for each of its fields."""

from dataclasses import dataclass, fields
from enum import IntEnum

from . import _native
from .arrays import Array


class Status(IntEnum):
    """Whether a track or a gate course is sound, or else why not. A `crossing` one is not valid, but can be driven."""

    not_generated = 0
    valid = 1
    over_capacity = 2
    too_short = 3
    too_long = 4
    tangled = 5
    too_thin = 6
    borders_fold = 7
    borders_touch = 8
    out_of_bounds = 9
    no_centerline = 10
    crossing = 11
    no_layout = 12
    low_bridge = 13
    rejected = 14
    gates_clash = 15
    path_blocked = 16

    def explain(self) -> str:
        """The cause in words, with the settings that bear on it."""
        return _native.explain(self.value)


class LineStatus(IntEnum):
    """Whether a track has a racing line, or else why not."""

    no_track = 0
    found = 1
    too_narrow = 2
    too_sparse = 3
    too_long = 4
    not_converged = 5
    too_steep = 6

    def explain(self) -> str:
        """The cause in words, with the settings that bear on it."""
        return _native.explain_line(self.value)


class Outcome(IntEnum):
    """How a car's race stands. All that follow `finished` are crashes."""

    racing = 0
    finished = 1
    off_road = 2
    hit_obstacle = 3
    hit_car = 4
    spun = 5
    bad_input = 6


class DriveOutcome(IntEnum):
    """How the built-in driver's run ended."""

    finished = 0
    crashed = 1
    timed_out = 2
    no_track = 3


class _Arrays:
    def __repr__(self) -> str:
        arrays = ((field.name, getattr(self, field.name)) for field in fields(self))  # type: ignore[arg-type]
        return f"{type(self).__name__}({', '.join(f'{name}: {a.dtype}{list(a.shape)}' for name, a in arrays)})"


@dataclass(frozen=True, repr=False, eq=False)
class Locations(_Arrays):
    """Each car's place on its road. `lateral` and `heading_error` are positive to the left.

    `segment` is -1 for a car without a place. `shortcut` is 1 if it has just left the road for another stretch.
    """

    arclength: Array
    lateral: Array
    heading_error: Array
    segment: Array
    shortcut: Array


@dataclass(frozen=True, repr=False, eq=False)
class Surfaces(_Arrays):
    """The road's `height` at some points, and its upward unit `normal` there. Both are NaN for a point without a place."""

    height: Array
    normal: Array


@dataclass(frozen=True, repr=False, eq=False)
class Terrain(_Arrays):
    """The ground around each road: `heights` [N, rows, columns], with `origin` and `texel` [N, 2].

    Element [e, j, i] lies at x = origin[e, 0] + (i + 0.5) * texel[e, 0], and at y likewise with j.
    """

    heights: Array
    origin: Array
    texel: Array


@dataclass(frozen=True, repr=False, eq=False)
class Contacts(_Arrays):
    """Each car's gap to a border, or minus the depth of an overlap, with the `nearest` point there and its `normal`."""

    clearance: Array
    nearest: Array
    normal: Array


@dataclass(frozen=True, repr=False, eq=False)
class ObstacleContacts(Contacts):
    """The same for the least clear obstacle or opponent, whose index is `obstacle`."""

    obstacle: Array


@dataclass(frozen=True, repr=False, eq=False)
class Progress(_Arrays):
    """Each car's last step, up to `flagged`, and then its race since the reset. `reward` and `distance` are in laps."""

    reward: Array
    new_checkpoints: Array
    new_laps: Array
    wrong_way: Array
    flagged: Array
    distance: Array
    checkpoints: Array
    laps: Array
    lap_time: Array
    last_lap_time: Array
    best_lap_time: Array


@dataclass(frozen=True, repr=False, eq=False)
class ShapeStatistics(_Arrays):
    """Eight measures of each track's shape that do not depend on its scale. They are NaN where it cannot be driven."""

    compactness: Array
    length_over_width: Array
    straight_share: Array
    dead_straight_share: Array
    longest_straight_share: Array
    corners: Array
    total_turning: Array
    tightest_radius_over_width: Array


@dataclass(frozen=True, repr=False, eq=False)
class DriveResults(_Arrays):
    """For each track, a DriveOutcome, the laps, the steps of 1/60 s, and the best lap's time and its par, or 0."""

    outcome: Array
    laps: Array
    steps: Array
    best_lap_time: Array
    par: Array


@dataclass(frozen=True, repr=False, eq=False)
class Lines(_Arrays):
    """The racing lines' `points` [N, stride, 2] and `speeds` [N, stride], and each one's flying lap and LineStatus.

    Point i lies on the track's cross-section i. A track without a line has NaN.
    """

    points: Array
    speeds: Array
    lap_time: Array
    status: Array


@dataclass(frozen=True, repr=False, eq=False)
class LineLocations(_Arrays):
    """Each car's offset from the racing line and its heading error, both positive to the left, and the line's speed."""

    offset: Array
    heading_error: Array
    speed: Array


@dataclass(frozen=True, repr=False, eq=False)
class GateProgress(_Arrays):
    """Each drone's last step, up to `gain`, and then its race since the reset.

    `gain` is by how much the way from centre to centre of the gates ahead has shrunk, and `distance` is to the next one.
    """

    new_gates: Array
    new_laps: Array
    wrong_way: Array
    wrong_gate: Array
    flagged: Array
    gain: Array
    next_gate: Array
    distance: Array
    gates: Array
    laps: Array
    lap_time: Array
    last_lap_time: Array
    best_lap_time: Array


@dataclass(frozen=True, repr=False, eq=False)
class GateContacts(_Arrays):
    """The first `gate` whose frame each drone met on its step, or -1, and at what `fraction` of the step."""

    gate: Array
    fraction: Array


@dataclass(frozen=True, repr=False, eq=False)
class PathLocations(_Arrays):
    """The nearest point of the path to each drone. `segment` is -1 for one without a place."""

    arclength: Array
    distance: Array
    segment: Array


@dataclass(frozen=True)
class ImportRemarks:
    """Why an imported track or course is not valid, if it is not, and what was changed and noticed on the way in."""

    fault: str
    repairs: list[str]
    notes: list[str]
