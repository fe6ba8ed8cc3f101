"""trackgen import on the kinds of file that racers have. Those of tests/data/field draw one of three roads."""

import json
import re
import resource
import subprocess
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageDraw
from shapely.geometry import MultiPoint, Polygon

from program import PROGRAM, TESTS, run
from roads import (
    CIRCUITS,
    angles,
    farthest,
    imported,
    in_source,
    needs_circuits,
    normals,
    npy,
    oval,
    table,
    turns,
    widths,
    write,
)

FIELD = TESTS / "data/field"
KART, HALL = {"half_width": 4}, {"half_width": 0.8}


def apart(a, b):
    return max(farthest(a, b), farthest(b, a))


def borders_apart(track, road):
    """Either way round."""
    mine, theirs = (in_source(each, "left", "right") for each in (track, road))
    return min(max(map(apart, mine, theirs)), max(map(apart, mine[::-1], theirs)))


@pytest.mark.parametrize(
    "files, settings, road, within, says",
    [
        ("borders-and-line.csv", {}, "kart", 0.3, ""),
        ("borders-3d.csv", {}, "kart", 0.3, ""),
        ("edge-left.csv edge-right.csv", {"borders": "true"}, "kart", 0.5, ""),
        ("edge-right.csv edge-left.csv", {"borders": "true"}, "kart", 0.5, ""),
        ("pixel-steps.csv", {"narrow": "true"}, "hall", 0.15, "smoothed"),
        ("y-up.csv", KART, "kart", 0.3, "y is taken as the height"),
        ("y-down.csv", {**KART, "mirror": "true"}, "kart", 0.3, ""),
        ("session.csv", KART, "kart", 2, r"kept one, from line \d+ to line \d+"),
        ("no-fix.csv", KART, "kart", 1, "dropped 4 rows"),
        ("logger-header.csv", KART, "kart", 0.5, ""),
        ("noisy-cones.csv", {"smooth": 10}, "cones", 0.5, "starts at .* counter-clockwise"),
        ("noisy-cones.csv", {"smooth": 10, "spacing": 1}, "cones", 0.5, ""),
        ("map-slam.yaml", {}, "hall", 0.2, "speck"),
        ("map-outline.yaml", {}, "hall", 0.15, ""),
        ("mpcc.json", {}, "hall", 0.05, ""),
        ("waypoints.json", {}, "hall", 0.05, ""),
        ("pacsim.yaml", {}, "cones", 0.5, r"starts at \(-1.62\d, 20.69\d\)"),
        ("fssim.yaml", {}, "cones", 0.5, r"starts at \(-1.62\d, 20.69\d\)"),
        ("route.gpx", KART, "kart", 0.5, ""),
        ("path.kml", KART, "kart", 0.5, ""),
        ("osm-ways.geojson", KART, "kart", 0.5, "feature 1, which is a pit lane"),
    ],
)
def test_a_field_input_gives_its_road_however_it_is_saved(files, settings, road, within, says):
    (expected,), _ = imported(FIELD / f"roads/{road}.csv")
    paths = [FIELD / name for name in files.split()]
    (track,), said = imported(*paths, **settings)
    assert borders_apart(track, expected) < within and turns(track.center) == 1 and re.search(says, said)
    for image in FIELD.glob("map-*.p??"):
        write(image.name, image.read_bytes())
    for save in (
        lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
        lambda text: ("\n\n" + text.replace("\n", "\n\n")).encode("utf-16"),
        lambda text: (
            text.upper()
            .replace("MAP-SLAM.PGM", "map-slam.pgm")
            .replace("MAP-OUTLINE.PNG", "map-outline.png")
            .replace("<?XML VERSION", "<?xml version")
            .replace("ENCODING", "encoding")
        ),
    ):
        (again,), _ = imported(*(write(f"{k}.txt", save(path.read_text())) for k, path in enumerate(paths)), **settings)
        assert np.array_equal(again.left, track.left)


