"""trackgen/Race-v0."""

import copy
import pickle
import warnings

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from gymnasium.vector import AutoresetMode
from gymnasium.wrappers import vector as wrappers

import trackgen

from support import assert_same_tracks, follow_road, host, make, same_bytes

KEYS = {"reward", "distance", "laps", "last_lap_time", "crashed", "finished", "state", "track_seed"}
CRASH = np.float32([1, 1])


def run(env, steps, seed=0, policy=follow_road):
    observations, _ = env.reset(seed=seed)
    results = []
    for _ in range(steps):
        results.append(env.step(policy(observations)))
        observations = results[-1][0]
    return results


def crash(observations):
    return np.broadcast_to(CRASH, (*observations.shape[:-1], 2))


@pytest.mark.parametrize("options", [{}, {"cars": 2, "obstacles": 3, "look_ahead": 2, "model": "kinematic"}])
def test_gymnasiums_checker(options):
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        warnings.filterwarnings("ignore", ".*observation space m...mum value is -?infinity")
        check_env(gymnasium.make("trackgen/Race-v0", **options).unwrapped)


def test_spaces_and_info(device):
    env = make(3, cars=2, lidar_rays=7, look_ahead=2, obstacles=4, model="kinematic", device=device)
    assert type(env) is trackgen.RaceVectorEnv and env.single_action_space == gymnasium.spaces.Box(-1, 1, (2, 2))
    with pytest.raises(gymnasium.error.ResetNeeded):
        env.step(env.action_space.sample())
    env.reset()
    observations, rewards, terminated, truncated, info = env.step(env.action_space.sample())
    assert host(observations) in env.observation_space and observations.shape == (3, 2, 23)
    assert [(a.shape, a.dtype) for a in (rewards, terminated, truncated)] == [((3,), "f4"), ((3,), bool), ((3,), bool)]
    shapes = {"state": (3, 2, 5), "track_seed": (3,)}
    assert {key: info[key].shape for key in KEYS} == {key: shapes.get(key, (3, 2)) for key in KEYS}
    assert set(info) == KEYS | {f"_{key}" for key in KEYS} and all(host(info[f"_{key}"]).all() for key in KEYS)
    assert env.unwrapped.obstacles.shape == (3, 4, 3) and (host(env.obstacles)[..., 2] == np.float32(0.15)).all()
    assert same_bytes(host(observations)[..., :2], host(info["state"])[..., [3, 2]])


def test_a_step_is_four_steps_of_integrate():
    env = make(1)
    state = env.reset(seed=1)[1]["state"][0]
    for _ in range(4):
        state = trackgen.integrate("dynamic", state, [[(0.02 * 0.4189 - state[0, 2]) / 0.01, 9.51]])
    np.testing.assert_allclose(env.step([[0.02, 7]])[4]["state"][0], state, atol=1e-6)


def test_an_env_depends_only_on_the_seed_its_index_and_its_actions(device):
    env = make(70, obstacles=2, device=device)
    env.reset(seed=5)
    assert_same_tracks(env.tracks, trackgen.generate(70, 5, "f1tenth"))
    many, few = (run(e, 150, 5, lambda seen: follow_road(seen, 9)) for e in (env, make(2, obstacles=2)))
    assert any(step[2].any() for step in few)
    assert all(same_bytes(host(a)[:2], b) for mine, theirs in zip(many, few) for a, b in zip(mine[:4], theirs[:4]))


def test_a_lap_sums_to_one_and_brings_a_new_track():
    env = wrappers.NormalizeObservation(wrappers.NormalizeReward(wrappers.RecordEpisodeStatistics(make(4, copy=False))))
    env.reset(seed=0)
    first = env.unwrapped.tracks.seed.copy()
    for _ in range(4000):
        _, _, terminated, _, info = env.step(follow_road(env.unwrapped.course.observations[:, 0]))
        if info["finished"].any():
            break
    winner = info["finished"][:, 0].argmax()
    assert terminated[winner] and info["episode"]["r"][winner] == pytest.approx(1, abs=2e-3) and info["laps"][winner] == 1
    assert info["last_lap_time"][winner, 0] == pytest.approx(0.04 * info["episode"]["l"][winner], abs=0.04)
    _, rewards, terminated, _, info = env.step(np.full((4, 2), np.nan))
    assert rewards[winner] == 0 and not terminated[winner] and info["track_seed"][winner] != first[winner]


@pytest.mark.parametrize("regenerate, after_crash, after_reset", [("finished", 0, 1), ("always", 1, 1), ("never", 0, 0)])
def test_when_the_track_changes(regenerate, after_crash, after_reset):
    env = make(1, regenerate=regenerate)
    steps = run(env, 60, policy=crash)
    end = next(k for k, step in enumerate(steps) if step[2][0])
    assert steps[end][4]["crashed"].all() and steps[end + 1][0][0, 0] == 0
    assert (steps[end + 1][4]["track_seed"] != steps[end][4]["track_seed"]) == after_crash
    assert (env.reset()[1]["track_seed"] != steps[-1][4]["track_seed"]) == after_reset


