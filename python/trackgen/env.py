"""The Gymnasium environment trackgen/Race-v0."""

import functools
import os
import warnings
from typing import Any

import gymnasium
import numpy as np
import numpy.typing as npt
from gymnasium.spaces import Box
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space

from . import _arguments, _checks, _curriculum, _settings
from ._course_options import NEW_TRACK, course_options
from .arrays import Array, array, in_range, to_numpy
from .cars import MODELS, STATE_SIZES, Vehicle
from .context import CPU, Device, context_of
from .course import Course
from .options import Lidar, LookAhead, Obstacles, RaceRules, RacingLine, Start
from .results import Outcome, Status
from .tracks import TrackBatch

Info = dict[str, Any]
_SHARED_KEYS = ("reward", "distance", "laps", "last_lap_time", "state", "track_seed")
_MASK_KEYS = [f"_{key}" for key in (*_SHARED_KEYS, "crashed", "finished")]
_CRASHES = (Outcome.off_road.value, Outcome.bad_input.value)
_FINISH = (Outcome.finished.value, Outcome.finished.value)


class RaceVectorEnv(VectorEnv[Array, Array, Array]):
    """Cars that race on generated tracks. One launch steps all envs.

    An action is steering and throttle, each from -1 to 1. An observation is speed, steering angle, yaw rate, slip,
    lateral offset and heading error, then the lidar's ranges, and then the look-ahead. The reward is the share of a lap
    gained. With several cars, actions and observations have an axis for them.

    Args:
        preset, settings: as for `generate`.
        curriculum: as for a Course. Write the attribute of that name between steps.
        tracks: a batch or a track file to draw from instead.
        track_range: confines the env to these tracks of a seed or of `tracks`: a `range`, or (first, count).
        lidar_rays: over 270 degrees from right to left, and 30 m long.
        look_ahead: the number of points, which are 2 m apart.
        model: "kinematic", "dynamic" or "saturating".
        vehicle: the parameters that differ from `vehicle_parameters()`.
        substeps: of 0.01 s in each step.
        drivers: the built-in driver steers this many of the cars, from the last one back.
        racing_line: gives each env a line, which the built-in driver follows.
        line_look_ahead: the number of that line's points, 2 m apart, which end the observation. Before them come the
            car's offset from the line, its heading error and the line's speed. Each has x, y and speed.
        start: "grid" or "random".
        regenerate: an env gets a new track after an episode in which a car "finished", or "always", or "never".
        copy: if False, the next step overwrites the observations, the rewards and the info's arrays.
    """

    metadata: dict[str, Any] = {"render_modes": ["rgb_array"], "render_fps": 25, "autoreset_mode": AutoresetMode.NEXT_STEP}

    def __init__(
        self,
        num_envs: int = 1,
        preset: str | None = "f1tenth",
        settings: _settings.Settings | None = None,
        tracks: TrackBatch | _checks.PathLike | None = None,
        cars: int = 1,
        lidar_rays: int = 64,
        look_ahead: int = 0,
        obstacles: int | Obstacles = 0,
        model: str = "dynamic",
        vehicle: Vehicle | None = None,
        substeps: int = 4,
        laps: int = 1,
        max_episode_steps: int | None = RaceRules.max_steps,
        start: str | Start = "grid",
        regenerate: str = "finished",
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
        copy: bool = True,
        device: Device = "cpu",
        *,
        curriculum: _curriculum.Curriculum | None = None,
        track_range: range | tuple[int, int] | None = None,
        drivers: int = 0,
        racing_line: RacingLine | None = None,
        line_look_ahead: int = 0,
        render_mode: str | None = None,
    ) -> None:
        self.num_envs = _checks.integer("num_envs", num_envs, 1)
        self.copy = _checks.flag("copy", copy)
        if autoreset_mode not in [form for mode in AutoresetMode for form in (mode, mode.value)]:
            raise ValueError(f"autoreset_mode is {autoreset_mode!r}, expected an AutoresetMode")
        self.autoreset_mode = AutoresetMode(autoreset_mode)
        if render_mode not in (None, "rgb_array"):
            raise ValueError(f'render_mode is {render_mode!r}, expected "rgb_array" or None')
        self.render_mode = render_mode
        rays, points = _checks.integer("lidar_rays", lidar_rays, 0), _checks.integer("look_ahead", look_ahead, 0)
        line_points = _checks.integer("line_look_ahead", line_look_ahead, 0)
        self._rules = RaceRules(
            model=MODELS[_checks.choice("model", model, MODELS)],
            substeps=_checks.integer("substeps", substeps, 1),
            laps=_checks.integer("laps", laps, 1),
            max_steps=_checks.INT32_MAX
            if max_episode_steps is None
            else _checks.integer("max_episode_steps", max_episode_steps, 1),
            new_track=NEW_TRACK[_checks.choice("regenerate", regenerate, NEW_TRACK)],
            autoreset=self.autoreset_mode is AutoresetMode.NEXT_STEP,
            drivers=_checks.integer("drivers", drivers, 0),
        )
        options: dict[str, Any] = dict(
            cars=_checks.integer("cars", cars, 1),
            lidar=Lidar(rays) if rays else None,
            look_ahead=LookAhead(points, spacing=2.0) if points else None,
            racing_line=RacingLine() if racing_line is None and line_points else racing_line,
            line_look_ahead=LookAhead(line_points, spacing=2.0) if line_points else None,
            obstacles=obstacles,
            start=start,
            race=self._rules,
            vehicle=vehicle,
            track_range=track_range,
        )
        course_options(**options).check(self.num_envs)
        self._context = context_of(device)
        self._arguments = dict(options, num_envs=self.num_envs, device=self._context)
        if tracks is None:
            self._arguments["settings"] = _curriculum.apply(_settings.for_generation(preset, settings), curriculum).in_use()
            self._arguments["curriculum"] = _curriculum.checked(curriculum)
        elif settings is not None or preset not in (None, "f1tenth") or curriculum:
            raise ValueError("tracks is given with a preset, settings or a curriculum, expected one or the other")
        elif self.num_envs == 1 and not isinstance(tracks, TrackBatch):
            self._arguments["tracks"] = os.path.abspath(_checks.input_path("tracks", tracks))
        else:
            self.course = Course(tracks, **self._arguments)
        self._has_begun = False
        self.own_cars = cars - drivers or cars  # those that count, for the reward and the episode's end

        fps = 1 / (self._rules.substeps * self._rules.dt)
        self.metadata = {**self.metadata, "render_fps": max(round(fps), 1), "autoreset_mode": self.autoreset_mode}
        each_car = (cars,) if cars > 1 else ()
        self.single_action_space = Box(-1, 1, (*each_car, 2), np.float32)
        observed = 6 + rays + 5 * points + (3 + 3 * line_points if line_points else 0)
        self.single_observation_space = Box(-np.inf, np.inf, (*each_car, observed), np.float32)
        self._action_shape = (self.num_envs, *each_car, 2)
        self.action_space = batch_space(self.single_action_space, self.num_envs)
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)

    # Gymnasium's AsyncVectorEnv makes an env and then forks, which must come before Kokkos starts its threads.
    @functools.cached_property
    def course(self) -> Course:
        """The Course beneath, which has the poses, the causes of crashes, and each env's vehicle."""
        return Course(**self._arguments)

    @property
    def curriculum(self) -> dict[str, Array]:
        """float32 [N] for each key of the argument. An env's next track is made with what you write here."""
        return self.course.curriculum

    @property
    def tracks(self) -> TrackBatch:
        """The present tracks."""
        return self.course.tracks

    @property
    def obstacles(self) -> Array:
        """Their x, y and radius: float32 [N, obstacles, 3]."""
        return self.course.obstacles

    @functools.cached_property
    def _views(self) -> dict[str, Array]:
        course, progress = self.course, self.course.progress
        views = {
            "observations": course.observations if course.cars > 1 else course.observations[:, 0],
            "rewards": course.rewards,
            "terminated": course.terminated,
            "truncated": course.truncated,
            "outcomes": course.outcomes,
            "all": array(np.ones(self.num_envs, bool), self._context),
            "reward": progress.reward,
            "distance": progress.distance,
            "laps": progress.laps,
            "last_lap_time": progress.last_lap_time,
            "state": course.states[..., : STATE_SIZES[MODELS.index(self._rules.model)]],
            "track_seed": course.tracks.seed,
        }
        if self._context.is_cpu:
            views["all"].flags.writeable = False
            # Plain arrays are quicker to compute on, but JAX and Warp refuse them if they are read-only.
            views |= {key: np.asarray(views[key]) for key in views if self.copy or key not in (*_SHARED_KEYS, "all")}
        return views

    def _take(self, key: str, copy: bool) -> Array:
        return self._views[key].copy() if copy else self._views[key]

    def _info(self, copy: bool, mask: Array = None) -> Info:
        views = self._views
        info = {key: views[key].copy() if copy else views[key] for key in _SHARED_KEYS}
        info["crashed"], info["finished"] = in_range(views["outcomes"], *_CRASHES), in_range(views["outcomes"], *_FINISH)
        info.update(dict.fromkeys(_MASK_KEYS, self._take("all", copy) if mask is None else mask))
        return info

    def _observe(self) -> tuple[Array, Info]:
        return self._take("observations", self.copy), self._info(self.copy)

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[Array, Info]:
        """With a seed, gives env e track e of `generate(N, seed, preset, settings)`. Without, goes on as after a finish.

        The option "reset_mask" [N] starts only those envs anew, and those that have ended as an autoreset would.
        """
        seed = None if seed is None else _checks.integer("seed", seed, 0, _checks.UINT32_MAX)
        mask = (options or {}).get("reset_mask")
        if mask is not None:
            self._require_reset()
            mask = _arguments.mask("reset_mask", mask, self._context, (self.num_envs,)).copy_to(CPU._native).numpy() > 0
        super().reset(seed=seed)
        if seed is not None or not self._has_begun:
            self.course.regenerate(mask, int(self.np_random.integers(2**32)) if seed is None else seed)
            if mask is None and (to_numpy(self.course.contacts.clearance) < 0).all():
                warnings.warn('no car fits on its road: the default vehicle suits the preset "f1tenth"', stacklevel=2)
        else:
            self._go_on(mask)
        self._has_begun = True
        return self._observe()

    def _go_on(self, mask: npt.NDArray[np.bool_] | None) -> None:
        course = self.course
        keeps = np.full(self.num_envs, self._rules.new_track == "never")
        if mask is None:
            mask = np.ones(self.num_envs, bool)
        elif self._rules.new_track == "finished":
            own_cars = to_numpy(course.outcomes)[:, : self.own_cars]
            keeps = (to_numpy(course.terminated) | to_numpy(course.truncated)) & ~(own_cars == Outcome.finished).any(axis=1)
        keeps &= np.isin(to_numpy(course.tracks.status), (Status.valid, Status.crossing))
        course.reset(mask & keeps)
        course.regenerate(mask & ~keeps)

    def _require_reset(self) -> None:
        if not self._has_begun:
            raise gymnasium.error.ResetNeeded("call reset() first")

    def step(self, actions: Array) -> tuple[Array, Array, Array, Array, Info]:
        """Returns the observations, the rewards, `terminated`, `truncated` and the info."""
        self._require_reset()
        self.course._native.race(_arguments.read("actions", actions, self._context, np.float32, self._action_shape))
        same_step = self.autoreset_mode is AutoresetMode.SAME_STEP
        rewards = self._take("rewards", self.copy or same_step)
        # A wrapper that changed the course's own flags would change its episodes.
        copy_flags = self.copy or same_step or self._context.is_cpu
        terminated, truncated = self._take("terminated", copy_flags), self._take("truncated", copy_flags)
        final = self._restart(terminated, truncated) if same_step else {}
        observations, info = self._observe()
        info.update(final)
        return observations, rewards, terminated, truncated, info

    def _restart(self, terminated: Array, truncated: Array) -> Info:
        ended = to_numpy(terminated) | to_numpy(truncated)
        if not ended.any():
            return {}
        if self._context.is_cpu:
            last, mask = np.full(self.num_envs, None, object), ended
            for env in np.flatnonzero(ended):
                last[env] = self._views["observations"][env].copy()
        else:
            last, mask = self._take("observations", True), array(ended, self._context)
        final = {"final_obs": last, "_final_obs": mask, "final_info": self._info(True, mask), "_final_info": mask}
        self.course.restart()
        return final

    def render(self) -> Any:
        """With the render mode "rgb_array", a frame for each env. `course.render(env)` draws just one."""
        if self.render_mode is None:
            gymnasium.logger.warn('render() needs an env that was made with render_mode="rgb_array"')
            return None
        self._require_reset()
        return tuple(self.course.render(env) for env in range(self.num_envs))

    def save(self) -> bytes:
        """The state of all envs, also in mid-episode. Pickling and `copy.deepcopy` keep it too."""
        self._require_reset()
        return self.course.save()

    def restore(self, records: bytes) -> tuple[Array, Info]:
        """Goes back to what an env with the same arguments saved, and returns its observations and info."""
        self.course.restore(records)
        self._has_begun = True
        return self._observe()

    def __getstate__(self) -> dict[str, Any]:
        return {key: value for key, value in vars(self).items() if key != "_views"}


