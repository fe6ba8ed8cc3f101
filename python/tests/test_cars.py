"""The vehicle models, and rollouts."""

import json

import numpy as np
import pytest

import trackgen

from support import DATA, host


def test_the_reference_trajectories(device):
    file = json.loads((DATA / "single_track.json").read_text())
    assert len(file["cases"]) >= 50 and trackgen.vehicle_parameters() == file["parameters"]
    for case in file["cases"]:
        state = trackgen.array(np.float32([case["initial"]]), device)
        tolerance = file["tolerance"][: state.shape[1]]
        for asked, expected in zip(case["inputs"], case["states"]):
            for _ in range(file["hold"]):
                state = trackgen.integrate(case["model"], state, np.float32([asked]), file["dt"], case.get("parameters"))
            error = host(state)[0] - expected
            error[4] = (error[4] + np.pi) % (2 * np.pi) - np.pi
            assert state.dtype == np.float32 and (abs(error) <= tolerance).all(), case["name"]


def test_the_states_are_left_alone_and_a_nan_stays_in_its_row():
    states = np.zeros((2, 7), np.float32)
    after = trackgen.integrate("dynamic", states, [[0, 1], [np.nan, 1]])
    assert not states.any() and after[0, 3] == pytest.approx(0.01) and np.isnan(after[1]).all()
    assert trackgen.integrate("kinematic", np.zeros((0, 5)), np.zeros((0, 2))).shape == (0, 5)


def test_friction_limits_a_saturating_car():
    turned = trackgen.integrate("saturating", [[0, 0, 0.3, 8, 0, 0, 0]] * 2, np.zeros((2, 2)), friction=[1, 0.2])
    assert turned[0, 5] > 2 * turned[1, 5] > 0


@pytest.mark.parametrize(
    "change, words",
    [
        ({"model": "boat"}, "model is 'boat'"),
        ({"states": np.zeros((2, 5))}, "states has the shape"),
        ({"states": np.zeros((2, 7), complex)}, "states has the dtype"),
        ({"inputs": np.zeros((3, 2))}, "inputs has the shape"),
        ({"dt": float("nan")}, "dt is"),
        ({"vehicle": {"wings": 2}}, "wings"),
        ({"vehicle": {"m": -1}}, "m is -1"),
        ({"vehicle": {"m": "heavy"}}, r"vehicle\['m'\]"),
    ],
)
def test_an_error_names_the_argument(change, words):
    with pytest.raises(ValueError, match=words):
        trackgen.integrate(**{"model": "dynamic", "states": np.zeros((2, 7)), "inputs": np.zeros((2, 2)), **change})


def test_a_rollout_counts_steps_until_each_sample_ends(device):
    ends = np.random.default_rng(0).integers(1, 9, 100)
    rollout = trackgen.Rollout(100, device=device)
    for step in range(1, 7):
        rollout.advance(ends != step)
    assert (host(rollout.ages) == ends.clip(max=6)).all() and (host(rollout.alive) == (ends > 6)).all()
    rollout.restart(ends == 1)
    assert host(rollout.live_count).tolist() == [((ends > 6) | (ends == 1)).sum()]