@pytest.mark.parametrize("name", ["speed-column.csv", "yaw-speed.csv", "overshoot.csv"])
def test_a_waypoint_log_gives_its_centerline(name):
    (hall,), _ = imported(FIELD / "roads/hall.csv")
    (track,), _ = imported(FIELD / name, **HALL)
    assert apart(track.center, hall.center) < 0.1 and np.allclose(widths(track), 0.8, atol=1e-5)


@pytest.mark.parametrize(
    "name, cause", [("hill-climb.csv", "open"), ("speed-column.csv", "column 3"), ("lap.nmea", "NMEA"), ("lap.vbo", "VBO")]
)
def test_a_field_input_is_refused_by_its_cause(name, cause):
    assert cause in imported(FIELD / name, status=2)[1]


def test_slanted_rungs_are_sound_and_are_not_resampled_into_width():
    (track,), _ = imported(FIELD / "slanted-rungs.npy")
    assert track.length == pytest.approx(42.9, abs=0.05)
    (even,), _ = imported(FIELD / "slanted-rungs.npy", spacing=0.1, narrow="true")
    road = Polygon(track.right, [track.left]).buffer(0.03)
    assert road.contains(MultiPoint(np.r_[even.left, even.right]))


@pytest.mark.parametrize(
    "header",
    [
        "PositionX,PositionY,w_r,w_l",
        "%pose.position.x,pose.position.y,d_right,d_left",
        "# x_c,y_c,w_r,w_l",
        "# columns: x y right left",
        "% x y right left",
        "x [m] y [m] right [m] left [m]",
        "East (m),North (m),right,left\nm,m,m,m",
    ],
)
def test_names_of_columns(header):
    rows = table(oval(), "")
    (track, plain), _ = imported(
        write("a", header + "\n" + (rows if "," in header else rows.replace(",", " "))), write("b", rows)
    )
    assert np.array_equal(track.left, plain.left)


def test_a_border_that_is_one_point_is_flagged():
    center = oval()[:, :2]
    assert "borders_fold" in imported(write("a.npy", npy(np.c_[center, 0 * center, 2 * center])), status=3)[1]


def test_tables_from_pandas_and_fortran():
    rows = oval() - (59, 0, 0, 0)
    rows[:, 2:] = 3
    contents = [
        table(rows[:, :2], "0,1\n"),
        table(rows[:, :3] * (1, 1, 2), "0,1,2\n"),
        ",0,1,2,3\n" + "".join(f"{k},{line}" for k, line in enumerate(table(rows, "").splitlines(True))),
        "".join(" ".join(f"{value:.9e}".replace("e", "D") for value in row) + "\n" for row in rows),
    ]
    for track in imported(*(write(f"{k}.csv", content) for k, content in enumerate(contents)), half_width=3)[0]:
        assert np.allclose(track.center, rows[:, :2], atol=1e-5) and np.allclose(widths(track), 3, atol=1e-4)


def test_unnamed_columns_that_cannot_be_widths():
    center = oval()[:, :2]
    heading = np.arctan2(*normals(center).T * [[-1], [1]]) % (2 * np.pi)
    speed = 3 + np.sin(angles(40))
    for extra in (
        [heading, speed],
        [speed, np.degrees(heading)],
        [np.arange(1, 41), speed],
        [0 * speed],
        [speed - 3],
        [0.1 + 0 * speed, speed],
        [0.05 + 0 * speed],
    ):
        name = write("a.csv", table(np.column_stack([center, *extra]), ""))
        assert "which has no name" in imported(name, status=2)[1]
        assert np.allclose(widths(imported(name, half_width=2)[0][0]), 2, atol=1e-5)
    name = write("a.csv", table(np.c_[center, speed], ""))
    advice = re.search(r"--set columns=([\w,]+)", imported(name, status=2)[1])[1]
    assert np.allclose(widths(imported(name, columns=advice)[0][0]).sum(axis=1), speed, atol=1e-4)


def test_columns_and_scale_settle_a_table_in_other_units():
    rows = oval() + (9000, 7000, 0, 0)
    name = write("a.csv", table(np.c_[range(40), 1000 * rows], "t,x_mm,y_mm,a,b\ns,mm,mm,mm,mm\n"))
    assert "--set columns" in imported(name, status=2)[1]
    (track,), _ = imported(name, columns="-,x,y,right,left", scale=0.001)
    assert np.allclose(*in_source(track, "center"), rows[:, :2], atol=1e-3) and np.allclose(
        widths(track), rows[:, 2:], atol=1e-3
    )


