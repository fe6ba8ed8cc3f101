"""Drivers learn. `./dev frameworks` runs these."""

import re
import subprocess
import sys

import gymnasium
import numpy as np
import pytest
from stable_baselines3 import PPO
from stable_baselines3.common.vec_env import VecMonitor, VecNormalize

from trackgen.sb3 import RaceVecEnv

from support import ROOT, make, run_python


def test_the_example_laps_unseen_tracks(tmp_path):
    command = [sys.executable, "-B", ROOT / "examples/python/train.py", "--picture", tmp_path / "laps.png"]
    printed = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    assert int(re.search(r"(\d+) of 1000 unseen", printed)[1]) >= 900
    assert (tmp_path / "laps.png").read_bytes().startswith(b"\x89PNG")


def test_stable_baselines_learns():
    env = VecNormalize(VecMonitor(RaceVecEnv(128, lidar_rays=16, start="random", max_episode_steps=300)))
    model = PPO("MlpPolicy", env, n_steps=32, batch_size=1024, n_epochs=4, learning_rate=2e-3, seed=0)

    def distance(steps):
        model.learn(steps, reset_num_timesteps=False)
        return np.mean([episode["r"] for episode in model.ep_info_buffer])

    before, after = distance(20_000), distance(300_000)
    assert after > 5 * before > 0


def test_the_adapter_tells_how_an_episode_ended():
    env = RaceVecEnv(2, max_episode_steps=1)
    env.reset()
    observations, _, dones, infos = env.step(np.float32([[0, 1], [np.nan, 0]]))
    assert dones.all() and [info["TimeLimit.truncated"] for info in infos] == [True, False] and infos[1]["crashed"]
    assert infos[0]["terminal_observation"][0] > 0 == observations[0, 0]


@pytest.mark.parametrize("is_vector", [False, True])
def test_the_video_recorder(tmp_path, is_vector):
    if is_vector:
        env = gymnasium.wrappers.vector.RecordVideo(make(2, render_mode="rgb_array"), tmp_path / "videos")
    else:
        env = gymnasium.wrappers.RecordVideo(
            gymnasium.make("trackgen/Race-v0", render_mode="rgb_array"), tmp_path / "videos"
        )
    env.reset(seed=0)
    for _ in range(10):
        env.step(env.action_space.sample())
    env.close()
    assert [path.stat().st_size > 2000 for path in tmp_path.glob("videos/*.mp4")] == [True]


@pytest.mark.parametrize("page", ["docs/python.md", "docs/gymnasium.md"])
def test_all_of_the_manuals_code_runs(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    run_python("".join(re.findall(r"```python\n(.*?)```", (ROOT / page).read_text(), re.DOTALL)), MPLBACKEND="agg")