class RaceEnv(gymnasium.Env[Array, Array]):
    """One env of RaceVectorEnv, with the same arguments. Its arrays are NumPy's own copies."""

    metadata = {"render_modes": ["rgb_array"], "render_fps": 25}

    def __init__(self, render_mode: str | None = None, max_episode_steps: int | None = None, **options: Any) -> None:
        options.update(render_mode=render_mode, max_episode_steps=max_episode_steps, copy=False)
        options.update(autoreset_mode=AutoresetMode.DISABLED)
        self._envs = RaceVectorEnv(1, **options)
        self.render_mode = render_mode
        self.metadata = {**self.metadata, "render_fps": self._envs.metadata["render_fps"]}
        self.action_space = self._envs.single_action_space
        self.observation_space = self._envs.single_observation_space

    @property
    def course(self) -> Course:
        """The Course beneath, of one env."""
        return self._envs.course

    @property
    def curriculum(self) -> dict[str, Array]:
        """float32 [1] for each key of the argument."""
        return self._envs.curriculum

    @property
    def tracks(self) -> TrackBatch:
        """A batch of the present track."""
        return self._envs.tracks

    @property
    def obstacles(self) -> Array:
        """Their x, y and radius: float32 [1, obstacles, 3]."""
        return self._envs.obstacles

    @staticmethod
    def _first(observations: Array, info: Info) -> tuple[Array, Info]:
        own = {key: to_numpy(values)[0].copy() for key, values in info.items() if not key.startswith("_")}
        return to_numpy(observations)[0].copy(), own

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[Array, Info]:
        """With a seed, takes that seed's first track. Without, goes on to the next, unless `regenerate` is "never"."""
        result = self._first(*self._envs.reset(seed=seed))
        super().reset(seed=None if seed is None else int(seed))
        return result

    def step(self, action: Array) -> tuple[Array, float, bool, bool, Info]:
        """Returns the observation, the reward, `terminated`, `truncated` and the info."""
        values = _arguments.read("action", action, CPU, np.float32, self.action_space.shape or ()).numpy()
        observations, rewards, terminated, truncated, infos = self._envs.step(values[None])
        observation, info = self._first(observations, infos)
        return observation, float(to_numpy(rewards)[0]), bool(terminated[0]), bool(truncated[0]), info

    def render(self) -> Any:
        """With the render mode "rgb_array", a frame [480, 480, 3]."""
        frames = self._envs.render()
        return frames and frames[0]

    def save(self) -> bytes:
        """The state, also in mid-episode."""
        return self._envs.save()

    def restore(self, records: bytes) -> tuple[Array, Info]:
        """Goes back to a saved state, and returns its observation and info."""
        return self._first(*self._envs.restore(records))
