import json
from pathlib import Path

import h5py
import numpy as np
import pytest

from program import datasets, generate, run, sets

RANGES = ["--generator", "polar", *sets(polar__radial_jitter="[0.1, 0.7]", half_width_range="[0.05, 0.1]")]
JITTER = "parameters/polar.radial_jitter"


def read(path, name):
    with h5py.File(path) as file:
        return file[name][:]


def test_the_file_has_the_values_in_effect_and_its_config_makes_it_again():
    generate("a.h5", "--count", 300, *RANGES)
    jitter, width = read("a.h5", JITTER), read("a.h5", "parameters/half_width")
    assert jitter.dtype == np.float32 and 0.1 <= jitter.min() < 0.15 and 0.65 < jitter.max() <= 0.7
    first = read("a.h5", "tracks/offset")[:-1]
    measured = np.linalg.norm(read("a.h5", "points/left") - read("a.h5", "points/center"), axis=1)[first]
    np.testing.assert_allclose(measured, width, rtol=1e-4)
    summary = json.loads(run("info", "a.h5", "--json").stdout)["parameters"]["polar.radial_jitter"]
    assert summary == {"min": jitter.min(), "max": jitter.max()}

    with h5py.File("a.h5") as file:
        Path("again.toml").write_text(file.attrs["config"])
    generate("b.h5", "--config", "again.toml")
    assert Path("a.h5").read_bytes() == Path("b.h5").read_bytes()

    fixed = sets(polar__radial_jitter=float(jitter[0]), half_width=float(width[0]))
    generate("one.h5", "--count", 1, "--generator", "polar", *fixed)
    assert read("one.h5", "points/left").tobytes() == read("a.h5", "points/left")[: first[1]].tobytes()
    assert not any("parameters" in name for name in datasets("one.h5"))


def test_lines_keep_them():
    generate("a.h5", "--count", 20, *RANGES)
    run("line", "a.h5", "--output", "b.h5")
    assert read("a.h5", JITTER).tobytes() == read("b.h5", JITTER).tobytes()


def test_gate_courses_have_them_too():
    args = sets(gates__max_roll="[0, 0.5]")
    run("gates", "--count", 10, "--output", "a.h5", *args)
    run("gates", "--count", 10, "--first", 10, "--output", "b.h5", *args)
    run("merge", "a.h5", "b.h5", "--output", "all.h5")
    rolls = read("all.h5", "parameters/gates.max_roll")
    assert len(set(rolls)) == 20 and 0 <= rolls.min() and rolls.max() <= 0.5


@pytest.mark.parametrize(
    "setting, words",
    [
        ("bezier.rad=[0.5, 0.1]", "bezier.rad is [0.5, 0.1]"),
        ("bezier.rad=[0, 11]", "from 0 to 10"),
        ("relax.iters=[1, 5]", "a whole number"),
        ("scale=[1, 2]", "set size_range"),
        ("hull.displacement=[0, 1]", "has no effect"),
    ],
)
def test_a_bad_range_is_refused(setting, words):
    assert words in run("generate", "--set", setting, status=2).stderr


def test_a_dataset_of_the_wrong_length_is_damage():
    generate("a.h5", "--count", 5, *RANGES)
    with h5py.File("a.h5", "r+") as file:
        file["parameters/extra"] = np.zeros(4, np.float32)
    assert "has 4 rows, expected 5" in run("info", "a.h5", status=2).stderr


@pytest.mark.parametrize("name", ["parameters", "parameters/learning_rate"])
def test_another_programs_parameters_are_ignored_and_kept(name):
    generate("a.h5", "--count", 5)
    with h5py.File("a.h5", "r+") as file:
        file[name] = np.float32([0.25, 0.5])
    assert "parameters" not in json.loads(run("info", "a.h5", "--json").stdout)
    run("line", "a.h5", "--output", "b.h5")
    assert read("b.h5", name).tolist() == [0.25, 0.5]
