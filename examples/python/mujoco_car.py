"""Drives a 1:10 car round an exported circuit in MuJoCo.

docs/meshes.md shows how to make the two files. It needs MuJoCo and NumPy.
"""

from __future__ import annotations

import argparse
import sys
import time
from collections.abc import Iterator

import mujoco
import numpy as np

WHEELBASE, TRACK, WHEEL_RADIUS = 0.32, 0.26, 0.05  # m
LOOK_AHEAD = 1.0  # m
TOP_SPEED, GRIP = 4.0, 3.0  # m/s, and m/s² sideways
STEPS_PER_CONTROL = 10


def add_car(spec: mujoco.MjSpec, place: np.ndarray, heading: float) -> None:
    """A box on four driven wheels, of which the front two steer."""
    car = spec.worldbody.add_body(name="car", pos=place, quat=[np.cos(heading / 2), 0, 0, np.sin(heading / 2)])
    car.add_freejoint()
    car.add_geom(type=mujoco.mjtGeom.mjGEOM_BOX, size=[0.2, 0.07, 0.02], pos=[0, 0, 0.02], mass=3, rgba=[0.9, 0.2, 0.1, 1])

    def add_servo(joint: str, gain: float, bias: list[float]) -> None:
        servo = spec.add_actuator(name=joint, target=joint, trntype=mujoco.mjtTrn.mjTRN_JOINT)
        servo.biastype, servo.gainprm[0], servo.biasprm[:3] = mujoco.mjtBias.mjBIAS_AFFINE, gain, bias

    for axle, x in (("front", WHEELBASE / 2), ("rear", -WHEELBASE / 2)):
        for side, y in (("left", TRACK / 2), ("right", -TRACK / 2)):
            wheel = car.add_body(pos=[x, y, 0])
            wheel.add_joint(type=mujoco.mjtJoint.mjJNT_SLIDE, axis=[0, 0, 1], stiffness=1000, damping=40)
            if axle == "front":
                wheel.add_joint(name=f"steer {side}", axis=[0, 0, 1], armature=0.002)
                add_servo(f"steer {side}", 10, [0, -10, -0.3])
            wheel.add_joint(name=f"roll {axle} {side}", axis=[0, 1, 0], armature=0.0005)
            add_servo(f"roll {axle} {side}", 0.01, [0, 0, -0.01])
            wheel.add_geom(size=[WHEEL_RADIUS, 0, 0], mass=0.15, rgba=[0.1, 0.1, 0.1, 1])


def drive(model: mujoco.MjModel, data: mujoco.MjData, line: np.ndarray) -> Iterator[float]:
    """Pursues a point on a closed line. After each step, it gives the share of the lap that is done."""
    stations = np.r_[0, np.cumsum(np.linalg.norm(np.diff(line, axis=0), axis=1))]
    steps, car, passed = np.diff(line, axis=0), data.body("car"), 0
    steering = [model.actuator(f"steer {side}").id for side in ("left", "right")]

    def curvature_towards(station: float) -> float:
        target = [np.interp(station % stations[-1], stations, axis) for axis in line.T]
        ahead, aside, _ = (target - car.xpos) @ car.xmat.reshape(3, 3)
        return 2 * aside / (ahead**2 + aside**2)

    while passed < len(steps):
        mujoco.mj_step(model, data, STEPS_PER_CONTROL)
        # Going on from the last point keeps to the car's own level at a bridge.
        while passed < len(steps) and (car.xpos - line[passed + 1]) @ steps[passed] > 0:
            passed += 1
        step = steps[passed % len(steps)]
        here = stations[passed] + (car.xpos - line[passed]) @ step / np.linalg.norm(step)
        bend = max(abs(curvature_towards(here + k * LOOK_AHEAD)) for k in (1, 2, 3))
        data.ctrl[:] = min(TOP_SPEED, np.sqrt(GRIP / max(bend, 1e-6))) / WHEEL_RADIUS
        data.ctrl[steering] = np.clip(np.arctan(WHEELBASE * curvature_towards(here + LOOK_AHEAD)), -0.5, 0.5)
        yield stations[passed] / stations[-1]


def watched(model: mujoco.MjModel, data: mujoco.MjData, lap: Iterator[float]) -> Iterator[float]:
    """The same lap in a window, in real time."""
    from mujoco.viewer import launch_passive

    model.vis.map.znear = 0.1 / model.stat.extent
    with launch_passive(model, data) as window:
        window.cam.type, window.cam.trackbodyid = mujoco.mjtCamera.mjCAMERA_TRACKING, model.body("car").id
        window.cam.distance, start = 6, time.monotonic()
        for share in lap:
            if not window.is_running():
                return
            window.sync()
            time.sleep(max(start + data.time - time.monotonic(), 0))
            yield share


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", help="the .xml of the format mjcf")
    parser.add_argument("bounds", help="the .csv of the format bounds, for the same track")
    parser.add_argument("--watch", action="store_true", help="show the lap in a window")
    arguments = parser.parse_args()

    line = np.loadtxt(arguments.bounds, delimiter=",", skiprows=1).reshape(-1, 2, 3).mean(axis=1)
    spec = mujoco.MjSpec.from_file(arguments.model)
    spec.option.integrator = mujoco.mjtIntegrator.mjINT_IMPLICITFAST
    x, y, _ = line[1] - line[0]
    add_car(spec, line[0] + [0, 0, 3 * WHEEL_RADIUS], np.arctan2(y, x))
    model = spec.compile()
    data = mujoco.MjData(model)

    lap, places, done, last_progress = drive(model, data, line), [line[0]], 0.0, 0.0
    for share in watched(model, data, lap) if arguments.watch else lap:
        places.append(data.body("car").xpos.copy())
        if share > done:
            done, last_progress = share, data.time
        if data.time > last_progress + 10:
            break
    path = np.array(places)
    driven = np.linalg.norm(np.diff(path, axis=0), axis=1).sum()
    print(f"The car drove {driven:.1f} m in {data.time:.1f} s, which is {done:.0%} of the lap,", end=" ")
    print(f"with {np.ptp(path[:, 2]):.2f} m between its lowest and highest places.")
    return 0 if done == 1 else 1


if __name__ == "__main__":
    sys.exit(main())
