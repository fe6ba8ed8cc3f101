import pickle
import re
import subprocess
import sys

import numpy as np
import pytest

import trackgen

from support import ROOT, assert_same_tracks, host, make

JITTER = "polar.radial_jitter"
POLAR = {"generator": "polar"}


def test_drawn_values_follow_their_tracks(tmp_path):
    tracks = trackgen.generate(8, settings={**POLAR, JITTER: (0.1, 0.7)})
    values = tracks.parameters[JITTER]
    assert len(set(values)) == 8 and tracks.settings[JITTER] == [0.1, 0.7]
    assert_same_tracks(tracks[3], trackgen.generate(1, first=3, settings={**POLAR, JITTER: float(values[3])}))
    tracks.save(tmp_path / "a.h5")
    assert trackgen.load(tmp_path / "a.h5").parameters[JITTER].tobytes() == values.tobytes()
    joined = trackgen.concatenate([trackgen.generate(1), tracks[::-1]])
    np.testing.assert_array_equal(pickle.loads(pickle.dumps(joined)).parameters[JITTER], [np.nan, *values[::-1]])
    assert trackgen.generate(1).parameters == {}


def test_a_course_reads_its_curriculum_for_each_new_track():
    course = trackgen.Course(num_envs=3, settings=POLAR, curriculum={JITTER: (0.5, 0.125), "size": (1, 2)})
    course.generate(4)
    assert_same_tracks(course.tracks, trackgen.generate(3, 4, settings={**POLAR, JITTER: 0.5}))
    course.curriculum[JITTER] = [0.25, 0.25, 0.75]
    twin = pickle.loads(pickle.dumps(course))
    for each in (course, twin):
        each.regenerate([False, True, True])
        assert host(each.tracks.parameters[JITTER]).tolist() == [0.5, 0.25, 0.75]
        assert host(each.tracks.status).tolist() == [trackgen.Status.valid] * 2 + [trackgen.Status.out_of_bounds]
    assert_same_tracks(course.tracks, twin.tracks)


@pytest.mark.parametrize("preset", ["f1tenth", "deepracer"])
def test_a_curriculum_replaces_a_presets_value_and_turns_its_stage_on(preset):
    curriculum = {"half_width": (0.5, 0.25), "friction.range": (0.5, 1)}
    env = make(2, preset=preset, settings={"friction.span": 500}, curriculum=curriculum)
    for course in (env.course, pickle.loads(pickle.dumps(env.course))):
        course.curriculum.update({"half_width": [0.25, 0.375]})
        course.generate()
        assert host(course.tracks.parameters["half_width"]).tolist() == [0.25, 0.375]
        assert course.tracks.settings["friction.span"] == 500 and course.tracks.channels["friction"][1, 0] == 0.5


def test_the_env_and_gate_courses_have_one():
    env = make(2, curriculum={"circuit.corners": (10, 20)})
    env.curriculum["circuit.corners"][1] = 20
    env.reset(seed=1)
    few, many = env.tracks.statistics().corners
    assert few < many
    gates = trackgen.GateCourse(num_envs=2, curriculum={"gates.count": (4, 9)})
    gates.curriculum["gates.count"] = [5.9, 9]
    gates.generate()
    assert gates.gates.count.tolist() == [5, 9]


@pytest.mark.parametrize(
    "curriculum, words",
    [
        ({"polar.num_knots": (4, 8)}, "the same for all envs"),
        ({"polar.jitter": (0, 1)}, "unknown setting"),
        ({JITTER: (0, 1)}, "from 0 to 0.85"),
        ({JITTER: (0, np.nan)}, JITTER),
        ({JITTER: 0.5}, "2 values"),
        ([JITTER], "a dict"),
    ],
)
def test_a_bad_curriculum_is_refused(curriculum, words):
    with pytest.raises(ValueError, match=words):
        trackgen.Course(num_envs=2, settings=POLAR, curriculum=curriculum)


def test_the_example_raises_the_difficulty():
    command = [sys.executable, "-B", ROOT / "examples/python/rising_difficulty.py"]
    printed = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    corners = [float(mean) for mean in re.findall(r"([\d.]+) corners", printed)]
    assert corners[0] == 10 and corners == sorted(corners) and corners[-1] > 16
