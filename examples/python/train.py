"""Trains a driver with PPO on generated F1TENTH tracks, and tests it on tracks that it has never seen.

docs/training.md walks through this file. It needs PyTorch and Matplotlib.
"""

from __future__ import annotations

import argparse
import time
from collections import deque
from typing import Any

import gymnasium
import numpy as np
import torch
from gymnasium.vector import AutoresetMode
from matplotlib.figure import Figure
from torch import Tensor, nn

import trackgen

TEST_TRACKS, TRAINING_TRACKS = range(1000), range(1000, 1_000_000)
ENVS, HORIZON, EPOCHS, MINIBATCH = 512, 32, 3, 2048
DISCOUNT, GAE_LAMBDA, CLIP, LEARNING_RATE = 0.99, 0.9, 0.2, 3e-3
FIRST_SPREAD, LAST_SPREAD = 0.4, 0.1
LAP_REWARD, CRASH_PENALTY = 50, 20
SLOWEST, FASTEST = 2, 11  # m/s
CAR_SCALES = torch.tensor([0.2, 3, 0.5, 5, 1, 2])


def features(observations: Any) -> Tensor:
    """The env's values are in SI units. These are all near 1, and tell near walls apart better than far ones."""
    seen = torch.from_dlpack(observations)
    car = seen[:, :6] * CAR_SCALES
    return torch.cat([car, torch.log(seen[:, 6:] + 0.2) - 1], dim=1)


def controls(actions: Tensor, seen: Tensor) -> Tensor:
    """The driver chooses a speed and not a throttle, so that it cannot learn to avoid crashes by standing still."""
    wanted = SLOWEST + (FASTEST - SLOWEST) * (actions[:, 1] + 1) / 2
    return torch.stack([actions[:, 0], (wanted - seen[:, 0] / CAR_SCALES[0]) / 3], dim=1)


def network(inputs: int, outputs: int) -> nn.Module:
    last = nn.Linear(64, outputs)
    last.weight.data *= 0.1
    last.bias.data *= 0
    return nn.Sequential(nn.Linear(inputs, 64), nn.Tanh(), nn.Linear(64, 64), nn.Tanh(), last)


class Driver(nn.Module):
    def __init__(self, inputs: int) -> None:
        super().__init__()
        self.actor, self.critic = nn.Sequential(network(inputs, 2), nn.Tanh()), network(inputs, 1)
        self.spread = FIRST_SPREAD  # of the actions that it tries

    def policy(self, seen: Tensor) -> torch.distributions.Normal:
        return torch.distributions.Normal(self.actor(seen), self.spread, validate_args=False)

    def value(self, seen: Tensor) -> Tensor:
        return CRASH_PENALTY * self.critic(seen)[..., 0]


@torch.no_grad()
def collect(env: Any, driver: Driver, seen: Tensor, distances: deque[float]) -> tuple[list[Tensor], Tensor]:
    """Drives all envs for HORIZON steps. Returns what `improve` learns from, and the last features."""
    steps = []
    for _ in range(HORIZON):
        policy = driver.policy(seen)
        actions = policy.sample()
        observations, gained, terminated, truncated, info = env.step(controls(actions, seen))
        ended, crashed = torch.tensor(terminated | truncated), torch.tensor(info["crashed"][:, 0])
        rewards = LAP_REWARD * torch.tensor(gained) - CRASH_PENALTY * crashed
        driven = torch.tensor(env.unwrapped.course.steps > 0)  # and not the reset that follows an end
        distances.extend(info["distance"][terminated | truncated, 0])
        steps.append((seen, actions, policy.log_prob(actions).sum(1), rewards, ended, crashed, driven))
        seen = features(observations)
    inputs, actions, log_chances, rewards, ended, crashed, driven = map(torch.stack, zip(*steps))

    # Only a crash ends what a car could earn.
    values = driver.value(torch.cat([inputs, seen[None]]))
    surprises = rewards + DISCOUNT * values[1:] * ~crashed - values[:-1]
    advantages = surprises.clone()
    for step in reversed(range(HORIZON - 1)):
        advantages[step] += DISCOUNT * GAE_LAMBDA * advantages[step + 1] * ~ended[step]
    return [column[driven] for column in (inputs, actions, log_chances, advantages, advantages + values[:-1])], seen


