"""trackgen line, by the independent judge of tools/lap_time.py."""

import json
import re
from pathlib import Path

import h5py
import numpy as np
import pytest

from program import GENERATORS, TESTS, datasets, generate, run, sets
from roads import CIRCUITS, angles, imported, needs_circuits, table, write

import lap_time  # isort: skip  (roads puts it on the path)

TUM_CAR = {"margin": 0.75, "lateral": 12, "braking": 12, "acceleration": 5, "top_speed": 70}
# On the lines that TUM publishes, by the same judge: the lap's time, and the integral of the squared curvature.
TUM_LINES = {
    "Austin": (141.12, 0.5139),
    "Monza": (117.56, 0.2356),
    "Norisring": (55.66, 0.2962),
    "Spa": (155.33, 0.4126),
    "Suzuka": (134.71, 0.3644),
}


def line(source, output="lines.h5", *args, status=0, **car):
    assignments = sets(**{f"line__{key}": value for key, value in car.items()})
    return json.loads(run("line", source, "--output", output, "--json", *assignments, *args, status=status).stdout)


def judged(source, **car):
    summary = line(source, **car)
    car.pop("objective", None)
    with h5py.File("lines.h5") as file:
        verdicts = list(lap_time.judge_file(file, car, None))
        stored = file["tracks/line_time"][:]
    assert [verdict["fault"] for verdict in verdicts] == [None] * summary["lines"] and summary["lines"] == summary["count"]
    assert stored == pytest.approx([verdict["line"]["lap_time"] for verdict in verdicts], rel=0.015)
    return verdicts


def of_lines(verdicts, key, curve="line"):
    return np.array([verdict[curve][key] for verdict in verdicts])


@pytest.mark.parametrize(
    "source",
    [
        *(f"--count 10 --generator {name}" for name in GENERATORS),
        *(f"--count 3 --preset {name}" for name in ("f1tenth", "formula-student", "deepracer")),
        "--count 3 --generator repulsive",
        "--count 10 --set width.left=[0.5,1.5] --set width.right=[0.3,0.6] --set direction=random",
        "--count 10 --set spacing=0.15",
    ],
)
def test_the_judge_accepts_each_line_and_each_objective_wins_its_own_measure(source):
    generate("a.h5", *source.split())
    quickest, straightest = judged("a.h5"), judged("a.h5", objective="curvature")
    assert (of_lines(quickest, "lap_time") < of_lines(straightest, "lap_time")).all()
    assert (of_lines(quickest, "lap_time") < 0.95 * of_lines(quickest, "lap_time", "center")).all()
    assert (of_lines(straightest, "curvature_integral") < of_lines(quickest, "curvature_integral")).all()


@pytest.mark.parametrize(
    "car",
    [
        {"margin": 0},
        {"margin": 0.085},
        {"top_speed": 0.1},
        {"acceleration": 30, "braking": 0.05},
        {"acceleration": 6, "braking": 6},
    ],
)
def test_other_cars(car):
    generate("a.h5", "--count", 8)
    judged("a.h5", **car)


@pytest.mark.parametrize(
    "generator, first, spacing, margin",
    [("voronoi", 381, 0.18, 0.02), ("checkpoint", 297, 0.12, 0.08), ("hull", 11, 0.35, 0.02)],
)
def test_coarse_roads_that_need_several_rounds(generator, first, spacing, margin):
    generate("a.h5", "--generator", generator, "--first", first, "--count", 1, *sets(spacing=spacing))
    judged("a.h5", margin=margin)


def test_ten_times_the_points_give_the_same_lap():
    generate("a.h5", "--count", 6)
    generate("b.h5", "--count", 6, *sets(spacing=0.006))
    assert of_lines(judged("b.h5"), "lap_time") == pytest.approx(of_lines(judged("a.h5"), "lap_time"), rel=0.005)


