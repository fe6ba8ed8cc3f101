"""Generated hills and bridges, as an independent judge sees their files."""

import json
import subprocess
import sys

import h5py
import numpy as np
import pytest

from program import TESTS, datasets, generate, run, sets

HILLS = ["--preset", "f1tenth", *sets(elevation__profile="noise", banking__max=0.1, bridge__count=1)]


@pytest.mark.parametrize("bridges", [0, 1])
@pytest.mark.parametrize("profile", ["flat", "terrain", "uniform", "random_walk", "noise"])
def test_each_profile_is_hilly_and_banked_within_its_limits(profile, bridges):
    asked = sets(elevation__profile=profile, elevation__max_grade=0.12, banking__max=0.1, bridge__count=bridges)
    generate("a.h5", "--preset", "grand-prix", "--count", 20, *asked)
    limits = "--max-grade 0.12 --min-radius 312.5 --max-bank 0.1 --max-twist 0.004 --clearance 6.25".split()
    judge = [sys.executable, "-B", TESTS / "tools" / "check_3d.py", "a.h5", "--all-valid", "--json", *limits]
    mean = json.loads(subprocess.run(judge, capture_output=True, check=True).stdout)["mean"]
    assert mean["bridges"] == bridges and mean["steepest_bank"] > 0.05
    assert mean["rise"] < 10 * bridges + 1e-9 if profile == "flat" else mean["rise"] > 30


def test_only_heights_make_version_2_and_their_config_makes_the_file_again():
    generate("flat.h5", "--count", 2, *sets(elevation__profile="flat", bridge__count=0, banking__max=0))
    with h5py.File("flat.h5") as file:
        assert file.attrs["format_version"] == 1 and "elevation" not in file["points"] and "bridges" not in file["tracks"]
        assert not any(table in file.attrs["config"] for table in ("elevation", "banking", "bridge"))
    summary = generate("a.h5", "--count", 3, *HILLS)
    with h5py.File("a.h5") as file, open("a.toml", "w") as config:
        assert file.attrs["format_version"] == 2
        config.write(file.attrs["config"])
        rises = [np.ptp(z) for z in np.split(file["points/elevation"][:], file["tracks/offset"][1:-1])]
    assert summary["bridges"] == 3 and summary["rise"]["mean"] == pytest.approx(np.mean(rises))
    generate("b.h5", "--config", "a.toml")
    assert open("a.h5", "rb").read() == open("b.h5", "rb").read()


def test_heights_survive_shards_threads_and_lines():
    generate("whole.h5", "--count", 6, "--threads", 1, *HILLS)
    for first in (0, 3):
        generate(f"{first}.h5", "--count", 3, "--first", first, *HILLS)
    run("merge", "0.h5", "3.h5", "--output", "merged.h5")
    run("line", "merged.h5", "--output", "lines.h5")
    whole, lined = datasets("whole.h5"), datasets("lines.h5")
    assert "points/banking" in whole and all(np.array_equal(values, lined[name]) for name, values in whole.items())
    assert json.loads(run("drive", "lines.h5", "--json").stdout)["finished"] == 6


def test_the_stored_file_of_version_2_opens_whole():
    run("merge", TESTS / "data" / "format_v2.h5", "--output", "copy.h5")
    stored, copy = datasets(TESTS / "data" / "format_v2.h5"), datasets("copy.h5")
    assert stored["tracks/bridges"].tolist() == [1, 1] and all(np.array_equal(stored[name], copy[name]) for name in stored)


@pytest.mark.parametrize(
    "name, value, words",
    [
        ("points/elevation", np.nan, "not finite"),
        ("points/banking", 2, "banked by over"),
        ("tracks/bridges", -1, "bridges"),
        ("points/banking", None, "/points/banking"),
    ],
)
def test_damaged_heights_are_refused(name, value, words):
    generate("a.h5", "--count", 1, *HILLS)
    with h5py.File("a.h5", "r+") as file:
        if value is None:
            del file[name]
        else:
            file[name][0] = value
    assert words in run("info", "a.h5", status=2).stderr


def test_a_bridge_that_does_not_clear_is_flagged_and_one_that_cannot_is_refused():
    hard = sets(bridge__clearance=35, max_attempts=1)
    assert generate("a.h5", "--count", 8, *HILLS, *hard, status=3)["invalid"]["low_bridge"] > 4
    assert "cannot be reached" in run("generate", *HILLS, *sets(bridge__clearance=50), status=2).stderr
