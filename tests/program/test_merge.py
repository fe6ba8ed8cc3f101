import json
import os
import random
import subprocess
from pathlib import Path

import h5py
import pytest
import tomllib

from program import PROGRAM, TESTS, datasets, generate, run, sets


def shard(name, first, count, *args, status=0):
    generate(name, "--first", first, "--count", count, "--seed", 3, *args, status=status)
    return name


@pytest.mark.parametrize("seed", range(3))
def test_shards_in_any_order_make_the_file_of_one_run(seed):
    rng = random.Random(seed)
    cuts = sorted(rng.sample(range(900), rng.randint(2, 6)))
    args = ["--generator", "hull", *sets(half_width=0.07, size_range="[1, 2]")]
    names = [shard(f"{first}.h5", first, end - first, *args) for first, end in zip(cuts, cuts[1:])]
    rng.shuffle(names)
    summary = json.loads(run("merge", *names, "--output", "all.h5", "--json").stdout)
    assert (summary["first"], summary["count"], summary["shards"]) == (cuts[0], cuts[-1] - cuts[0], len(names))
    assert Path("all.h5").read_bytes() == Path(shard("one.h5", cuts[0], cuts[-1] - cuts[0], *args)).read_bytes()


def test_invalid_tracks_are_kept_and_reported():
    args = sets(relax__iters=3, max_attempts=1)
    run("merge", shard("a.h5", 0, 20, *args, status=3), shard("b.h5", 20, 20, *args, status=3), "--output", "c.h5", status=3)
    assert Path("c.h5").read_bytes() == Path(shard("one.h5", 0, 40, *args, status=3)).read_bytes()


def test_a_file_of_the_first_release_is_a_shard():
    run("merge", TESTS / "data/format_v1.h5", "--output", "all.h5", status=3)
    old, new = datasets(TESTS / "data/format_v1.h5"), datasets("all.h5")
    assert all(old[name].tobytes() == new[name].tobytes() for name in old)


def test_shards_of_the_first_release_join_none_of_today_whose_seeds_follow_another_rule():
    with h5py.File(TESTS / "data/format_v1.h5") as file:
        Path("old.toml").write_text(file.attrs["config"])
        old = tomllib.loads(file.attrs["config"])
    subprocess.run(
        [PROGRAM, "generate", "--config", "old.toml", "--first", str(old["first"] + old["count"]), "--output", "new.h5"],
        capture_output=True,
    )
    run("merge", TESTS / "data/format_v1.h5", "--output", "copy.h5", status=3)
    for shard_of_old in (TESTS / "data/format_v1.h5", "copy.h5"):
        assert '"0.1.0" in' in run("merge", "new.h5", shard_of_old, "--output", "all.h5", status=2).stderr


def edited(name, attribute, change):
    with h5py.File(shard(name, 10, 10), "r+") as file:
        file.attrs[attribute] = change(file.attrs[attribute])
    return name


@pytest.mark.parametrize(
    "other, cause",
    [
        (lambda: shard("b.h5", 12, 5), "gap between a.h5 and b.h5: no shard has tracks 10 to 11"),
        (lambda: shard("b.h5", 9, 5), "a.h5 and b.h5 overlap: both have track 9"),
        (lambda: shard("b.h5", 2, 3), "both have tracks 2 to 4"),
        (lambda: "a.h5", "overlap"),
        (lambda: shard("b.h5", 10, 5, "--set", "seed=4"), "seed is 3 in a.h5, and 4 in b.h5"),
        (lambda: shard("b.h5", 10, 5, "--generator", "polar"), 'generator is "bezier" in a.h5, and "polar" in b.h5'),
        (lambda: shard("b.h5", 10, 5, *sets(bezier__rad=0.3)), "bezier.rad is 0.4"),
        (lambda: edited("b.h5", "trackgen_version", lambda text: "9.0"), "trackgen_version"),
        (lambda: edited("b.h5", "config", lambda text: text.replace("first = 10", "")), "does not give count, seed and"),
        (lambda: edited("b.h5", "config", lambda text: text.replace("count = 10", "count = 11")), "its config says 11"),
        (lambda: edited("b.h5", "config", lambda text: "[flower]\npetals = 3"), "b.h5 is not a shard"),
        (lambda: shard("b.h5", 10, 5, *sets(friction__range="[0, 1]")), 'friction.range is "auto" in a.h5'),
        (lambda: edited("b.h5", "config", lambda text: text + "\n[flower]\npetals = 3"), "flower.petals is not set in a.h5"),
        (lambda: "missing.h5", "missing.h5 cannot be read"),
        (lambda: "./all.h5", "named twice"),
    ],
)
def test_what_does_not_fit_is_refused(other, cause):
    names = [shard("a.h5", 0, 10), other()]
    Path("all.h5").write_text("older")
    before = sorted(os.listdir())
    assert cause in run("merge", *names, "--output", "all.h5", status=2).stderr
    assert sorted(os.listdir()) == before and Path("all.h5").read_text() == "older"