def test_a_line_on_a_rough_road_is_right_or_refused():
    random, files = np.random.default_rng(1), []
    for k in range(30):
        count = random.choice([12, 40, 200, 600])
        t = np.sort(random.uniform(0, 2 * np.pi, count)) if k % 3 == 0 else angles(count)
        radius = 100 + sum(random.normal(0, 12 / j) * np.sin(j * t + random.uniform(0, 6)) for j in range(2, 9))
        widths = random.choice([3, 6, 20]) * np.exp(random.normal(0, random.choice([0, 0.2]), (count, 2)))
        files.append(write(f"{k}.csv", table(np.c_[radius * np.cos(t), radius * np.sin(t), widths])))
    imported(*files, narrow="true", max_gap=1000)
    summary = line("out.h5", status=3)
    with h5py.File("lines.h5") as file:
        faults = [verdict["fault"] for verdict in lap_time.judge_file(file, {}, None)]
        assert faults == [None if status == 1 else "a value is not finite" for status in file["tracks/line_status"]]
    assert summary["lines"] >= 20 and "too_sparse" in summary["no_line"]


@needs_circuits
def test_real_circuits_are_quicker_than_on_tums_lines():
    imported(*(CIRCUITS / f"tum/{name}.csv" for name in TUM_LINES), status=3)
    times, integrals = np.transpose(list(TUM_LINES.values()))
    assert (of_lines(judged("out.h5", **TUM_CAR), "lap_time") < 0.985 * times).all()
    assert (of_lines(judged("out.h5", objective="curvature", **TUM_CAR), "curvature_integral") / integrals).mean() < 0.99


@needs_circuits
def test_other_real_files():
    files = [path for folder in ("cones", "deepracer", "rosmap") for path in sorted((CIRCUITS / folder).iterdir())]
    imported(*(path for path in files if path.suffix != ".png"), TESTS / "data/field/slanted-rungs.npy", narrow="true")
    judged("out.h5")


def test_tracks_without_a_line_get_nan_and_a_cause():
    generate("a.h5", "--count", 12, *sets(half_width_range="[0.05, 0.1]"))
    with h5py.File("a.h5", "r+") as file:
        file["tracks/valid"][0] = 0
    done = run("line", "a.h5", "--output", "b.h5", "--set", "line.margin=0.075", status=3)
    assert re.search("1 no_track.*\n.*too_narrow.*line.margin", done.stdout)
    data = datasets("b.h5")
    found = data["tracks/line_status"] == 1
    assert 0 < found.sum() < 11
    assert np.array_equal(np.isfinite(data["points/line"]).all(axis=1), np.repeat(found, np.diff(data["tracks/offset"])))
    assert "has no line" in run("export", "b.h5", "--format", "raceline", "--output", "out", status=3).stderr
    assert len(list(Path("out").iterdir())) == found.sum()
    narrow = np.argmax(data["tracks/line_status"] == 2)
    assert (
        "no racing line"
        in run("export", "b.h5", "--format", "raceline", "--track", narrow, "--output", "x", status=2).stderr
    )
    assert "no _raceline.csv" in run("export", "b.h5", "--format", "f1tenth", "--track", narrow, "--output", "y").stderr


def test_the_output_is_the_input_with_lines():
    imported(write("ring.csv", table(np.c_[5e5 + 50 * np.cos(angles(80)), 30 * np.sin(angles(80)), np.full((80, 2), 4)])))
    with h5py.File("out.h5", "r+") as file:
        file.attrs["who"], file["tracks"].attrs["many"] = "a team", [1.5, 2]
        file["points/center"].attrs["unit"] = "m"
        file["tracks/rank"], file["notes/a"] = [7], [1, 2, 3]
    line("out.h5", margin=1)
    line("lines.h5", "again.h5")
    line("out.h5", "direct.h5")
    before, after = datasets("out.h5"), datasets("again.h5")
    assert sorted(after.keys() - before.keys()) == [
        "points/line",
        "points/line_speed",
        "tracks/line_status",
        "tracks/line_time",
    ]
    assert all(np.array_equal(values, after[key]) for key, values in datasets("direct.h5").items())
    assert all(np.array_equal(values, after[key]) for key, values in before.items())
    with h5py.File("out.h5") as old, h5py.File("again.h5") as new:
        assert dict(old.attrs).items() <= dict(new.attrs).items() and list(new["tracks"].attrs["many"]) == [1.5, 2]
        assert new["points/center"].attrs["unit"] == "m"
    assert "margin = 1" in run("info", "lines.h5").stdout
    assert "named twice" in run("line", "out.h5", "--output", "out.h5", "--force", status=2).stderr
    assert "line.margin" in run("line", "out.h5", "--output", "x.h5", "--set", "line.margin=-1", status=2).stderr


