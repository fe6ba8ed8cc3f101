"""The racing environment for Stable-Baselines3, which has its own kind of vector env."""

from typing import Any

import numpy as np
import numpy.typing as npt
from gymnasium.vector import AutoresetMode
from stable_baselines3.common.vec_env.base_vec_env import VecEnv, VecEnvIndices, VecEnvStepReturn

from .arrays import to_numpy
from .env import RaceVectorEnv


class RaceVecEnv(VecEnv):
    """A RaceVectorEnv with these arguments, which is then `env`: `PPO("MlpPolicy", RaceVecEnv(64))`.

    Only an episode's last step has an info. It holds the env's own keys, and `is_success` if one of your cars has finished.
    """

    def __init__(self, num_envs: int = 1, **options: Any) -> None:
        self.env = RaceVectorEnv(num_envs, autoreset_mode=AutoresetMode.SAME_STEP, copy=True, **options)
        super().__init__(num_envs, self.env.single_observation_space, self.env.single_action_space)
        self.metadata["render_fps"] = self.env.metadata["render_fps"]

    def reset(self) -> npt.NDArray[Any]:
        observations, _ = self.env.reset(seed=self._seeds[0])
        self._reset_seeds()
        self._reset_options()
        return to_numpy(observations)

    def step_async(self, actions: npt.NDArray[Any]) -> None:
        self._actions = actions

    def step_wait(self) -> VecEnvStepReturn:
        *arrays, info = self.env.step(self._actions)
        observations, rewards, terminated, truncated = map(to_numpy, arrays)
        dones = terminated | truncated
        infos: list[dict[str, Any]] = [{} for _ in range(self.num_envs)]
        if dones.any():
            last = to_numpy(info["final_obs"])
            final = {key: to_numpy(values) for key, values in info["final_info"].items() if not key.startswith("_")}
            for env in np.flatnonzero(dones):
                infos[env] = {key: values[env] for key, values in final.items()} | {
                    "terminal_observation": last[env],
                    "TimeLimit.truncated": bool(truncated[env]),
                    "is_success": bool(final["finished"][env, : self.env.own_cars].any()),
                }
        return observations, rewards, dones, infos

    def get_images(self) -> list[npt.NDArray[np.uint8] | None]:
        return list(self.env.render() or [None] * self.num_envs)

    def close(self) -> None:
        self.env.close()

    def _for_each(self, value: Any, indices: VecEnvIndices) -> list[Any]:
        return [value for _ in self._get_indices(indices)]

    def _require_all(self, indices: VecEnvIndices) -> None:
        if set(self._get_indices(indices)) != set(range(self.num_envs)):
            raise ValueError(f"indices is {indices}, expected all envs, since they are one object")

    def get_attr(self, attr_name: str, indices: VecEnvIndices = None) -> list[Any]:
        return self._for_each(getattr(self.env, attr_name), indices)

    def set_attr(self, attr_name: str, value: Any, indices: VecEnvIndices = None) -> None:
        self._require_all(indices)
        setattr(self.env, attr_name, value)

    def env_method(self, method_name: str, *args: Any, indices: VecEnvIndices = None, **kwargs: Any) -> list[Any]:
        self._require_all(indices)
        return self._for_each(getattr(self.env, method_name)(*args, **kwargs), indices)

    def env_is_wrapped(self, wrapper_class: type, indices: VecEnvIndices = None) -> list[bool]:
        return self._for_each(False, indices)
