"""The presets keep their promises, and grand-prix tracks are like real circuits."""

import json
import os
import subprocess
import sys

import numpy as np
import pytest

from program import TESTS, datasets, generate, run

sys.path.insert(0, str(TESTS / "tools"))
import layout  # noqa: E402
import realism  # noqa: E402

COUNT = int(os.environ.get("TRACKGEN_AUDIT_COUNT", "200"))

# The ranges of the lap's length, and of the width from border to border.
PRESETS = {
    "grand-prix": ((4100, 6000), (8.5, 19)),
    "f1tenth": ((410, 600), (2.1999, 2.2001)),
    "formula-student": ((200, 500), (3, 5)),
    "deepracer": ((17, 60), (0.6, 1.1)),
}


def tool(name, *args):
    done = subprocess.run([sys.executable, TESTS / "tools" / name, *args], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return json.loads(done.stdout)


def rows(data, name):
    return np.split(data[f"points/{name}"], data["tracks/offset"][1:-1])


def test_grand_prix_tracks_pass_for_real():
    generate("a.h5", "--preset", "grand-prix", "--count", 1000)
    tool("realism.py", "a.h5")
    tool("layout.py", "a.h5")


def test_f1tenth_tracks_have_the_layouts_of_real_circuits():
    generate("a.h5", "--preset", "f1tenth", "--count", 300)
    tracks = [layout.features(*road) for road in layout.roads("a.h5", 10)]
    for name in layout.REAL.keys() - {"widest_over_narrowest"}:
        assert layout.REAL[name][1] <= np.mean([track[name] for track in tracks]) <= layout.REAL[name][2], name


@pytest.mark.parametrize("preset", PRESETS)
def test_a_preset_gives_sound_tracks_of_its_size_that_can_be_driven(preset):
    generate("a.h5", "--preset", preset, "--count", COUNT)
    tool("check_tracks.py", "a.h5", "--all-valid")
    assert json.loads(run("drive", "a.h5", "--json").stdout)["finished"] >= 0.99 * COUNT
    data = datasets("a.h5")
    widths = np.linalg.norm(data["points/left"] - data["points/right"], axis=1)
    for values, (least, most) in zip((data["tracks/length"], widths), PRESETS[preset]):
        assert least <= values.min() and values.max() <= most
    assert 0.35 < np.mean([bends.sum() > 0 for bends in rows(data, "curvature")]) < 0.65


def test_formula_student_tracks_meet_the_rules():
    generate("a.h5", "--preset", "formula-student", "--count", 5 * COUNT)
    data = datasets("a.h5")
    assert np.abs(data["points/curvature"]).max() <= 1 / 4.49
    for length, bends in zip(data["tracks/length"], rows(data, "curvature")):
        assert max(map(len, realism.runs(np.abs(bends) < 1 / 50))) * length / len(bends) <= 80


@pytest.mark.parametrize("args", [("--preset", "grand-prix"), ("--generator", "hull"), ("--preset", "deepracer")])
def test_info_reports_the_statistics_of_the_reference(args):
    generate("a.h5", *args, "--count", 41)
    shape = json.loads(run("info", "a.h5", "--json").stdout)["shape"]
    expected = realism.file_statistics("a.h5")
    assert shape["measured"] == 41
    for name in realism.REAL:
        quantiles = np.percentile([track[name] for track in expected], [10, 50, 90])
        assert [shape[name][key] for key in ("p10", "median", "p90")] == pytest.approx(quantiles, rel=0.01, abs=0.003)
        assert name in run("info", "a.h5").stdout
    # The driver keeps to the same speeds, but cuts corners a little.
    laps = json.loads(run("drive", "a.h5", "--json", "--laps", 2).stdout)["lap_times"]
    assert shape["lap_time"]["median"] == pytest.approx(np.median(laps), rel=0.1)


def test_info_measures_a_sample_of_a_large_file():
    generate("a.h5", "--count", 10001)
    assert json.loads(run("info", "a.h5", "--json").stdout)["shape"]["measured"] == 5001
