"""A live curriculum. Each car learns how fast it may take a corner, and each finished lap makes its next track harder."""

import gymnasium
import numpy as np

import trackgen

ENVS, POINTS = 32, 4
STAGES = {"circuit.corners": (10, 20), "half_width": (1.5, 0.75)}  # from easy to hard


def main() -> None:
    env = gymnasium.make_vec("trackgen/Race-v0", num_envs=ENVS, curriculum=STAGES, lidar_rays=0, look_ahead=POINTS)
    assert isinstance(env, trackgen.RaceVectorEnv)
    seen, info = env.reset(seed=42)
    daring = np.full(ENVS, 40.0)  # the sideways acceleration that a car aims for, in m/s²
    level = np.zeros(ENVS)
    for step in range(16001):
        ahead = seen[:, 6:].reshape(ENVS, POINTS, 5)  # x, y, two widths and curvature
        speed = np.sqrt(daring / np.abs(ahead[:, :, 4]).max(axis=1).clip(1e-3)).clip(max=6)
        steering = -seen[:, 4] - 2 * seen[:, 5] + ahead[:, 0, 4]
        seen, _, _, _, info = env.step(np.stack([steering, speed - seen[:, 0]], axis=1))

        daring[info["crashed"][:, 0]] *= 0.7
        level = (level + 0.2 * info["finished"][:, 0]).clip(max=1)
        for key, (easy, hard) in STAGES.items():
            env.curriculum[key] = easy + level * (hard - easy)  # The next step makes a finished env's next track.
        if step % 4000 == 0:
            print(f"step {step}: {env.tracks.parameters['circuit.corners'].mean():.1f} corners on average")


if __name__ == "__main__":
    main()
