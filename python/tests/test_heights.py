import gc
import pickle

import gymnasium
import numpy as np
import pytest

import trackgen

from support import host, program, same_bytes

HILLS = {"elevation.profile": "terrain", "banking.max": 0.1, "bridge.count": 1}


def crossing(tracks):
    """The first track's two points that are nearest in plan and far apart in the lap, the lower one first."""
    center = host(tracks.center)[0, : host(tracks.count)[0]]
    apart = np.linalg.norm(center[:, None] - center, axis=2)
    steps = abs(np.arange(len(center))[:, None] - np.arange(len(center)))
    apart[np.minimum(steps, len(center) - steps) < 20] = np.inf
    return sorted(np.unravel_index(apart.argmin(), apart.shape), key=lambda i: host(tracks.elevation)[0, i])


def test_heights_are_the_programs_and_go_wherever_their_tracks_go(tmp_path, device):
    tracks = trackgen.generate(4, preset="f1tenth", settings=HILLS, device=device)
    sets = [word for key, value in HILLS.items() for word in ("--set", f"{key}={value}")]
    program("generate", "--preset", "f1tenth", "--count", 4, *sets, "--output", tmp_path / "a.h5")
    tracks.save(tmp_path / "b.h5")
    assert (tmp_path / "a.h5").read_bytes() == (tmp_path / "b.h5").read_bytes()
    assert host(tracks.bridges).tolist() == [1] * 4 and np.nanmax(host(tracks.elevation)) > 2
    flat = trackgen.generate(1, preset="f1tenth", device=device)
    trackgen.concatenate([flat, tracks, flat]).save(tmp_path / "mixed.h5")
    mixed = trackgen.load(tmp_path / "mixed.h5")
    assert not np.nan_to_num(mixed.elevation[[0, 5]]).any() and mixed.bridges.tolist() == [0, 1, 1, 1, 1, 0]
    for other in (mixed[1:5], pickle.loads(pickle.dumps(tracks))):
        assert same_bytes(other.elevation[:, :600], tracks.elevation[:, :600])
        assert same_bytes(other.banking[:, :600], tracks.banking[:, :600])


def test_z_chooses_the_level(device):
    tracks = trackgen.generate(1, preset="f1tenth", settings=HILLS, device=device)
    levels = crossing(tracks)
    points, z = host(tracks.center)[:, levels], host(tracks.elevation)[:, levels]
    assert z[0, 1] - z[0, 0] > 1.1
    assert np.allclose(host(tracks.surface(points, z).height), z, atol=1e-4)
    assert np.allclose(host(tracks.surface(points).height), z[0, 0], atol=0.2)

    course = trackgen.Course(tracks, cars=2)
    course.altitudes = z
    course.reset(poses=np.dstack([points, np.zeros((1, 2))]))
    assert np.allclose(host(course.surfaces.height), z, atol=1e-4)
    wheels = course.surface(points[:, :, None] + np.float32([[0.2, 0], [0, 0.2], [-0.2, 0]]))
    assert host(wheels.normal).shape == (1, 2, 3, 3) and np.allclose(host(wheels.height), z[..., None], atol=0.1)
    with pytest.raises(ValueError, match="z has the shape"):
        tracks.surface(points, [1.0])


def test_terrain_lies_where_its_frame_says(device):
    hills = {"elevation.profile": "noise"}
    course = trackgen.Course(num_envs=2, preset="f1tenth", settings=hills, terrain=(300, 200), device=device)
    course.generate(1)
    terrain = course.tracks.terrain(300, 200)
    gc.collect()
    assert same_bytes(terrain.heights, course.terrain.heights) and terrain.heights.shape == (2, 200, 300)
    center = host(course.tracks.center)[1, :600]
    column, row = ((center - host(terrain.origin)[1]) / host(terrain.texel)[1]).astype(int).T
    assert np.allclose(host(terrain.heights)[1, row, column], host(course.tracks.elevation)[1, :600], atol=0.1)
    with pytest.raises(AttributeError, match="terrain"):
        _ = trackgen.Course(course.tracks).terrain


def test_cars_feel_the_slope(device):
    rolled = trackgen.integrate("kinematic", np.zeros((1, 5)), np.zeros((1, 2)), 0.1, normals=[[0.6, 0, 0.8]], device=device)
    assert host(rolled)[0, 3] == pytest.approx(0.6 * 0.981)
    env = gymnasium.make_vec("trackgen/Race-v0", num_envs=16, settings=HILLS, lidar_rays=0)
    env.reset(seed=0)
    for _ in range(10):
        observations = env.step(np.zeros((16, 2), np.float32))[0]
    assert observations[:, 0].min() < -0.05 and observations[:, 0].max() > 0.05
