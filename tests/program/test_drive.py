"""trackgen drive."""

import json
import re
from pathlib import Path

import h5py
import pytest

from program import GENERATORS, generate, run, sets


def drive(*args):
    return json.loads(run("drive", "--json", *args).stdout)


@pytest.mark.parametrize("generator", GENERATORS)
def test_the_driver_finishes_two_laps(generator):
    generate("a.h5", "--generator", generator, "--count", 200)
    report = drive("a.h5", "--laps", 2)
    assert report["count"] == len(report["lap_times"]) == 200
    assert report["finished"] >= 198 and report["timed_out"] == 0


def test_the_car_is_sized_to_the_road():
    generate("small.h5", "--count", 10, *sets(direction="random"))
    generate("large.h5", "--count", 10, *sets(direction="random", scale=64, half_width=6.4, spacing=0.5))
    small, large = drive("small.h5"), drive("large.h5")
    assert small["finished"] == large["finished"] == 10
    assert large["lap_times"] == pytest.approx(small["lap_times"], rel=0.1)


def test_results_do_not_depend_on_threads_or_on_how_the_file_is_cut_into_batches():
    narrow = sets(half_width=0.03, size_range="[0.3, 3]")
    generate("all.h5", "--count", 24, *narrow)
    generate("rest.h5", "--first", 10, "--count", 14, *narrow)
    assert drive("all.h5", "--threads", 1)["lap_times"][10:] == drive("rest.h5", "--threads", 2)["lap_times"]


def test_every_car_is_accounted_for():
    generate("a.h5", "--count", 5)
    with h5py.File("a.h5", "r+") as file:
        file["tracks/valid"][1] = 0
        point = file["tracks/offset"][3] + 20
        left, right = file["points/left"], file["points/right"]
        aside = 1.5 * (left[point] - right[point])
        left[point], right[point] = left[point] + aside, right[point] + aside
    report = drive("a.h5")
    assert [report[key] for key in ("count", "finished", "crashed", "timed_out", "skipped")] == [5, 3, 1, 0, 1]
    assert [time is None for time in report["lap_times"]] == [False, True, False, True, False]
    text = run("drive", "a.h5").stdout
    assert "crashed   1: track 3\n" in text and "skipped   1: track 1\n" in text
    report = drive("a.h5", "--max-steps", 10)
    assert (report["timed_out"], report["steps"], report["lap_time"]) == (4, 40, None)


def test_the_gallery_shows_paths_in_several_colours():
    generate("a.h5", "--count", 3, "--gallery", "plain.svg")
    run("drive", "a.h5", "--gallery", "paths.svg")
    plain, paths = ({*re.findall(r'fill="(#\w+)"', Path(name).read_text())} for name in ("plain.svg", "paths.svg"))
    assert len(paths - plain) == 7


@pytest.mark.parametrize(
    ("args", "cause"),
    [
        (["none.h5"], "none.h5 cannot be read"),
        (["a.h5", "--laps", 0], "--laps"),
        (["a.h5", "--max-steps", "many"], "--max-steps"),
        (["a.h5", "--gallery", "a.h5"], "named twice"),
        (["a.h5", "--gallery", "a.gif"], ".svg or .png"),
    ],
)
def test_bad_arguments_are_named(args, cause):
    generate("a.h5", "--count", 1)
    assert cause in run("drive", *args, status=2).stderr