def test_mirror_start_and_replaced_widths():
    name = write("a.csv", table(oval() + (5e5, 4e6, 0, 0)))
    (plain,), _ = imported(name)
    (track,), _ = imported(name, mirror="true")
    assert np.allclose(*in_source(track, "right"), in_source(plain, "left")[0] * (1, -1), rtol=0, atol=1e-4)
    assert np.allclose(widths(imported(name, half_width=1, replace_widths="true")[0][0]), 1, atol=1e-5)
    closed = np.r_[plain.center, plain.center[:1]]
    for start, settings in [(100, {}), (-7, {}), (100, {"reverse": "true"}), (100, {"spacing": 1, "direction": "cw"})]:
        (track,), _ = imported(name, start=start, **settings)
        mark = (-start if settings else start) % plain.length
        expected = [np.interp(mark, np.r_[plain.arclength, plain.length], axis) for axis in closed.T]
        within = 0.4 if "spacing" in settings else 1e-3  # Resampling rounds the corners.
        assert np.hypot(*(track.center[0] - expected)) < within and borders_apart(track, plain) < within


def test_borders_that_do_not_face_each_other():
    inner, outer = (size * oval(count)[:, :2] for size, count in ((0.85, 70), (1, 90)))
    outer = np.roll(outer[::-1], 31, axis=0)
    rows = [",".join(map(str, [*(inner[k] if k < 70 else ("", "")), *outer[k]])) for k in range(90)]
    rings = [(np.r_[ring, ring[:1]] / (111319.49, 110574.27)).tolist() for ring in (inner, outer)]
    files = [
        write("a.csv", "\n".join(["inner_x,inner_y,outer_x,outer_y", *rows])),
        write("b.json", json.dumps({"type": "Polygon", "coordinates": rings})),
    ]
    for track in imported(*files)[0]:
        assert apart(track.left, inner) < 0.1 and apart(track.right, outer) < 0.1
    far = write("far.csv", table(outer + (200, 0), "x,y\n"))
    assert "side by side" in imported(write("in.csv", table(inner, "x,y\n")), far, borders="true", status=2)[1]


def test_borders_of_an_oval_that_run_opposite_ways_row_by_row():
    inner, outer = (size * oval(90)[:, :2] for size in (0.85, 1))
    (track,), _ = imported(write("a.csv", table(np.c_[inner, outer[::-1]], "left_x,left_y,right_x,right_y\n")))
    assert apart(track.left, inner) < 0.1 and apart(track.right, outer) < 0.1


def test_kml_without_a_declaration_and_with_one_long_line():
    points = " ".join(f"{9 + x / 76056:.9f},{47 + y / 111171:.9f}" for x, y in 20 * oval(4000)[[*range(4000), 0], :2])
    name = write("a", f"<kml><Placemark><LineString><coordinates>{points}</coordinates></LineString></Placemark></kml>")
    assert len(imported(name, half_width=2)[0][0].center) == 4000


def features(*ways):
    shapes = [
        {"properties": tags, "geometry": {"type": "LineString", "coordinates": (line / (111319.49, 110574.27)).tolist()}}
        for tags, line in ways
    ]
    return write("a.geojson", json.dumps({"type": "FeatureCollection", "features": shapes}))


RING = oval()[[*range(40), 0], :2]


@pytest.mark.parametrize("width", [6, "6", "6.0 m", "6,0", [6] * 41, ["6"] * 40])
def test_a_width_in_geojson(width):
    assert np.allclose(widths(imported(features(({"width": width}, RING)))[0][0]), 3, atol=1e-4)


def test_a_width_that_is_no_number_is_refused_until_it_is_replaced():
    name = features(({"width": "20 ft"}, RING))
    assert "replace_widths" in imported(name, half_width=2, status=2)[1]
    imported(name, half_width=2, replace_widths="true")