def improve(driver: Driver, optimizer: torch.optim.Optimizer, experience: list[Tensor]) -> None:
    size = len(experience[0])
    for _ in range(EPOCHS):
        for rows in torch.randperm(size).tensor_split(max(size // MINIBATCH, 1)):
            seen, actions, log_chances, advantages, returns = (column[rows] for column in experience)
            advantages = (advantages - advantages.mean()) / (advantages.std() + 1e-8)
            ratio = (driver.policy(seen).log_prob(actions).sum(1) - log_chances).exp()
            gain = torch.min(ratio * advantages, ratio.clamp(1 - CLIP, 1 + CLIP) * advantages).mean()
            error = ((driver.value(seen) - returns) / CRASH_PENALTY).square().mean()
            optimizer.zero_grad()
            (error - gain).backward()
            nn.utils.clip_grad_norm_(driver.parameters(), 1)
            optimizer.step()


def train(seed: int, steps: int) -> Driver:
    env = gymnasium.make_vec(
        "trackgen/Race-v0", num_envs=ENVS, track_range=TRAINING_TRACKS, start="random", regenerate="always", copy=False
    )
    seen = features(env.reset(seed=seed)[0])
    driver = Driver(seen.shape[1])
    optimizer = torch.optim.Adam(driver.parameters(), fused=True)
    distances: deque[float] = deque([0], maxlen=200)
    rounds, start = max(steps // (ENVS * HORIZON), 1), time.perf_counter()
    for done in range(1, rounds + 1):
        left = 1 - (done - 1) / rounds
        optimizer.param_groups[0]["lr"] = LEARNING_RATE * left
        driver.spread = LAST_SPREAD + (FIRST_SPREAD - LAST_SPREAD) * left
        experience, seen = collect(env, driver, seen, distances)
        improve(driver, optimizer, experience)
        if done % 10 == 0 or done == rounds:
            clock = f"{time.perf_counter() - start:5.1f} s {done * ENVS * HORIZON:10,} steps"
            print(f"{clock}   the last episodes went {np.mean(distances):4.0%} of a lap", flush=True)
    return driver


@torch.no_grad()
def test(driver: Driver, seed: int, picture: str) -> None:
    env: Any = gymnasium.make_vec(
        "trackgen/Race-v0", len(TEST_TRACKS), track_range=TEST_TRACKS, autoreset_mode=AutoresetMode.DISABLED, copy=False
    )
    observations, info = env.reset(seed=seed)
    figure = Figure((12, 7), layout="constrained")
    panels = figure.subplots(2, 3).ravel()
    states, racing = [], True
    while racing:
        seen = features(observations)
        observations, _, terminated, truncated, info = env.step(controls(driver.actor(seen), seen))
        states.append(info["state"][: len(panels), 0].copy())
        racing = not (terminated | truncated).all()
    finished, times = info["finished"][:, 0], info["last_lap_time"][:, 0]
    speed = env.unwrapped.tracks.length[finished].sum() / max(times[finished].sum(), 1)
    print(f"lapped {finished.sum()} of {len(finished)} unseen tracks, at {speed:.1f} m/s")

    for track, (panel, path) in enumerate(zip(panels, np.stack(states, axis=1))):
        trackgen.plot(env.unwrapped.tracks, track, panel).axis("off")
        dots = panel.scatter(
            path[:, 0], path[:, 1], c=path[:, 3], s=2, linewidths=0, cmap="turbo", vmin=SLOWEST, vmax=FASTEST
        )
        panel.set_title(f"{times[track]:.1f} s" if finished[track] else "did not finish")
    figure.colorbar(dots, ax=panels, label="speed in m/s", shrink=0.6)
    figure.savefig(picture)
    print(f"wrote {picture}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--steps", type=int, default=1_500_000, help="how many steps of a car to train on")
    parser.add_argument("--picture", default="laps.png")
    arguments = parser.parse_args()
    torch.manual_seed(arguments.seed)
    test(train(arguments.seed, arguments.steps), arguments.seed, arguments.picture)