def test_the_three_kinds_of_autoreset_give_the_same_episodes(device):
    later = run(make(1, start="random", device=device), 120, policy=crash)
    end = next(k for k, step in enumerate(later) if step[2][0])
    same = run(make(1, start="random", autoreset_mode=AutoresetMode.SAME_STEP, device=device), end + 2, policy=crash)
    observations, rewards, terminated, _, info = same[end]
    assert same_bytes(info["final_obs"][0], later[end][0][0]) and same_bytes(observations, later[end + 1][0])
    assert same_bytes(rewards, later[end][1]) and terminated[0] and info["_final_obs"][0]
    assert info["final_info"]["crashed"][0, 0] and not info["crashed"][0, 0] and "final_obs" not in same[end + 1][4]

    env = make(1, start="random", autoreset_mode=AutoresetMode.DISABLED, device=device)
    assert run(env, end + 3, policy=crash)[-1][2][0]
    assert same_bytes(env.reset(options={"reset_mask": np.array([True])})[0], later[end + 1][0])


def test_a_nan_crashes_its_car_alone():
    env = make(2)
    start = env.reset(seed=0)[1]["state"]
    observations, _, terminated, _, info = env.step([[np.nan, 1], [0, np.inf]])
    assert (
        terminated.tolist() == [True, False] and same_bytes(info["state"][0], start[0]) and np.isfinite(observations).all()
    )


def test_truncation():
    assert [step[3][0] for step in run(make(1, max_episode_steps=2), 4)] == [False, True, False, False]
    env = gymnasium.make("trackgen/Race-v0", max_episode_steps=4100, lidar_rays=0)
    env.reset(seed=0)
    assert [k for k in range(4100) if env.step(np.zeros(2, np.float32))[3]] == [4099]


def test_only_copy_false_is_overwritten(device):
    for keeps in (True, False):
        first, second = run(make(2, copy=keeps, device=device), 2)
        pairs = [(first[0], second[0]), (first[1], second[1]), (first[4]["state"], second[4]["state"])]
        assert [same_bytes(a, b) for a, b in pairs] == [not keeps] * 3


def test_pools_and_test_sets(device, tmp_path):
    pool = trackgen.generate(3, 4, "f1tenth")
    pool.save(tmp_path / "pool.h5")
    for source in ({"tracks": pool}, {"tracks": tmp_path / "pool.h5"}, {"track_range": range(3)}):
        env = make(7, device=device, **source)
        assert (host(env.reset(seed=4)[1]["track_seed"]) == pool.seed[np.arange(7) % 3]).all()
        assert set(np.ravel([host(env.reset()[1]["track_seed"]) for _ in range(5)])) == set(pool.seed)
    env = make(2, track_range=(1000, 2), device=device)
    env.reset(seed=4)
    assert_same_tracks(env.tracks, trackgen.generate(2, 4, "f1tenth", first=1000))


def test_saving_in_mid_episode(device):
    options = {"cars": 2, "obstacles": 2, "regenerate": "always", "device": device}
    env, other = make(3, **options), make(3, **options)
    last = run(env, 20)[-1][0]
    assert same_bytes(other.restore(env.save())[0], last)
    twins = [other, copy.deepcopy(env), pickle.loads(pickle.dumps(env))]
    for _ in range(100):
        observations = env.step(crash(last))[0]
        assert all(same_bytes(twin.step(crash(last))[0], observations) for twin in twins)
    with pytest.raises(ValueError, match="not from a course like this"):
        make(3, device=device).restore(env.save())


def test_a_save_is_of_its_own_pool():
    env, other = (make(2, tracks=trackgen.generate(3, seed, "f1tenth")) for seed in (0, 1))
    env.reset()
    with pytest.raises(ValueError, match="same source of tracks"):
        other.restore(env.save())


def test_a_car_that_is_too_large_for_its_roads_is_pointed_out():
    with pytest.warns(UserWarning, match="no car fits"):
        make(tracks=trackgen.generate(3)).reset()


def test_shared_info_goes_to_any_library_and_its_masks_stay_true():
    info = make(copy=False).reset()[1]
    assert all(info[key].__dlpack__() for key in info) and not info["_reward"].flags.writeable


def test_a_frame_follows_the_car(device):
    env = make(2, cars=2, render_mode="rgb_array", device=device)
    env.reset(seed=0)
    before = env.render()
    assert len(before) == 2 and before[0].shape == (480, 480, 3) and before[0][240, 240].tolist() == [0xF5, 0xA6, 0x23]
    assert (before[0] == [0x35, 0xA2, 0xF5]).all(axis=-1).sum() > 30
    while not host(env.step(crash(np.zeros((2, 2, 1))))[4]["crashed"])[0, 0]:
        pass
    assert env.render()[0][240, 240].tolist() == [0xD1, 0x3B, 0x3B]


@pytest.mark.parametrize(
    "name, value",
    [
        ("num_envs", 0),
        ("cars", 33),
        ("lidar_rays", -1),
        ("look_ahead", 1.5),
        ("obstacles", -1),
        ("model", "boat"),
        ("substeps", 0),
        ("laps", 0),
        ("max_episode_steps", 0),
        ("start", "pit"),
        ("regenerate", True),
        ("autoreset_mode", "sometimes"),
        ("copy", "no"),
        ("device", "tpu"),
        ("preset", "monza"),
        ("vehicle", 3),
        ("track_range", range(0, 9, 2)),
    ],
)
def test_an_error_names_the_option(name, value):
    with pytest.raises(ValueError, match=name):
        make(**{name: value})


def test_an_error_names_the_argument():
    env = make(2)
    env.reset(seed=0)
    for actions in (np.zeros(2), np.zeros((2, 3)), np.zeros((2, 2), complex), [["a", "b"]] * 2, None, [[0], [0, 0]]):
        with pytest.raises(ValueError, match="actions"):
            env.step(actions)
    with pytest.raises(ValueError, match="seed"):
        env.reset(seed=-1)