def test_ways_in_any_order_and_direction():
    random = np.random.default_rng(0)
    shortcut, dead_end = np.array([RING[4], (0, 15), RING[17]]), np.array([RING[30], (0, -60)])
    for _ in range(5):
        cuts = [0, *np.sort(random.choice(range(5, 36), 4, replace=False)), 40]
        ways = [({"name": "A", "width": 4}, RING[a : b + 1]) for a, b in zip(cuts, cuts[1:])]
        short = np.argmin(np.diff(cuts))
        ways[short] = ({"name": "A"}, ways[short][1][::-1])
        ways = [ways[k] for k in random.permutation(5)]
        for extra in ([], [({"raceway": "pitlane"}, shortcut)], [({}, shortcut), ({"name": "A"}, dead_end)]):
            (track,), said = imported(features(*ways, *extra), half_width=2)
            assert apart(track.center, RING[:-1]) < 1e-3 and turns(track.center) == 1 and ("left out" in said) == bool(extra)
    name = features(*ways, ({"name": "A"}, shortcut))
    assert re.search("forks where features .*5 meet.*skip", imported(name, half_width=2, status=2)[1])
    assert apart(imported(name, half_width=2, skip=5)[0][0].center, RING[:-1]) < 1e-3


def draw_map(rings, fill, name="map.png", size=(300, 200), **keys):
    """With pixels of 0.5 m about the origin."""
    picture = Image.new("L", size, 0 if fill else 255)
    for k, ring in enumerate(rings):
        points = [(size[0] / 2 + 2 * x - 0.5, size[1] / 2 - 2 * y - 0.5) for x, y in ring]
        ImageDraw.Draw(picture).polygon(points, 255 * (k == 0) if fill else None, None if fill else 0)
    picture.save(name)
    keys = {"image": name, "resolution": 0.5, "origin": [-size[0] / 4, -size[1] / 4, 0], **keys}
    return write("map.yaml", "".join(f"{key}: {value}\n" for key, value in keys.items()))


