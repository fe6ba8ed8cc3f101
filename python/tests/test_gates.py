import copy
import gc
import pickle

import numpy as np
import pytest

import trackgen

from support import host, program, same_bytes

COLUMNS = "position orientation size frame path arclength count path_count length seed attempts status drone_radius".split()


def assert_same_gates(a, b):
    for name in COLUMNS:
        assert same_bytes(getattr(a, name), getattr(b, name)), name


def test_courses_are_the_programs_and_go_wherever_their_batch_goes(tmp_path, device):
    gates = trackgen.generate_gates(5, seed=3, preset="split-s", settings={"gates.max_roll": 0.3}, device=device)
    options = "--preset split-s --count 5 --seed 3 --set gates.max_roll=0.3".split()
    program("gates", *options, "--output", tmp_path / "a.h5")
    gates.save(tmp_path / "b.h5")
    assert (tmp_path / "a.h5").read_bytes() == (tmp_path / "b.h5").read_bytes()
    assert host(gates.valid).all() and gates.settings["gates.stacks"] == 1 and "split-s" in trackgen.gate_presets()
    assert repr(gates).startswith("GateBatch(5 courses, 5 valid, ") and "<svg" in gates._repr_svg_()
    assert_same_gates(trackgen.load_gates(tmp_path / "a.h5", device=device), gates)
    assert_same_gates(pickle.loads(pickle.dumps(gates)), gates)
    assert_same_gates(trackgen.concatenate([gates[:2], gates[[2, 3, 4]]]), gates)
    assert_same_gates(trackgen.generate_gates(2, 3, "split-s", {"gates.max_roll": 0.3}, first=3), gates[3:])


def test_a_table_of_gates_comes_back(tmp_path):
    gates = trackgen.generate_gates(2, seed=1)
    back = trackgen.import_gates([path for path in gates.export(tmp_path, "gates") if path.suffix == ".csv"])
    count = back.position.shape[1]
    assert back.valid.all() and all(back.names) and not back.remarks[0].fault
    assert np.allclose(back.position, gates.position[:, :count], atol=1e-5, equal_nan=True)
    with pytest.warns(UserWarning, match="1 of 1 courses are not valid"):
        blocked = trackgen.import_gates(min(tmp_path.glob("*.csv")), {"gates.drone_radius": 1})
    assert blocked.status[0] == trackgen.Status.path_blocked and blocked.remarks[0].fault


def test_drones_on_the_path_lap_and_one_through_a_bar_hits(device):
    course = trackgen.GateCourse(num_envs=3, drones=2, look_ahead=3, device=device)
    course.generate(5)
    gates = copy.deepcopy(course.gates)
    assert_same_gates(gates, trackgen.generate_gates(3, 5))
    for share in np.linspace(0, 1, 400):
        course.poses = gates.place(share * host(gates.length)[:, None].repeat(2, axis=1))
        course.step(0.05)
        assert (host(course.contacts.gate) == -1).all() and host(course.locations.distance).max() < 1e-3
    assert (host(course.progress.laps) == 1).all() and (host(course.progress.gates).T == host(gates.count)).all()
    assert np.allclose(np.linalg.norm(host(course.look_ahead)[:, :, 0, :3], axis=-1), host(course.progress.distance))

    poses = host(course.poses).copy()
    poses[..., :3] = host(gates.position)[:, None, 2] + [0, 0, 3]
    course.reset([True, True, False], poses, next_gates=np.full((3, 2), 2))
    poses[..., 2] -= 3
    course.poses = poses
    course.step(0.05)
    assert (host(course.contacts.gate)[:2] == 2).all() and host(course.progress.laps).tolist() == [[0, 0], [0, 0], [1, 1]]
    assert np.allclose(host(course.contacts.fraction)[:2], (3 - 0.75 - 0.3 - 0.2) / 3)

    course.regenerate([False, True, False])
    lengths = course.gates.length
    del course
    gc.collect()
    assert (host(lengths) == host(gates.length)).tolist() == [True, False, True]


def test_the_wrong_kind_and_bad_arguments_are_named(tmp_path):
    gates, tracks = trackgen.generate_gates(2), trackgen.generate(2)
    gates.save(tmp_path / "gates.h5")
    tracks.save(tmp_path / "tracks.h5")
    course = trackgen.GateCourse(tmp_path / "gates.h5")
    for words, call in {
        "gate courses": lambda: trackgen.load(tmp_path / "gates.h5"),
        "track": lambda: trackgen.load_gates(tmp_path / "tracks.h5"),
        "expected a GateBatch": lambda: trackgen.concatenate([gates, tracks]),
        "gates is TrackBatch": lambda: trackgen.GateCourse(tracks),
        "is for tracks": lambda: trackgen.generate_gates(1, preset="f1tenth"),
        "gates.arena": lambda: trackgen.generate_gates(1, settings={"gates.arena": 4}),
        "no gates yet": lambda: trackgen.GateCourse(num_envs=1).step(0.1),
        "cannot generate": course.generate,
        "radius": lambda: trackgen.GateCourse(gates, radius=-1),
        "poses has the shape": lambda: course.reset(poses=np.zeros((2, 3))),
        "dt": lambda: course.step(float("nan")),
    }.items():
        with pytest.raises(ValueError, match=words):
            call()
