"""Tracks with cars on them."""

import os
from typing import Any

import numpy as np
import numpy.typing as npt

from . import _arguments, _checks, _curriculum, _native, _settings
from ._any_course import AnyCourse
from ._batch import moved
from ._course_options import course_options
from .arrays import Array, allocate, array, to_numpy, wrap, wrap_all
from .cars import Vehicle, vehicle_parameters
from .context import CPU, Device, context_of, unpickle
from .files import load
from .options import Lidar, LookAhead, Obstacles, RaceRules, RacingLine, SpeedLimits, Start
from .results import Contacts, LineLocations, Lines, Locations, ObstacleContacts, Outcome, Progress, Surfaces, Terrain
from .tracks import TrackBatch


class Course(AnyCourse):
    """N envs, each with a track and `cars` cars, and all that is derived from the two.

    `Course(num_envs=N, preset=, settings=)` makes its own tracks when you call `generate`. `Course(tracks)` has an env for
    each track of a batch or a file, and `Course(tracks, num_envs=N)` draws among them. Those two are ready at once.

    Either you write `poses` and call `step(dt)`, or with `race=RaceRules()` the course moves the cars: `step(actions)`.
    Every call updates the same arrays in place, so copy what you keep.

    Args:
        curriculum: (first, last) for each setting that an env has its own value of, such as "circuit.corners".
        car_size: the length and width of the box that collides. The default is a point, and in a race the vehicle's.
        checkpoints: for each lap.
        start: "grid", "random" or a Start.
        racing_line: keeps a line for each env. The built-in driver follows it, unless `follow_line` is False.
        line_look_ahead: points of that line. In a race, they and the `line_locations` are observed too.
        distance_field: a width and height in texels. Contacts with the borders then come from it, and are not exact.
        terrain: a width and height in texels, for the ground around each road.
        obstacles: their number for each env, or an Obstacles.
        opponents, lidar_sees_traffic: whether cars meet each other, and rays meet them. By default only in a race.
        vehicle: in a race, the parameters that differ from `vehicle_parameters()`.
        track_range: confines the course to these tracks of a seed or of `tracks`: a `range`, or (first, count).
        device: by default that of `tracks`, or else the CPU.

    Attributes:
        tracks: the present TrackBatch.
        curriculum: float32 [N] for each of those keys, which begins at `first`. Write it, and an env's next track follows.
        locations, surfaces, contacts, progress: arrays [N, cars] of each field.
        ranges: float32 [N, cars, rays].
        look_ahead: float32 [N, cars, points, 5].
        obstacles: float32 [N, obstacles, 3], of x, y and radius. Those that found no room are NaN.
        channels: float32 [N, cars] for each of the tracks' channels, abreast of each car.
    """

    _noun = "tracks"

    def __init__(
        self,
        tracks: TrackBatch | _checks.PathLike | None = None,
        *,
        num_envs: int | None = None,
        preset: str | None = None,
        settings: _settings.Settings | None = None,
        curriculum: _curriculum.Curriculum | None = None,
        cars: int = 1,
        car_size: tuple[float, float] | None = None,
        checkpoints: int = 1,
        start: str | Start = "grid",
        lidar: Lidar | None = None,
        look_ahead: LookAhead | None = None,
        speed_limits: SpeedLimits | None = None,
        racing_line: RacingLine | None = None,
        line_look_ahead: LookAhead | None = None,
        follow_line: bool | None = None,
        distance_field: tuple[int, int] | None = None,
        terrain: tuple[int, int] | None = None,
        obstacles: int | Obstacles = 0,
        opponents: bool | None = None,
        lidar_sees_traffic: bool | None = None,
        race: RaceRules | None = None,
        vehicle: Vehicle | None = None,
        track_range: range | tuple[int, int] | None = None,
        device: Device | None = None,
    ) -> None:
        self._options: dict[str, Any] = dict(
            cars=cars,
            car_size=car_size,
            checkpoints=checkpoints,
            start=start,
            lidar=lidar,
            look_ahead=look_ahead,
            speed_limits=speed_limits,
            racing_line=racing_line,
            line_look_ahead=line_look_ahead,
            follow_line=follow_line,
            distance_field=distance_field,
            terrain=terrain,
            obstacles=obstacles,
            opponents=opponents,
            lidar_sees_traffic=lidar_sees_traffic,
            race=race,
            vehicle=vehicle if vehicle is None else vehicle_parameters(vehicle),
            track_range=track_range,
        )
        options = course_options(**self._options)
        self._context = context_of(getattr(tracks, "_context", CPU) if device is None else device)
        self._has_batch = tracks is not None
        if tracks is None:
            table = _curriculum.apply(_settings.for_generation(preset, settings), curriculum)
            size = _checks.integer("num_envs", num_envs, 1)
            self._source: dict[str, Any] = {"num_envs": size, "settings": table.in_use()}
            self._source["curriculum"] = _curriculum.checked(curriculum)
            inputs, self.curriculum = _curriculum.arrays_for(curriculum, size, self._context)
            self._native = _native.Course.generating(self._context._native, table, inputs, size, options)
        elif preset is not None or settings is not None or curriculum:
            raise ValueError("tracks is given with a preset, settings or a curriculum, expected one or the other")
        else:
            self.curriculum = _curriculum.WritableArrays()
            self._take(tracks, num_envs, options)
        self._share_arrays()

    def _take(self, tracks: Any, num_envs: int | None, options: _native.CourseOptions) -> None:
        if not isinstance(tracks, TrackBatch):
            tracks = load(os.fsdecode(_checks.input_path("tracks", tracks)))
        if len(tracks) == 0:
            raise ValueError("tracks is empty, expected a track or more")
        tracks = moved(tracks, self._context)
        self._source = {"tracks": tracks, "num_envs": num_envs}
        if num_envs is None and self._options["track_range"] is not None:
            raise ValueError("track_range is given, expected num_envs with it, to draw among those tracks")
        if num_envs is None:
            self._why_fixed = "give it num_envs, to draw among them"
            self._native = _native.Course.on_tracks(tracks._native, options)
        else:
            self._native = _native.Course.on_pool(tracks._native, _checks.integer("num_envs", num_envs, 1), options)
            self._native.begin_run(_arguments.ABSENT, 0, 0)

    def _share_arrays(self) -> None:
        self._arrays = wrap_all(self._native.arrays(), self._context)
        self.num_envs = self.poses.shape[0]
        self.cars: int = self.poses.shape[1]
        self.tracks = TrackBatch(self._native.tracks(), self._context, changes=True)
        self.locations = Locations(**self._group("locations"))
        self.surfaces = Surfaces(**self._group("surfaces"))
        self.contacts = Contacts(**self._group("contacts"))
        self.progress = Progress(**self._group("progress"))
        self.channels = self._group("channels")
        self.ranges = self._or_empty("ranges", self.cars, 0)
        self.look_ahead = self._or_empty("look_ahead", self.cars, 0, 5)
        self.obstacles = self._or_empty("obstacles", 0, 3)

    def _or_empty(self, name: str, *shape: int) -> Array:
        if name in self._arrays:
            return self._arrays[name]
        return wrap(allocate((self.num_envs, *shape), np.float32, self._context), self._context)

    def _optional(self, name: str, needs: str) -> Any:
        found = self._arrays[name] if name in self._arrays else self._group(name)
        if isinstance(found, dict) and not found:
            raise AttributeError(f"a course has {name} only with {needs}")
        return found

    @property
    def poses(self) -> Array:
        """Each car's x, y and heading: float32 [N, cars, 3]. You may write them, but a race sets them from `states`."""
        return self._arrays["poses"]

    @poses.setter
    def poses(self, values: Any) -> None:
        self.poses[...] = wrap(self._per_mover("poses", values, 3).copy_to(self._context._native), self._context)

    @property
    def altitudes(self) -> Array:
        """Each car's z, which chooses the level of a bridge: float32 [N, cars]. You may write them. NaN says nothing."""
        return self._arrays["altitudes"]

    @altitudes.setter
    def altitudes(self, values: Any) -> None:
        memory = _arguments.read("altitudes", values, self._context, np.float32, (self.num_envs, self.cars))
        self.altitudes[...] = wrap(memory.copy_to(self._context._native), self._context)

    @property
    def terrain(self) -> Terrain:
        """The ground around the present tracks."""
        return Terrain(**self._optional("terrain", "terrain"))

    def surface(self, points: Any) -> Surfaces:
        """The road at some points [N, cars, k, 2] near each car, such as its wheels, and on that car's level."""
        self._require_batch()
        memory = _arguments.read("points", points, self._context, np.float32, (self.num_envs, self.cars, "k", 2))
        return Surfaces(**wrap_all(self._native.surface(memory, memory.shape[:-1]), self._context))

    @property
    def obstacle_contacts(self) -> ObstacleContacts:
        """With the obstacles."""
        return ObstacleContacts(**self._optional("obstacle_contacts", "obstacles"))

    @property
    def car_contacts(self) -> ObstacleContacts:
        """With the opponents."""
        return ObstacleContacts(**self._optional("car_contacts", "opponents"))

    @property
    def places(self) -> Array:
        """Each car's place, with 1 for the leader: int32 [N, cars]."""
        return self._optional("places", "opponents or a race")

    @property
    def speeds(self) -> Array:
        """The speed profile at each point of the tracks: float32 [N, stride]."""
        return self._optional("speeds", "speed_limits")

    @property
    def ideal_lap_times(self) -> Array:
        """At those speeds: float32 [N]."""
        return self._optional("ideal_lap_times", "speed_limits")

    @property
    def lines(self) -> Lines:
        """The racing lines of the present tracks."""
        return Lines(**self._optional("lines", "racing_line"))

    @property
    def line_locations(self) -> LineLocations:
        """Arrays [N, cars] of each field."""
        return LineLocations(**self._optional("line_locations", "racing_line"))

    @property
    def line_look_ahead(self) -> Array:
        """Each point's x and y in the car's frame, and the line's speed there: float32 [N, cars, points, 3]."""
        return self._optional("line_look_ahead", "line_look_ahead")

    @property
    def states(self) -> Array:
        """In a race, the states that `integrate` describes: float32 [N, cars, 7], which you may write."""
        return self._optional("states", "race")

    @states.setter
    def states(self, values: Any) -> None:
        self.states[...] = wrap(self._per_mover("states", values, 7).copy_to(self._context._native), self._context)

    @property
    def vehicles(self) -> dict[str, Array]:
        """In a race, float32 [N] for each of the vehicle's parameters. You may write them, to randomise the cars."""
        return _curriculum.WritableArrays(self._optional("vehicles", "race"))

    @property
    def outcomes(self) -> Array:
        """In a race, each car's Outcome: int32 [N, cars]."""
        return self._optional("outcomes", "race")

    @property
    def observations(self) -> Array:
        """In a race, speed, steering, yaw rate, slip, lateral offset, heading error, the ranges and the look-ahead."""
        return self._optional("observations", "race")

    @property
    def rewards(self) -> Array:
        """In a race, the cars' mean share of a lap gained: float32 [N]."""
        return self._optional("rewards", "race")

    @property
    def terminated(self) -> Array:
        """In a race, whether all cars have finished or crashed: bool [N]."""
        return self._optional("terminated", "race")

    @property
    def truncated(self) -> Array:
        """In a race, whether the episode has reached `max_steps` instead: bool [N]."""
        return self._optional("truncated", "race")

    @property
    def steps(self) -> Array:
        """In a race, the episode's steps so far: int32 [N]."""
        return self._optional("steps", "race")

    def reset(self, mask: Any = None, poses: Any = None) -> None:
        """Begins the next episode on the same track, for all, or for the envs [N] or the cars [N, cars] of the mask.

        The cars go to a start, or to `poses` [N, cars, 3].
        """
        self._require_batch()
        selected = _arguments.mask("mask", mask, self._context, (self.num_envs,), (self.num_envs, self.cars))
        self._native.reset(selected, _arguments.ABSENT if poses is None else self._per_mover("poses", poses, 3))

    def step(self, dt: Any = None, *, actions: Any = None) -> None:
        """Brings all arrays up to date with `poses`, which have moved in a straight line for `dt` seconds.

        A race takes actions [N, cars, 2] instead: steering and throttle, each from -1 to 1. It needs none if the built-in
        driver steers all cars.
        """
        self._require_batch()
        if self._options["race"] is not None:
            actions = dt if actions is None else actions
            self._native.race(_arguments.ABSENT if actions is None else self._per_mover("actions", actions, 2))
        elif actions is not None:
            raise ValueError("actions is given, expected dt, since the course is not a race")
        else:
            self._native.step(_checks.number("dt", dt))

    def restart(self) -> None:
        """In a race, begins the next episode at once in each env that has ended."""
        self._native.restart()

    def save(self) -> bytes:
        """The state of all envs, as a record of equal length for each. Only the same release can restore it."""
        return self._native.save()

    def restore(self, records: bytes) -> None:
        """Takes a record for each env, from any courses with the same options and source of tracks."""
        self._native.restore(_checks.instance("records", records, bytes))
        self._has_batch = True

    def render(self, env: int = 0, size: int = 480) -> npt.NDArray[np.uint8]:
        """A picture [size, size, 3] that follows an env's first car, with a map of its track."""
        env, size = _checks.integer("env", env, 0, self.num_envs - 1), _checks.integer("size", size, 16, 8192)
        boxes = np.empty((self.cars, 5), np.float32)
        boxes[:, :3] = to_numpy(self.poses[env])
        if self._options["race"] is None:
            boxes[:, 3:] = self._options["car_size"] if self._options["car_size"] is not None else 0
            crashed = to_numpy(self.contacts.clearance[env]) < 0
        else:
            boxes[:, 3:] = [to_numpy(self.vehicles[key][env]) for key in ("length", "width")]
            crashed = to_numpy(self.outcomes[env]) > Outcome.finished
        parts = (self.tracks.left[env], self.tracks.right[env], boxes, crashed, self.obstacles[env])
        left, right, cars, flags, discs = (_arguments.anywhere("the scene", to_numpy(part), CPU) for part in parts)
        return np.frombuffer(_native.draw_scene(left, right, cars, flags, discs, size), np.uint8).reshape(size, size, 3)

    def __reduce__(self) -> tuple[Any, ...]:
        arguments = {**self._source, **self._options, "device": self._context}
        levels = {key: np.array(to_numpy(values)) for key, values in self.curriculum.items()}
        return unpickle, (_restored, arguments, levels, self.save() if self._has_batch else None)

    def __repr__(self) -> str:
        usual = {"checkpoints": 1, "start": "grid", "obstacles": 0}
        given = (
            f"{key}={value!r}"
            for key, value in self._options.items()
            if value is not None and key != "vehicle" and (key not in usual or value != usual[key])
        )
        return f"Course(num_envs={self.num_envs}, {', '.join(given)}, device={self.device!r})"


def _restored(arguments: dict[str, Any], levels: dict[str, Any], records: bytes | None) -> Course:
    course = Course(**arguments)
    for key, values in levels.items():
        course.curriculum[key] = array(values, course._context)
    if records is not None:
        course.restore(records)
    return course