def test_maps_in_any_style():
    center = oval(200)[:, :2]
    outer, inner = center - 4 * normals(center), center + 4 * normals(center)

    def assert_is_road(**settings):
        (track,), _ = imported("map.yaml", **settings)
        assert max(apart(track.left, inner), apart(track.right, outer)) < 2 * 0.5  # pixels

    draw_map([outer, inner], fill=False, name="map.pgm", image="/home/robot/map.pgm")
    assert_is_road()
    for mode in ("1", "P", "RGB", "LA"):
        draw_map([outer, inner], fill=True)
        Image.open("map.png").convert(mode).save("map.png")
        assert_is_road()
    draw_map([outer, inner], fill=True, negate=1)
    write(
        "map.png", b"P2 300 200 9\n" + " ".join(str(9 - value // 28) for value in Image.open("map.png").getdata()).encode()
    )
    assert_is_road()
    draw_map([outer, inner, [(-72, -47), (72, -47), (72, 47), (-72, 47)]], fill=False)
    assert "ring 2 is about 7" in imported("map.yaml", status=2)[1]
    assert_is_road(ring=2)


def test_maps_without_one_lap_are_refused():
    outer, small = 1.1 * oval()[:, :2], 0.35 * oval()[:, :2]
    assert "forks round an island" in imported(draw_map([outer, small + (26, 0), small - (26, 0)], True), status=2)[1]
    assert "no ring" in imported(draw_map([small], False), status=2)[1]
    write("map.png", b"P5 20000 20000 255\n")
    assert "the limit is" in imported("map.yaml", status=2)[1]


def test_the_hall_round_a_broken_road_is_not_taken_for_it():
    center = oval(200)[:, :2]
    draw_map(
        [center - 4 * normals(center), center + 4 * normals(center), [(-72, -47), (72, -47), (72, 47), (-72, 47)]], False
    )
    picture = Image.open("map.png")
    ImageDraw.Draw(picture).line([(150, 32), (150, 48)], 0)
    picture.save("map.png")
    assert "a line across it" in imported("map.yaml", status=2)[1]


def test_force_spares_the_image_of_a_map():
    draw_map([1.1 * oval()[:, :2], 0.9 * oval()[:, :2]], True)
    before = Path("map.png").read_bytes()
    for outputs in (["--output", "map.png"], ["--output", "out.h5", "--gallery", "map.png"]):
        assert "named twice" in run("import", "map.yaml", *outputs, "--force", status=2).stderr
    assert Path("map.png").read_bytes() == before and not Path("out.h5").exists()


def test_the_grounds_of_a_raceway_are_no_track():
    name = features(({"leisure": "sports_centre"}, 3 * RING), ({"highway": "raceway"}, RING))
    (track,), said = imported(name, half_width=2)
    assert apart(track.center, RING[:-1]) < 1e-3 and "scenery" in said


@pytest.mark.skipif(b"__asan_init" in Path(PROGRAM).read_bytes(), reason="ASan cannot start in so little memory")
def test_running_out_of_memory_is_an_error_and_leaves_nothing():
    name = features(*[({"width": 4}, RING)] * 6000)
    said = set()
    for megabytes in range(40, 200, 12):
        limit = lambda size=megabytes << 20: resource.setrlimit(resource.RLIMIT_DATA, (size // 3, size // 3))  # noqa: E731
        done = subprocess.run([PROGRAM, "import", name, "--output", "out.h5"], capture_output=True, preexec_fn=limit)
        said.add(done.stderr[-14:])
        assert done.returncode >= 0 and not list(Path().glob("*.partial"))
    assert b"out of memory\n" in said


def test_the_gallery_shows_the_source_the_repairs_and_the_fault():
    def colours(name, status):
        run("import", name, "--output", "out.h5", "--gallery", "g.svg", status=status)
        return [Path("g.svg").read_text().lower().count(colour) for colour in ("#35a2f5", "#f5a623", "#d13b3b")]

    assert colours(write("a.csv", table(oval())), 0) == [1, 1, 0]
    assert colours(write("a.csv", table(oval()[[0, *range(40), 39]])), 0) == [1, 3, 0]
    assert colours(FIELD / "pixel-steps.csv", 3) == [1, 1, 2]


@needs_circuits
def test_real_maps_give_roads_on_their_free_pixels():
    (monza, *others), _ = imported(CIRCUITS / "f1tenth/Monza_map.yaml", *sorted(CIRCUITS.glob("rosmap/*.yaml")))
    assert apart(monza.center, np.loadtxt(CIRCUITS / "f1tenth/Monza_centerline.csv", delimiter=",")[:, :2]) < 0.35
    for track, (name, origin) in zip(others, [("berlin", (-11.60654, -26.520793)), ("skirk", (-7.801, -16.388))]):
        greys = np.array(Image.open(CIRCUITS / f"rosmap/{name}.png").convert("L"))[::-1]
        points = np.concatenate([track.center + 0.9 * (border - track.center) for border in (track.left, track.right)])
        column, row = ((points - origin) / 0.05).astype(int).T
        assert (greys[row, column] > 200).all()


@needs_circuits
@pytest.mark.parametrize("format", ["tum", "f1tenth", "eufs", "deepracer", "geojson"])
def test_real_circuits_come_back_from_their_exports(format):
    files = sorted(path for path in CIRCUITS.glob("*/*") if path.suffix in (".csv", ".npy", ".geojson", ".yaml"))
    files = [path for path in files if path.name != "split_s_gates.csv"]
    given, _ = imported(*files, half_width=6, narrow="true", status=3)
    Path("out.h5").rename("given.h5")
    for k, track in enumerate(given):
        status = 0 if track.valid else 3
        run("export", "given.h5", "--format", format, "--track", k, "--output", f"e{k}", status=status)
        paths = [path for path in Path(f"e{k}").rglob("*.*") if path.suffix != ".png" and "raceline" not in path.name]
        assert paths
        for path in paths:
            if not track.valid and path.suffix == ".yaml":
                assert re.search("crosses itself|rings", imported(path, status=2)[1])
                continue
            (back,), _ = imported(path, narrow="true", status=status)
            if back.frame != track.frame:  # Degrees and metres meet at the track's origin.
                back.frame, back.origin = track.frame, track.origin
            assert borders_apart(back, track) < 0.25 * np.median(widths(track).sum(axis=1)), path
