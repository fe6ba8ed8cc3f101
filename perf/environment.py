"""Car steps a second through Gymnasium, with random actions and all the resets that they bring.

./dev python perf/environment.py
./dev python --backend cuda perf/environment.py --device cuda --envs 1024 65536
"""

from __future__ import annotations

import argparse
import math
import time
from typing import Any, Callable

import gymnasium

import trackgen

CASES: dict[str, dict[str, Any]] = {
    "no lidar": {"lidar_rays": 0},
    "64 rays": {},
    "1080 rays": {"lidar_rays": 1080},
    "2 cars, 8 obstacles, 64 rays": {"cars": 2, "obstacles": 8},
    "64 rays, `copy=True`": {"copy": True},
}


def timer(envs: int, device: str, options: dict[str, Any], steps: int = 100) -> Callable[[], float]:
    """Returns a function that times more steps, in seconds for each car's."""
    env = gymnasium.make_vec("trackgen/Race-v0", num_envs=envs, device=device, **{"copy": False, **options})
    env.reset(seed=0)
    env.action_space.seed(0)
    # Mostly forwards, so that the cars get somewhere.
    samples = (env.action_space.sample() * [0.3, 0.5] + [0, 0.3] for _ in range(steps))
    actions = [trackgen.array(sample.astype("float32"), device) for sample in samples]
    context = trackgen.LaunchContext(device)

    def run() -> float:
        start = time.perf_counter()
        for action in actions:
            env.step(action)
        context.synchronize()
        return (time.perf_counter() - start) / (steps * envs * options.get("cars", 1))

    run()
    return run


def main(envs: list[int], device: str, threads: int, repetitions: int) -> None:
    trackgen.set_num_threads(threads)
    timers = {(name, size): timer(size, device, options) for name, options in CASES.items() for size in envs}
    best = dict.fromkeys(timers, math.inf)
    for _ in range(repetitions):
        for key, run in timers.items():
            best[key] = min(best[key], run())
    print(f"| Car steps a second | {' | '.join(f'{size} envs' for size in envs)} |\n|---|{'---|' * len(envs)}")
    for name in CASES:
        rates = (float(f"{1 / best[name, size]:.3g}") for size in envs)
        print(f"| {name} | {' | '.join(f'{rate:,.0f}' for rate in rates)} |")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--envs", type=int, nargs="+", default=[1024])
    parser.add_argument("--device", default="cpu")
    parser.add_argument("--threads", type=int, default=1)
    parser.add_argument("--repetitions", type=int, default=7)
    main(**vars(parser.parse_args()))