def test_lines_do_not_depend_on_threads_or_shards_and_survive_a_merge():
    settings = sets(size_range="[0.5, 3]", friction__range="[0.5, 1]")
    for name, first, count in (("all", 0, 50), ("a", 0, 13), ("b", 13, 37)):
        generate(f"{name}.h5", "--first", first, "--count", count, *settings)
        line(f"{name}.h5", f"{name}-lines.h5", "--threads", 1 if name == "all" else 3)
    run("merge", "b-lines.h5", "a-lines.h5", "--output", "merged.h5")
    assert Path("merged.h5").read_bytes() == Path("all-lines.h5").read_bytes()
    assert "has none" in run("merge", "a-lines.h5", "b.h5", "--output", "x.h5", status=2).stderr
    line("b.h5", "b-lines.h5", top_speed=1)
    assert "line.top_speed" in run("merge", "a-lines.h5", "b-lines.h5", "--output", "x.h5", status=2).stderr


def test_the_gallery_colours_a_line_by_its_speed():
    generate("a.h5", "--count", 2, "--gallery", "plain.svg")
    line("a.h5", "b.h5", "--gallery", "lines.svg")
    run("info", "b.h5", "--gallery", "again.svg")
    plain, lines, again = (Path(f"{name}.svg").read_text().lower() for name in ("plain", "lines", "again"))
    assert lines == again and all(colour in lines and colour not in plain for colour in ("#4d7cff", "#fde725"))


@pytest.mark.parametrize("format, name, zero", [("raceline", "a.csv", np.pi / 2), ("f1tenth", "a/a_raceline.csv", 0)])
def test_exports_of_a_line(format, name, zero):
    t = angles(120)
    imported(write("a.csv", table(np.c_[9000 + 60 * np.cos(t), 30 * np.sin(t), np.full((120, 2), 4)])))
    if format == "raceline":
        assert "trackgen line" in run("export", "out.h5", "--format", format, "--output", "x", status=2).stderr
    line("out.h5")
    run("export", "lines.h5", "--format", format, "--output", ".", "--force")
    data, text = datasets("lines.h5"), Path(name).read_text().splitlines()
    assert text[2] == "# s_m; x_m; y_m; psi_rad; kappa_radpm; vx_mps; ax_mps2"
    s, x, y, psi, kappa, speed, acceleration = np.loadtxt(text[3:], delimiter=";").T
    assert np.allclose(np.c_[x, y], (data["points/line"] + data["tracks/origin"])[[*range(120), 0]], rtol=0, atol=1e-6)
    assert np.allclose(speed[:-1], data["points/line_speed"]) and np.allclose(np.diff(s), np.hypot(np.diff(x), np.diff(y)))
    middle = np.exp(1j * (psi + zero))
    assert np.abs(np.angle((middle[1:] + middle[:-1]) / np.diff(x + 1j * y))).max() < 0.01
    assert ((kappa[1:] + kappa[:-1]) / 2 * np.diff(s)).sum() == pytest.approx(2 * np.pi, rel=0.005)
    assert np.allclose(np.diff(speed**2), 2 * acceleration[:-1] * np.diff(s), atol=1e-5)
    assert psi.min() >= (-np.pi if zero else 0) and psi.max() <= (np.pi if zero else 2 * np.pi)


def test_drive_reports_each_lap_against_its_par_and_is_quicker_on_the_line():
    generate("a.h5", "--count", 100)
    line("a.h5")
    middle, racing = (json.loads(run("drive", "a.h5", "--laps", 2, "--json", *more).stdout) for more in ([], ["--line"]))
    assert middle["pars"] == racing["pars"] == pytest.approx(datasets("lines.h5")["tracks/line_time"], abs=1e-3)
    assert racing["finished"] >= 99 and 1 < racing["over_par"]["min"]
    assert racing["over_par"]["mean"] < 0.9 * middle["over_par"]["mean"]


def test_the_page_lists_the_settings_as_the_program_does():
    page = (TESTS.parent / "docs/racing-line.md").read_text()
    settings = re.findall(r"^  (\S+) = (.*?)  \(.*\)\n      (.*)$", run("line", "--help").stdout, re.MULTILINE)
    assert len(settings) == 6 and all(f"| `{key}` | {default} | {meaning} |" in page for key, default, meaning in settings)
