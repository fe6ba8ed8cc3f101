import pickle

import gymnasium
import numpy as np
import pytest

import trackgen
from trackgen import LineStatus, RacingLine

from support import host, program, same_bytes


def assert_same_lines(a, b):
    points = min(a.points.shape[1], b.points.shape[1])
    assert same_bytes(a.points[:, :points], b.points[:, :points]) and same_bytes(a.speeds[:, :points], b.speeds[:, :points])
    assert same_bytes(a.lap_time, b.lap_time) and same_bytes(a.status, b.status)


def test_lines_are_the_programs_and_go_wherever_their_tracks_go(tmp_path, device):
    plain = trackgen.generate(20, device=device)
    tracks = plain.with_lines(RacingLine(margin=0.03, top_speed=0.6))
    assert plain.lines is None and (host(tracks.lines.status) == LineStatus.found).all()
    assert np.nanmax(host(tracks.lines.speeds)) == np.float32(0.6)
    plain.save(tmp_path / "plain.h5")
    tracks.save(tmp_path / "python.h5")
    program(
        "line",
        tmp_path / "plain.h5",
        "--set",
        "line.margin=0.03",
        "--set",
        "line.top_speed=0.6",
        "--output",
        tmp_path / "b.h5",
    )
    assert (tmp_path / "python.h5").read_bytes() == (tmp_path / "b.h5").read_bytes()
    joined = trackgen.concatenate([tracks[:7], tracks[7:]])
    for other in (trackgen.load(tmp_path / "b.h5"), tracks.to("cpu"), pickle.loads(pickle.dumps(tracks)), joined):
        assert_same_lines(other.lines, tracks.lines)
    assert len(tracks[:2].export(tmp_path / "out", "raceline")) == 2
    assert "#fde725" in tracks._repr_svg_().lower() and len(tracks.plot().collections) > 0


def test_failures_are_named():
    tracks = trackgen.generate(2)
    with pytest.warns(UserWarning, match="2 of 2 tracks have no line.*too narrow"):
        assert np.isnan(tracks.with_lines(RacingLine(margin=1)).lines.points).all()
    for line in (RacingLine(lateral=0), RacingLine(objective="quick")):
        with pytest.raises(ValueError, match=r"line\.(lateral|objective)"):
            tracks.with_lines(line)
    with pytest.raises(TypeError, match="RacingLine"):
        tracks.with_lines(0.5)
    with pytest.raises(AttributeError, match="racing_line"):
        _ = trackgen.Course(tracks).lines


def test_a_course_renews_its_lines(device):
    course = trackgen.Course(num_envs=5, racing_line=RacingLine(), line_look_ahead=trackgen.LookAhead(4), device=device)
    course.generate(3)
    course.regenerate(np.arange(5) % 2 == 0)
    assert_same_lines(course.lines, course.tracks.with_lines().lines)
    nearest = host(course.line_look_ahead)[:, :, 0]
    assert np.allclose(np.hypot(nearest[..., 0], nearest[..., 1]), abs(host(course.line_locations.offset)), atol=1e-6)
    assert_same_lines(pickle.loads(pickle.dumps(course)).lines, course.lines)


def test_a_driver_that_observes_the_line_can_follow_it():
    env = gymnasium.make_vec("trackgen/Race-v0", num_envs=8, lidar_rays=0, line_look_ahead=2, model="kinematic")
    observations, _ = env.reset(seed=0)
    assert observations.shape == env.observation_space.shape == (8, 6 + 3 + 6)
    for _ in range(400):
        x, y = observations[:, -3], observations[:, -2]
        actions = np.c_[0.33 * 2 * y / (x * x + y * y) / 0.42, 0.3 * (2 - observations[:, 0])]
        observations, _, terminated, _, _ = env.step(actions)
        assert not terminated.any()
    assert abs(observations[:, 6]).max() < 0.3


def test_drive_has_pars():
    tracks = trackgen.generate(10)
    middle, racing = trackgen.drive(tracks), trackgen.drive(tracks, follow_line=True)
    assert same_bytes(middle.par, tracks.with_lines().lines.lap_time)
    assert (middle.par < racing.best_lap_time).all() and (racing.best_lap_time < middle.best_lap_time).all()
