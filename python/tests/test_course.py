import copy
import pickle

import numpy as np
import pytest

import trackgen
from trackgen import Course, Lidar, LookAhead, Outcome, RaceRules

from support import assert_same_tracks, host, same_bytes


def poses_at(tracks, point):
    index = (np.arange(len(tracks)), point % host(tracks.count))
    tangent = host(tracks.tangent)[index]
    return np.column_stack([host(tracks.center)[index], np.arctan2(tangent[:, 1], tangent[:, 0])])[:, None]


def test_cars_that_follow_the_centerline_lap(device):
    tracks = trackgen.generate(5, device=device)
    course = Course(tracks, car_size=(0.02, 0.01), checkpoints=4, lidar=Lidar(3, np.pi, 9), look_ahead=LookAhead(2, 0.05))
    assert (course.ranges.shape, course.look_ahead.shape, course.obstacles.shape) == ((5, 1, 3), (5, 1, 2, 5), (5, 0, 3))
    np.testing.assert_allclose(host(course.ranges)[..., ::2], 0.1, atol=0.01)
    np.testing.assert_allclose(host(course.look_ahead)[..., 2:4], 0.1, atol=0.01)
    laps, steps = course.progress.laps, host(tracks.count).max() + 1
    for point in range(1, steps + 1):
        course.poses[...] = poses_at(tracks, point)
        course.step(0.1)
    assert (host(laps)[:, 0] == (steps - 0.5) // host(tracks.count)).all() and (host(course.progress.checkpoints) >= 4).all()
    np.testing.assert_allclose(host(course.progress.last_lap_time)[:, 0], 0.1 * host(tracks.count), atol=0.01)
    np.testing.assert_allclose(host(course.locations.lateral), 0, atol=1e-5)
    gap = np.linalg.norm(host(course.contacts.nearest) - host(course.poses)[..., :2], axis=-1)
    np.testing.assert_allclose(host(course.contacts.clearance), gap - 0.008, atol=0.008)

    course.reset([True, False, False, False, False], poses_at(tracks, 7))
    assert host(laps)[0] == 0 and host(laps)[1] > 0 and host(course.locations.segment)[0] in (6, 7)
    with pytest.raises(ValueError, match="own tracks"):
        course.generate()


def test_generate_and_regenerate(device):
    course = Course(num_envs=200, preset="narrow", cars=2, start="random", device=device)
    with pytest.raises(ValueError, match="generate"):
        course.step(0.1)
    course.generate(seed=3)
    assert_same_tracks(course.tracks, trackgen.generate(200, 3, "narrow"))
    before, odd = host(course.tracks.seed).copy(), np.arange(200) % 2 == 1
    course.regenerate(odd)
    assert ((host(course.tracks.seed) != before) == odd).all()
    for seeds in (before, before.astype(np.uint32), before.astype(np.uint32).tolist(), 3):
        course.regenerate(odd)
        course.regenerate(odd.astype(np.int32), seeds)
        assert (host(course.tracks.seed) == before).all()


def test_a_course_on_another_ones_tracks_does_not_see_them_change():
    first = Course(num_envs=2)
    first.generate()
    second = Course(first.tracks)
    first.generate(1)
    assert_same_tracks(second.tracks, trackgen.generate(2))


def test_a_race_of_drivers(device):
    rules = RaceRules(model="saturating", drivers=2, autoreset=False, pace=0.4)
    settings = {"friction.range": [0.9, 1]}
    course = Course(num_envs=4, preset="f1tenth", settings=settings, cars=2, obstacles=1, race=rules, device=device)
    course.generate()
    course.vehicles["v_max"][0] = 0.01
    for _ in range(3500):
        course.step()
    assert (host(course.outcomes)[0] == Outcome.racing).all() and (host(course.outcomes)[1:] == Outcome.finished).sum() >= 4
    assert np.sort(host(course.places)).tolist() == [[1, 2]] * 4 and (host(course.channels["friction"]) >= 0.9).all()
    assert host(course.car_contacts.obstacle)[0].tolist() == [1, 0] and host(course.obstacle_contacts.clearance)[0].min() > 2
    course.restart()
    assert host(course.steps)[0] == 3500 and host(course.steps)[1:].min() == 0


def test_an_assignment_reaches_the_course_or_is_refused(device):
    course = Course(trackgen.generate(2, preset="f1tenth", device=device), race=RaceRules())
    course.vehicles["a_max"] = [1, 2]
    course.states = host(course.states) + [0, 0, 0, 1, 0, 0, 0]
    course.step(np.float32([[0, 1]] * 2))
    np.testing.assert_allclose(host(course.states)[:, 0, 3], [1.04, 1.08], atol=1e-5)
    with pytest.raises(AttributeError, match="tracks"):
        course.tracks = trackgen.generate(2)


def test_what_the_options_leave_out_says_so():
    course = Course(trackgen.generate(1), speed_limits=trackgen.SpeedLimits(1, 1, 1, 0.01))
    assert course.ideal_lap_times[0] == pytest.approx(100 * course.tracks.length[0], rel=1e-3)
    with pytest.raises(AttributeError, match="states only with race"):
        _ = course.states


def test_copies_go_on_alike(device):
    pool = trackgen.generate(3, preset="f1tenth")
    for source in ({"num_envs": 3, "preset": "f1tenth"}, {"tracks": pool}, {"tracks": pool, "num_envs": 5}):
        course = Course(**source, race=RaceRules(drivers=1), lidar=Lidar(4), vehicle={"m": 4}, device=device)
        if "preset" in source:
            course.generate(8)
        course.step()
        twins = [course, copy.deepcopy(course), pickle.loads(pickle.dumps(course))]
        for twin in twins:
            twin.step()
        assert all(twin.save() == course.save() and same_bytes(twin.ranges, course.ranges) for twin in twins[1:])


@pytest.mark.parametrize(
    "change, words",
    [
        ({"num_envs": None}, "num_envs is None"),
        ({"cars": 0}, "cars is 0"),
        ({"car_size": 1}, "car_size is 1"),
        ({"car_size": (-1, 1)}, "length is -1"),
        ({"start": "pit"}, "start is 'pit'"),
        ({"lidar": 64}, "lidar is 64"),
        ({"lidar": Lidar(rays=1.5)}, "lidar.rays is 1.5"),
        ({"lidar": Lidar(range=-1)}, "range is -1"),
        ({"look_ahead": LookAhead(-1)}, "points is -1"),
        ({"race": RaceRules(model="boat")}, "race.model"),
        ({"vehicle": {"m": 1}}, "vehicle"),
        ({"track_range": range(5, 5)}, "track_range"),
        ({"tracks": [1]}, "tracks is"),
    ],
)
def test_an_error_names_the_option(change, words):
    with pytest.raises(ValueError, match=words):
        Course(**{"num_envs": 2, **change})


def test_an_error_names_the_argument_and_changes_nothing(device):
    course = Course(num_envs=3, cars=2, device=device)
    course.generate()
    before = course.save()
    for name, call in [
        ("mask", lambda: course.reset([True] * 6)),
        ("mask", lambda: course.reset([0.5] * 3)),
        ("mask", lambda: course.regenerate(np.ones((3, 2), bool))),
        ("poses", lambda: course.reset(poses=np.zeros((2, 3, 3)))),
        ("poses", lambda: setattr(course, "poses", "abc")),
        ("seeds", lambda: course.regenerate(None, [2**40] * 3)),
        ("seeds", lambda: course.regenerate(None, [0.5] * 3)),
        ("dt", lambda: course.step(-1)),
        ("dt", lambda: course.step()),
        ("record", lambda: course.restore(before[:-1])),
    ]:
        with pytest.raises(ValueError, match=name):
            call()
    assert course.save() == before
