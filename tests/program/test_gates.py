"""Gate courses in the program: making, storing, replaying, importing, exporting and drawing them."""

import json
import subprocess
from pathlib import Path
from xml.etree import ElementTree

import h5py
import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from courses import TILTED, Gates, gates, judge_command
from hills import generated
from program import GENERATORS, TESTS, contents, datasets, generate, run, sets
from readers import read_obj

PRESETS = {
    "default": {},
    "crazyflie": dict(drone_radius=0.07, min_radius=0.25, min_spacing=0.8, arena=4),
    "multigp": dict(drone_radius=0.18, min_radius=2, min_spacing=5, arena=50),
    "split-s": dict(min_spacing=2.7, arena=20),
}
HEADER = "x,y,z,yaw_deg,width,height"
SQUARE = ["6,0,1.5,90,1.5,1.5", "0,6,3.5,180,2,1.5", "-6,0,1.5,-90,1.5,1", "0,-6,2.25,0,1.5,1.5"]


def judge(path, **limits):
    done = subprocess.run(judge_command(path, **limits), capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return json.loads(done.stdout)["mean"]


def refusal(*args):
    before = contents()
    said = run(*args, status=2).stderr
    assert contents() == before
    return said


def write(name, *lines):
    Path(name).write_text("\n".join(lines) + "\n")
    return name


def replay(path, points, *args):
    np.savetxt("points.csv", points, "%.9g", ",")
    return {
        key: np.array(values)
        for key, values in json.loads(run("replay", path, "points.csv", "--json", *args).stdout).items()
    }


@pytest.mark.parametrize(
    "args, limits",
    [
        *((["--preset", name], limits) for name, limits in PRESETS.items()),
        *((["--generator", name], {}) for name in [*GENERATORS[1:], "circuit", "repulsive"]),
        (sets(gates__order="shuffled"), {}),
        (sets(gates__align="path"), {}),
        (sets(gates__order="shuffled", gates__align="path"), {}),
        (sets(gates__max_roll=0.8), {}),
        (sets(gates__stacks=2), {}),
        (TILTED, {}),
    ],
)
def test_courses_pass_the_judge(args, limits):
    summary = gates("a.h5", "--count", 30, "--seed", 1, *args)
    assert summary["count"] == summary["valid"] == 30 >= summary["first_try_valid"] > 0 and summary["seconds"] > 0
    mean = judge("a.h5", **limits)
    assert mean["rise"] > 0.2 and mean["gates"] == pytest.approx(summary["gates"] / 30, abs=1e-3)


def test_threads_shards_and_the_stored_config_give_the_same_file():
    gates("a.h5", "--count", 300, "--threads", 1, *TILTED)
    info = json.loads(run("info", "a.h5", "--json").stdout)
    assert (info["format"], info["valid"]) == ("trackgen-gates", 300)
    gates("b.h5", "--config", write("a.toml", info["config"]), "--threads", 2)
    gates("0.h5", "--count", 170, *TILTED)
    gates("1.h5", "--count", 130, "--first", 170, *TILTED)
    run("merge", "1.h5", "0.h5", "--output", "c.h5")
    assert Path("a.h5").read_bytes() == Path("b.h5").read_bytes() == Path("c.h5").read_bytes()
    assert "both have courses 0 to 169" in refusal("merge", "a.h5", "0.h5", "--output", "d.h5")


def test_the_stored_sample_opens_whole():
    sample = TESTS / "data/gates_v1.h5"
    run("merge", sample, "--output", "copy.h5")
    old, copy = ({name: data.tobytes() for name, data in datasets(path).items()} for path in (sample, "copy.h5"))
    assert copy == old and len(old) == 13
    judge("copy.h5")


@pytest.mark.parametrize(
    "settings, words",
    [
        (dict(gates__drone_radius=0.8), "does not fit through"),
        (dict(gates__count=[64, 64], gates__arena=8), "no course meets these settings"),
        (dict(gates__min_radius=14), "no path was found"),
        (dict(half_width=1), "unknown setting"),
    ],
)
def test_settings_that_no_course_meets(settings, words):
    assert words in refusal("gates", "--count", 10**9, "--output", "a.h5", *sets(**settings))


def test_flagged_courses_are_written_and_skipped():
    summary = gates("a.h5", "--count", 40, "--gallery", "a.svg", *sets(max_attempts=1), status=3)
    assert 0 < summary["valid"] == 40 - sum(summary["invalid"].values())
    done = run("export", "a.h5", "--format", "gates", "--output", "out", status=3)
    assert "has no gates" in done.stderr and len(list(Path("out").iterdir())) == summary["valid"]
    flagged = np.flatnonzero(datasets("a.h5")["courses/valid"] == 0)[0]
    assert "has no gates" in refusal("replay", "a.h5", write("p.csv", "1,2,3"), "--track", flagged)


def test_each_kind_of_file_is_refused_where_the_other_is_needed():
    gates("g.h5", "--count", 2)
    generate("t.h5", "--count", 2)
    for words, *args in [
        ("holds gate courses", "drive", "g.h5"),
        ("holds gate courses", "line", "g.h5", "--output", "o.h5"),
        ("holds gate courses", "merge", "t.h5", "g.h5", "--output", "o.h5"),
        ("holds tracks", "merge", "g.h5", "t.h5", "--output", "o.h5"),
        ("tum is for tracks", "export", "g.h5", "--format", "tum", "--output", "o"),
        ("gates is for gate courses", "export", "t.h5", "--format", "gates", "--output", "o"),
        ("no effect on a gate course", "export", "g.h5", "--format", "obj", "--output", "o", *sets(mesh__tolerance=1)),
        ("is not a gate file", "gates", "--output", "t.h5"),
        ("is not a track file", "generate", "--output", "g.h5"),
        ("which is for tracks", "gates", "--preset", "f1tenth"),
    ]:
        assert words in refusal(*args)
    assert gates("g.h5", "--count", 3)["count"] == 3


def rewritten(config="", **changes):
    """As another program would write a.h5, with only the required objects. A change is a function of the dataset."""
    with h5py.File("b.h5", "w") as file:
        file.attrs.update(format="trackgen-gates", format_version=1, config=config, trackgen_version="")
        for name, data in datasets("a.h5").items():
            if name.split("/")[1] not in ("status", "attempts", "drone_radius"):
                file[name] = changes.get(name.replace("/", "__"), np.array)(data)
    return "b.h5"


@pytest.mark.parametrize("config, radius", [("", 0.2), ("not TOML", 0.2), ("[gates]\ndrone_radius = 0.4", 0.4)])
def test_another_programs_file_has_the_radius_of_its_config(config, radius):
    gates("a.h5", "--count", 1)
    course = Gates("a.h5")
    for margin, hits in [(0.01, False), (-0.01, True)]:
        step = course.world(0, [[x, 0.75 - radius - margin, 0] for x in (-0.5, 0.5)])
        for valid in (np.ones_like, np.zeros_like):
            assert list(replay(rewritten(config, courses__valid=valid), step)["hit"]) == [False, hits]


@pytest.mark.parametrize("valid", [np.ones_like, np.zeros_like])
@pytest.mark.parametrize(
    "changes, words",
    [
        (dict(gates__position=lambda data: data * np.nan), "not finite"),
        (dict(path__position=lambda data: data + np.inf), "not finite"),
        (dict(gates__orientation=np.zeros_like), "quaternion is 0"),
        (dict(gates__frame=np.negative), "not positive"),
        (dict(gates__orientation=lambda data: data[:, :3]), "[n, 4]"),
        (dict(courses__offset=lambda data: np.r_[0, [data[-1]] * 12]), "the limit is 64"),
        (dict(courses__offset=lambda data: data[[0, 2, 1, *range(3, 13)]]), "/courses/offset is out of order"),
        (dict(courses__path_offset=lambda data: data + 1), "does not start with 0"),
        (dict(courses__path_offset=lambda data: data[:-1]), "expected 13"),
    ],
)
def test_damage_is_refused(changes, words, valid):
    gates("a.h5", "--count", 12)
    assert words in refusal("info", rewritten(courses__valid=valid, **changes))


def test_flying_the_stored_path_passes_every_gate_and_hits_nothing():
    gates("a.h5", "--count", 8, *TILTED, *sets(gates__order="shuffled"))
    for index in range(8):
        course = Gates("a.h5", index)
        flown = replay("a.h5", np.r_[course.path, course.path[:1]], "--track", index)
        assert list(np.unique(flown["passed"])) == list(range(course.count + 1))
        assert flown["laps"][-1] == 1 and not flown["hit"].any()
    assert "laps      1\nhits      0\n" in run("replay", "a.h5", "points.csv", "--track", 7).stdout


def test_replay_agrees_with_brute_force():
    gates("a.h5", "--count", 1, *TILTED)
    course, random = Gates("a.h5"), np.random.default_rng(1)
    near = np.repeat(np.arange(300) % course.count, 6)
    points = np.float32(course.position[near] + random.normal(0, 0.9, (len(near), 3))).astype(float)
    flown = replay("a.h5", points)

    # Samples of each step bound its distance from the bars.
    samples = points[:-1, None] + np.linspace(0, 1, 300)[:, None] * np.diff(points, axis=0)[:, None]
    nearest, crossings = np.full(len(samples), np.inf), [[] for _ in points]
    for gate in range(course.count):
        at = abs(course.local(gate, samples))
        for axis in (1, 2):
            gap = np.maximum(at - course.outer[gate], 0)
            gap[..., axis] += np.maximum(course.size[gate, axis - 1] / 2 - at[..., axis], 0)
            nearest = np.minimum(nearest, np.linalg.norm(gap, axis=2).min(axis=1))
        at = course.local(gate, points)
        for row in np.flatnonzero((at[:-1, 0] < 0) & (at[1:, 0] >= 0)):
            t = at[row, 0] / (at[row, 0] - at[row + 1, 0])
            if (abs(at[row] + t * (at[row + 1] - at[row]))[1:] <= course.size[gate] / 2).all():
                crossings[row + 1].append((t, gate))
    hits, misses = nearest <= 0.2, nearest - np.linalg.norm(np.diff(points, axis=0), axis=1) / 598 > 0.2
    assert hits.sum() > 500 and misses.sum() > 500 and (hits | misses).mean() > 0.98
    assert not flown["hit"][0] and flown["hit"][1:][hits].all() and not flown["hit"][1:][misses].any()
    passed = [0]
    for step in crossings[1:]:
        passed.append(passed[-1])
        for _, gate in sorted(step):
            passed[-1] += gate == passed[-1] % course.count
    assert list(flown["passed"]) == passed and list(flown["laps"]) == [count // course.count for count in passed]
    assert passed[-1] > course.count


@pytest.mark.parametrize("kind", ["f1tenth bridge", "flat"])
def test_replay_follows_a_road(kind):
    road = generated(kind)
    along = np.arange(road.count) + 0.5
    points = road.at(along, 0.4)
    flown = replay(road.file, points)
    assert set(flown) == {"arclength", "lateral", "height", "normal"}
    assert (np.float32(flown["arclength"]) == flown["arclength"]).all() and (np.diff(flown["arclength"]) > 0).all()
    assert np.allclose(flown["height"], points[:, 2], 0, 1e-3 * road.width)
    assert np.allclose(abs(flown["lateral"]), 0.1 * road.width, 0.1)
    normal = np.cross(road.at(along + 0.01, 0.4) - points, road.at(along, 0.5) - points)
    assert np.allclose(flown["normal"], normal / (np.linalg.norm(normal, axis=1) * np.sign(normal[:, 2]))[:, None], 0, 1e-3)
    for place in road.passes():
        point = road.at(place, 0.5)
        assert replay(road.file, [point])["height"][0] == pytest.approx(point[2], abs=1e-3)


@pytest.mark.parametrize(
    "text",
    [
        "x,y,z\n0.5,1,2\n3,4,5.5\n",
        "\ufeffA flight\r\nt;Z [m];Y [m];X [m]\r\n0;2;1;0,5\r\n\r\n1;5,5;4;3\r\n",
        "# x y z\n0.5 1 2\n3 4 5.5",
        ",x,y,z\n0,0.5,1,2\n1,3,4,5.5\n",
    ],
)
def test_positions_as_people_save_them(text):
    road = generated("f1tenth")
    replay(road.file, [[0.5, 1, 2], [3, 4, 5.5]])
    Path("saved.csv").write_bytes(text.encode())
    assert run("replay", road.file, "saved.csv").stdout == run("replay", road.file, "points.csv").stdout


@pytest.mark.parametrize(
    "text, words",
    [
        ("", "no rows"),
        ("1,2\n3,4", "2 columns and no header"),
        ("0,1.5,2,3,4,5", "6 columns and no header; expected rows of x,y,z"),
        ("1.5,2,3,4,5", "5 columns and no header"),
        ("x,y\n1,2", "does not name x, y and z"),
        ("x,y,z\n1,2,3\n1,nan,3", "line 3: column 2"),
        ("x,y,z\n1,2,3\n1,2", "line 3: expected 3 columns"),
    ],
)
def test_bad_positions(text, words):
    assert words in refusal("replay", TESTS / "data/gates_v1.h5", write("p.csv", text))


def test_imported_gates_stay_in_place():
    run("import", write("hall.csv", HEADER, *SQUARE), "--output", "a.h5")
    judge("a.h5")
    course, rows = Gates("a.h5"), np.loadtxt(SQUARE, delimiter=",")
    assert (course.position == rows[:, :3]).all() and (course.size == rows[:, 4:]).all()
    assert np.allclose(course.axes[:, 0, :2] @ [1, 1j], np.exp(1j * np.radians(rows[:, 3])), 0, 1e-6)
    moved = [";".join(row.split(",")[::-1]).replace(".", ",") for row in [*SQUARE, SQUARE[0]]]
    done = run("import", write("hall.txt", "Height (m);WIDTH;Yaw [°];Z;Y;X", *moved), "--output", "b.h5")
    assert "repeats the first gate" in done.stderr and Path("a.h5").read_bytes() == Path("b.h5").read_bytes()
    run("export", "a.h5", "--format", "gates", "--output", "out")
    assert Path("out/hall.csv").read_text().startswith(HEADER + "\n")


def test_angles_turn_about_z_then_y_then_x():
    rows = [row + ",-20,35" for row in SQUARE]
    run("import", write("a.csv", HEADER + ",pitch_deg,roll_deg", *rows), "--output", "a.h5")
    wanted = Rotation.from_euler("ZYX", np.loadtxt(rows, delimiter=",")[:, [3, 6, 7]], degrees=True)
    assert np.allclose(Gates("a.h5").axes, wanted.as_matrix().transpose(0, 2, 1), 0, 1e-6)


def test_poses_are_gates_unless_a_road_is_asked_for():
    turn = np.linspace(0, 2 * np.pi, 16, endpoint=False)
    np.savetxt(
        "a.csv",
        np.c_[40 * np.cos(turn), 40 * np.sin(turn), 2 + 0 * turn, turn + np.pi / 2 - np.pi * 2 * (turn > 3)],
        "%f",
        ",",
        header="x,y,z,yaw",
    )
    assert "taken as radians" in run("import", "a.csv", "--output", "a.h5").stderr
    judge("a.h5", arena=90)
    assert "1 tracks" in run("import", "a.csv", "--output", "b.h5", *sets(half_width=3)).stdout
    write("b.csv", *(row.rsplit(",", 1)[0] for row in [HEADER, *SQUARE]))
    run("import", "b.csv", "--output", "a.h5", *sets(gates__height=2))
    assert (Gates("a.h5").size == [[1.5, 2], [2, 2], [1.5, 2], [1.5, 2]]).all()


@pytest.mark.parametrize("preset, more", [*((name, []) for name in PRESETS), ("default", TILTED)])
def test_an_export_comes_back_valid(preset, more):
    gates("a.h5", "--count", 20, "--preset", preset, *more)
    run("export", "a.h5", "--format", "gates", "--output", "out")
    run("import", *sorted(Path("out").iterdir()), "--preset", preset, "--output", "b.h5")
    judge("b.h5", **{**PRESETS[preset], "arena": 1000})
    for index in range(20):
        old, new = Gates("a.h5", index), Gates("b.h5", index)
        assert all((getattr(old, name) == getattr(new, name)).all() for name in ("position", "size", "frame"))
        assert np.allclose(old.axes, new.axes, 0, 1e-6)


@pytest.mark.parametrize(
    "row, settings, words",
    [
        ("0,-6,0.5,0,1.5,1.5", {}, "gates_clash: the opening of gate 3 (line 5) reaches under the floor"),
        ("0,6,3,90,1.5,1.5", {}, "gates_clash: the frames of gate 1 (line 3) and gate 3 (line 5) overlap"),
        ("0,-60,2,0,1.5,1.5", dict(gates__arena=30), "gate 3 (line 5) reaches beyond gates.arena"),
        ("4,-1,2,45,1.5,1.5", dict(gates__min_spacing=3), "gate 3 (line 5) and gate 0 (line 2) are closer"),
        ("0,-6,2,0,0.3,1.5", {}, "path_blocked: a drone of radius 0.2 m does not fit through gate 3"),
        (SQUARE[3], dict(gates__min_radius=9, gates__arena=15), "path_blocked: no path was found from gate 0"),
    ],
)
def test_a_course_that_cannot_be_flown_is_flagged(row, settings, words):
    args = write("a.csv", HEADER, *SQUARE[:3], row), "--output", "a.h5", "--gallery", "a.png", *sets(**settings)
    assert words in run("import", *args, status=3).stderr
    assert list(datasets("a.h5")["courses/valid"]) == [0]
    assert list(replay("a.h5", [[6, -1, 1.5], [6, 0.5, 1.5]])["passed"]) == [0, 1]


@pytest.mark.parametrize(
    "lines, more, words",
    [
        ([HEADER, SQUARE[0]], [], "at least 2 gates"),
        ([HEADER, *(f"{3 * k},0,2,0,1,1" for k in range(65))], [], "limit of 64"),
        ([HEADER, *SQUARE, "1,1,1,0,-1,1"], [], "line 6: column 5"),
        ([HEADER, *SQUARE, "1,1,1,north,1,1"], [], "line 6: column 4"),
        ([HEADER, *SQUARE, "5e5,1,1,0,1,1"], [], "move the origin"),
        ([HEADER + "_ft", *SQUARE], [], "expected metres"),
        ([HEADER.replace("yaw", "heading"), *SQUARE], [], "does not name x, y, z and yaw"),
        ([HEADER.replace("height", "heigth"), *SQUARE], [], "could be gates or a road"),
        (["x,y,z,yaw_deg,size,n", *SQUARE], [], "is unknown; rename that, or set gates.width"),
        ([HEADER + ",tilt_deg", *(row + ",30" for row in SQUARE)], [], "unknown angle"),
        ([HEADER, *SQUARE], sets(half_width=1), "half_width is a setting for roads"),
        ([HEADER, *SQUARE], sets(gates__width=2), "has its own width"),
        ([HEADER, *SQUARE], [TESTS / "data/field/roads/kart.csv"], "import roads and gates apart"),
        (["x,y", "0,0", "1,0", "1,1", "0,1"], ["--preset", "multigp"], "--preset is for gate courses"),
    ],
)
def test_bad_imports(lines, more, words):
    assert words in refusal("import", write("a.csv", *lines), *more, "--output", "a.h5")


def test_obj_holds_the_bars():
    gates("a.h5", "--count", 2, *TILTED)
    run("export", "a.h5", "--format", "obj", "--track", 1, "--output", "out")
    Gates("a.h5", 1).check_frames(read_obj(Path("out/course_000001.obj")))


def test_the_gallery_shows_height():
    def drawn_height(z):
        rows = [SQUARE[0].replace("1.5", str(z), 1), *SQUARE[1:]]
        run("import", write("a.csv", HEADER, *rows), "--output", "a.h5", "--gallery", "a.svg")
        shapes = [(path.get("fill"), path.get("d")) for path in ElementTree.parse("a.svg").getroot()]
        tops = [float(d.split("L")[0].split()[1]) for _, d in shapes]
        is_orange = [int(fill[1:3], 16) > 3 * int(fill[5:], 16) for fill, _ in shapes]
        return tops[1] - np.median(np.array(tops)[is_orange])

    assert drawn_height(7) > drawn_height(1.5) + 50
