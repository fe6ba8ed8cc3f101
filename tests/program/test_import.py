"""trackgen import."""

import json
import re
from pathlib import Path

import h5py
import numpy as np
import pytest

from program import TESTS, generate, run, sets
from roads import (
    CIRCUITS,
    CROSSING,
    EUFS,
    FOLD,
    HEADER,
    TANGLED,
    TOUCH,
    VALID,
    angles,
    assert_same_road,
    check_tracks,
    cone_rows,
    eight,
    farthest,
    imported,
    needs_circuits,
    normals,
    npy,
    oval,
    table,
    turns,
    widths,
    write,
)

REAL = {
    "tum/Monza.csv": (5790.20, -1, VALID),
    "tum/Spa.csv": (7000.05, -1, VALID),
    "tum/Norisring.csv": (2295.75, 1, VALID),
    "tum/Austin.csv": (5507.54, 1, VALID),
    "tum/Suzuka.csv": (5802.88, 0, CROSSING),
    "f1tenth/Monza_centerline.csv": (446.08, -1, FOLD),
    "f1tenth/IMS_centerline.csv": (293.10, 1, VALID),
    "cones/small_track.csv": (None, 1, VALID),
    "cones/QR_Nov_2022.csv": (None, 1, VALID),
    "cones/21_05_2023_cones.csv": (None, 1, VALID),
    "cones/21_05_2023_center_line.csv": (None, 1, VALID),
    "deepracer/reInvent2019_track.npy": (23.12, 1, VALID),
    "deepracer/reinvent_base.npy": (17.67, 1, VALID),
    "deepracer/July_2020.npy": (59.91, -1, VALID),
    "geojson/it-1922.geojson": (5790.3, -1, VALID),
    "geojson/jp-1962.geojson": (5813, 0, CROSSING),
    "geojson/de-1927.geojson": (5144, -1, VALID),
}


@needs_circuits
def test_real_circuits_have_their_length_direction_and_status():
    tracks, said = imported(*(CIRCUITS / name for name in REAL), half_width=7.5, status=3)
    for track, (name, (length, direction, status)) in zip(tracks, REAL.items()):
        assert (turns(track.center), track.status, track.valid, track.seed) == (direction, status, status == VALID, 0), name
        assert length is None or track.length == pytest.approx(length, rel=1e-3), name
    assert [tracks[0].name, tracks[14].name] == [b"Monza", b"Autodromo Nazionale Monza"]
    assert re.search(r"Suzuka.*crosses itself.*line 511 .*line 986 ", said)
    assert "row 39: dropped a repeated point" in said and "row 45: dropped a back-step" in said


@needs_circuits
def test_real_circuits_are_driven():
    imported(*(CIRCUITS / f"tum/{name}.csv" for name in ("Monza", "Spa", "Norisring", "Austin", "Suzuka")), status=3)
    assert json.loads(run("drive", "out.h5", "--json", "--laps", 2).stdout)["finished"] == 5


@needs_circuits
def test_f1tenth_monza_is_narrowed_only_in_its_tightest_corners():
    (track,), said = imported(CIRCUITS / "f1tenth/Monza_centerline.csv", narrow="true")
    assert 0 < (widths(track) < 1.099).mean() < 0.02 and "narrowed the" in said


@needs_circuits
def test_shuffled_cones_give_real_circuits_back():
    random = np.random.default_rng(1)
    given, _ = imported(*(CIRCUITS / f"tum/{name}.csv" for name in ("Austin", "Norisring")))
    files = [
        write(f"{k}.csv", "".join(random.permutation(cone_rows(t.left, t.right, 4, random)))) for k, t in enumerate(given)
    ]
    for found, track in zip(imported(*files)[0], given):
        assert_same_road(found, track)


def test_points_and_widths_stay_as_given_and_reversing_swaps_the_widths():
    rows = oval()
    (track,), said = imported(write("oval.csv", table(rows)))
    assert np.array_equal(track.center, rows[:, :2].astype("f4")) and np.allclose(widths(track), rows[:, 2:], atol=1e-5)
    assert said == "" and track.name == b"oval" and not track.origin.any()
    back = np.roll(rows[::-1], 1, axis=0)
    for settings in ({"reverse": "true"}, {"direction": "cw"}):
        (track,), _ = imported("oval.csv", scale=2, **settings)
        assert np.allclose(track.center, 2 * back[:, :2]) and np.allclose(widths(track), 2 * back[:, [3, 2]], atol=1e-4)
    assert 'direction = "cw"' in json.loads(run("info", "out.h5", "--json").stdout)["config"]


def test_files_as_people_save_them_give_the_same_track():
    rows = oval()
    clean = table(rows)
    lines = clean.splitlines(keepends=True)
    saved = [
        clean.encode("utf-8-sig"),
        *(clean.encode(encoding) for encoding in ("utf-16", "utf-32")),
        *(("\ufeff" + clean).encode(encoding) for encoding in ("utf-16-be", "utf-32-be")),
        clean.replace("\n", "\r\n", 9),
        clean.replace("\n", "\r").rstrip(),
        clean.replace(",", ";").replace(".", ","),
        clean.replace(",", "\t").replace(".", ","),
        clean.replace(",", "  "),
        clean.replace(",", ", ").upper(),
        re.sub(r"[^,\n]+", lambda cell: f'"{cell[0].replace(".", ",")}"', clean),
        clean.replace(",", "\u00a0,\u00a0"),
        clean.replace(",4.", ",+4."),
        clean.replace("\n", ",S\u00fcdkehre\n").encode("latin-1"),
        ("N\u00fcrburgring, 2024, 5148\n\n" + clean[2:]).encode("latin-1"),
        "My oval\n" + "".join(lines[1:]),
        "\n,,,\n".join(lines),
        "".join(lines[:9] + [HEADER[2:]] + lines[9:20] + [HEADER] + lines[20:]),
        clean.replace("\n", ",\n"),
        "".join(["My oval\n", *lines[:9], "My oval\n", HEADER, *lines[9:]]),
        table(rows, "0,1,2,3\n"),
        table(rows[:, [0, 1, 3, 2]], "# x_pos,y_pos,w_tr_left_m,w_tr_right_m\n"),
        table(np.c_[range(40), rows], "type," + HEADER[2:]),
        table(np.c_[rows[:, 3], range(40), rows[:, 1::-1], rows[:, 2]], "Left width (m),id,Y,X,right_width\n"),
        table(np.c_[rows[:, :2], range(40), rows[:, 2:]], ""),
    ]
    tracks, said = imported(write("clean.csv", clean), *(write(f"{k}.txt", content) for k, content in enumerate(saved)))
    for track in tracks[1:]:
        assert np.array_equal(track.left, tracks[0].left) and np.array_equal(track.right, tracks[0].right), track.name
    assert said == ""


def test_each_format_gives_the_same_road():
    center = oval()[:, :2]
    closed = np.r_[center, center[:1]]
    inner, outer = center + 3 * normals(center), center - 3 * normals(center)
    road = np.c_[center, inner, outer][[*range(40), 0]]
    race_line = "# a\n# b\n# s_m; x_m; y_m; psi_rad; kappa_radpm; vx_mps; ax_mps2\n"
    race_rows = table(np.c_[range(41), closed, np.zeros((41, 4))], "").replace(",", "; ")
    contents = [
        table(center, "x,y\n"),
        table(center, ""),
        table(np.c_[center, np.full(40, 6)], ""),
        race_line + race_rows,
        race_rows,
    ]
    contents += [
        npy(array) for array in (road, road.astype(">f4"), np.asfortranarray(road), road[:, [0, 1, 4, 5, 2, 3]], closed)
    ]
    tracks, _ = imported(*(write(f"{k}.dat", content) for k, content in enumerate(contents)), half_width=3)
    for track in tracks:
        assert np.allclose(np.c_[track.center, track.left, track.right], road[:-1], atol=1e-4), track.name


def test_repairs_are_reported_with_their_lines():
    rows = oval()
    back = rows[20] + 0.003 * np.r_[rows[19, :2] - rows[20, :2], 0, 0] / np.hypot(*(rows[19, :2] - rows[20, :2]))
    flawed = np.r_[rows[:6], rows[5:21], [back], rows[21:], rows[:1]]
    (track, overlapping), said = imported(write("a.csv", table(flawed)), write("b.csv", table(np.r_[rows, rows[:3]])))
    assert np.array_equal(track.center, rows[:, :2].astype("f4")) and np.array_equal(overlapping.center, track.center)
    assert sorted(re.findall(r"line (\d+): dropped (.*)", said)) == [
        ("24", "a back-step of 0.003 m"),
        ("42", "3 points that repeat the first ones"),
        ("44", "the repeated closing point"),
        ("8", "a repeated point"),
    ]


@pytest.mark.parametrize(
    "content, cause",
    [
        (table(oval(), "# u,v,w_tr_left_m,w_tr_right_m\n"), "line 1: the header"),
        (table(oval()[:, :3], "# x_ft,y_ft,width_ft\n"), "line 1: the header"),
        (table(oval()[:, :3], "x,y,width\nmm,mm,mm\n"), "line 2: expected a row of numbers"),
        (table(oval(), "x,y,width,half_width\n"), "both a width and a half-width"),
        (table(oval() * (1e-4, 1e-4, 1, 1) + (9.28, 45.6, 0, 0)), "header longitude,latitude"),
    ],
    ids=["names", "feet", "units", "widths", "degrees"],
)
def test_what_would_be_misread_is_refused(content, cause):
    assert cause in run("import", write("a.csv", content), "--output", "out.h5", status=2).stderr


def test_a_source_is_not_overwritten_and_imported_files_are_not_merged():
    clean = table(oval())
    run("import", "--output", write("a.csv", clean), write("b.csv", clean), status=2)
    assert Path("a.csv").read_text() == clean
    imported("a.csv")
    assert "one trackgen import" in run("merge", "out.h5", "--output", "all.h5", status=2).stderr


def test_cones_give_back_a_polygon_if_they_show_its_sides():
    t = angles(12)
    (given,), _ = imported(write("a.csv", table(np.c_[7 * np.cos(t), 7 * np.sin(t), np.full((12, 2), 1.5)])))
    run("export", "out.h5", "--format", "eufs", "--output", "cones", "--set", "cones.spacing=5")
    run("export", "out.h5", "--format", "eufs", "--output", "close", "--set", "cones.spacing=2")
    (on_corners, close), _ = imported("cones/a.csv", "close/a.csv")
    assert_same_road(close, given)
    # Cones that stand only on the corners are also those of a circle.
    assert np.allclose(np.hypot(*on_corners.left.T), 5.5, atol=0.02)


def test_a_road_is_judged_as_float32_holds_it():
    imported(write("thread.csv", table(oval() * (1, 1, 1e-5, 1e-5) + (4000, 4000, 0, 0))), status=3)


def test_utm_coordinates_keep_their_millimetres():
    rows = oval() + (500123.456, 5012345.678, 0, 0)
    (track,), _ = imported(write("utm.csv", table(rows)))
    assert track.frame == 0 and np.abs(track.center + track.origin - rows[:, :2]).max() < 1e-5


def test_geojson_in_all_its_shapes_even_on_the_date_line():
    # At 60 degrees, one of longitude is 55800.0 m and one of latitude 111412.3 m.
    center = oval()[:, :2]
    degrees = center / (55800.0, 111412.3) + (180, 60)
    degrees[:, 0] = (degrees[:, 0] + 180) % 360 - 180
    line = degrees[[*range(40), 0]].tolist()
    shapes = [("LineString", line), ("Polygon", [line]), ("MultiLineString", [line[:9], line[8:]]), ("Point", line[0])]
    features = [{"type": "Feature", "geometry": {"type": kind, "coordinates": at}} for kind, at in shapes]
    features[0]["properties"] = {
        "Name": "Aut\u00f3dromo\x1b" + "\u00e9" * 200,
        "width_left": [1] * 41,
        "width_right": [2] * 41,
    }
    bare = {"type": "LineString", "coordinates": [[*position, 140] for position in line]}
    many = json.dumps({"type": "FeatureCollection", "features": features})
    tracks, said = imported(write("many.json", many), write("007.json", json.dumps(bare).encode("utf-16")), half_width=3)
    assert [track.name.decode() for track in tracks] == ["Aut\u00f3dromo " + "\u00e9" * 122, "many-1", "many-2", "007"]
    for track, expected in zip(tracks, [(2, 1), 3, 3, 3]):
        assert (
            track.frame == 1
            and np.allclose(track.center, center, atol=1e-3)
            and np.allclose(widths(track), expected, atol=1e-4)
        )
    assert "left out 1 " in said


@pytest.mark.parametrize("settings", [{"spacing": 0.4}, {"spacing": 7.3}, {"spacing": 7.3, "smooth": 20}])
def test_resampling_keeps_a_short_pinch(settings):
    t = angles(600)
    for pinch in (1, 200, 203, 599):
        rows = np.c_[100 * np.cos(t), 100 * np.sin(t), np.full(600, 5.0), np.full(600, 6.0)]
        rows[pinch, 2], rows[pinch // 2, 3] = 1.5, 2
        (track,), _ = imported(write("a.csv", table(rows)), **settings)
        turned = np.unwrap(np.arctan2(track.center[:, 1], track.center[:, 0]))
        for border, given in ((track.right, rows[:, 2]), (track.left, rows[:, 3])):
            laid = np.interp(t, turned, np.hypot(*(border - track.center).T), period=2 * np.pi)
            assert (laid - given).max() < 0.01 and laid.min() > 1.499 and (laid < given - 0.01).sum() < 30


@pytest.mark.parametrize("at", [7, 40])
def test_a_dropped_point_leaves_its_narrower_widths(at):
    rows = oval()
    (track,), _ = imported(write("a.csv", table(np.insert(rows, at + (at < 40), [*rows[at % 40, :2], 9, 0.5], axis=0))))
    assert len(track.center) == 40
    found = [np.hypot(*(border - track.center)[at % 40]) for border in (track.right, track.left)]
    assert found == pytest.approx([rows[at % 40, 2], 0.5], abs=1e-4)


def test_resampling_keeps_straights_straight_and_smoothing_removes_noise():
    box = write("box.csv", table([(0, 0), (800, 0), (800, 60), (0, 60)], "x,y\n"))
    (track,), _ = imported(box, half_width=5, spacing=2)
    assert np.allclose(np.hypot(*check_tracks.edges(track.center).T), 2, rtol=0.02)
    assert set(track.center[np.abs(track.center[:, 0] - 400) < 385, 1]) == {0, 60}
    noisy = oval(2000)[:, :2] + np.random.default_rng(2).normal(0, 0.02, (2000, 2))
    imported(write("noisy.csv", table(noisy, "")), half_width=4, status=3)
    (track,), _ = imported("noisy.csv", half_width=4, smooth=3)
    assert farthest(track.center, oval(2000)[:, :2]) < 0.1


def peanut(waist):
    """A loop whose two long sides come within `waist` of each other."""
    t = angles(600)
    return np.c_[200 * np.cos(t), np.sin(t) * (waist / 2 + 150 * np.cos(t) ** 6)]


def test_unsound_roads_are_flagged_with_their_place_and_narrowed_on_request():
    t = angles(200)
    roads = {
        "fold": (np.c_[60 * np.cos(t), 12 * np.sin(t)], FOLD, VALID, "left border folds at ("),
        "ring": (3 * np.c_[np.cos(t), np.sin(t)], FOLD, VALID, "left border folds"),
        "touch": (peanut(7), TOUCH, VALID, "touches itself at ("),
        "eight": (eight(), CROSSING, CROSSING, "crosses itself at (0"),
        "tight": (eight() * (1, 0.2), FOLD, CROSSING, "border folds at ("),
        "back": (np.r_[oval()[:, :2], oval()[::-1, :2] * (1.001, 0.999)], TANGLED, TANGLED, "runs into itself"),
    }
    files = [write(f"{name}.csv", table(road[0], "")) for name, road in roads.items()]
    flagged, said = imported(*files, half_width=4, status=3)
    narrowed, _ = imported(*files, half_width=4, narrow="true", status=3)
    for before, after, (name, (_, status, mended, words)) in zip(flagged, narrowed, roads.items()):
        assert (before.status, before.valid, after.status) == (status, 0, mended), name
        assert re.search(f"{name}.csv.*{re.escape(words)}.*line \\d+ \\(.* m into the lap", said.replace("(-0.", "(0.")), (
            name
        )
        assert np.array_equal(before.center, after.center) and np.allclose(widths(after)[:, 0].max(), 4)


def test_validity_agrees_with_geos_on_random_roads_and_narrowing_mends_them():
    random = np.random.default_rng(3)
    files = []
    for k in range(80):
        t = np.sort(random.uniform(0, 2 * np.pi, 60)) if k % 2 else angles(120)
        radius = 40 + sum(random.uniform(0, 4) * np.cos(m * t + random.uniform(0, 6)) for m in range(2, 9))
        points = np.c_[radius * np.cos(t), radius * np.sin(t)]
        files.append(write(f"{k}.csv", table(np.c_[points, np.tile(random.uniform(0.5, 6, 2), (len(t), 1))])))
    tracks, _ = imported(*files, max_gap=1000, status=3)
    flagged = [track for track in tracks if not track.valid]
    assert 15 < len(flagged) < 65
    for track in flagged:
        assert check_tracks.road_fault(track), track.name
    imported(*files, max_gap=1000, narrow="true")


def test_cones_in_any_order_give_generated_roads_back():
    random = np.random.default_rng(4)
    generate("made.h5", "--count", 6, *sets(direction="random"))
    with h5py.File("made.h5") as file:
        given = list(check_tracks.valid_tracks(file))
    files = []
    for k, track in enumerate(given):
        rows = [*cone_rows(track.left, track.right, 0.15, random), "car_start,{},{},0,0,0,0\n".format(*track.center[0])]
        files += [
            write(f"{k}.csv", EUFS + "".join(rows)),
            write(f"{k}-mixed.csv", "".join(random.permutation(rows + rows[:3]))),
        ]
    tracks, said = imported(*files)
    assert said.count("dropped a repeated cone") == 3 * len(given)
    for track, listed, mixed in zip(given, tracks[::2], tracks[1::2]):
        assert_same_road(listed, track)
        assert np.array_equal(listed.center, mixed.center) and turns(listed.center) == turns(track.center)
        assert np.hypot(*(listed.center[0] - track.center[0])) < 0.01


def test_cones_beside_another_stretch_stray_cones_and_a_crossing():
    random = np.random.default_rng(5)
    given, _ = imported(write("p.csv", table(peanut(3.6), "")), write("e.csv", table(eight(), "")), half_width=1.5, status=3)
    close, crossed = (cone_rows(track.left, track.right, 1.9 + k, random) for k, track in enumerate(given))
    close = [*random.permutation(close), "blue,0,90,0,0,0,0\n"]
    found, said = imported(write("close.csv", "".join(close)), write("crossed.csv", "".join(crossed)), status=3)
    assert [track.status for track in found] == [VALID, CROSSING] and f"line {len(close)}: dropped a blue cone" in said
    for track, original in zip(found, given):
        assert_same_road(track, original)


def edited(line, text):
    lines = table(oval()).splitlines()
    return "\n".join([*lines[: line - 1], text, *lines[line:]])


def geojson(coordinates):
    return json.dumps({"type": "LineString", "coordinates": coordinates})


STRAIGHT_CONES = "".join(f"blue,{4 * k},1.5,0,0,0,0\nyellow,{4 * k},-1.5,0,0,0,0\n" for k in range(20))
HORSESHOE_CONES = "".join(
    f"{tag},{radius * np.cos(t)},{radius * np.sin(t)},0,0,0,0\n"
    for tag, radius in (("blue", 20), ("yellow", 23))
    for t in angles(36)[:31]
)
BAD_FILES = [
    ("", "it is empty"),
    (HEADER, "line 1: no rows follow"),
    (table(oval()[:21]), "the road is open: there is a gap of 120 m from line 22 back to line 2"),
    (table(oval()[:, :2], ""), "needs --set half_width="),
    (table(oval()[:3]), "needs at least 4"),
    (edited(9, "1,abc,2,2"), 'line 9: column 2 is "abc", expected a finite number'),
    (edited(9, "1,nan,2,2"), "line 9: column 2"),
    (edited(9, "#N/A,1,2,2"), "line 9: column 1"),
    (edited(9, "1,,2,2"), "line 9: column 2 is empty"),
    (edited(9, "1,1e30,2,2"), "limit of 1e9"),
    (edited(9, "1,2,-2,2"), "cannot be negative"),
    (edited(9, "1,2,2"), "line 9: expected 4 columns, found 3"),
    (edited(9, "1,5,2,5,2,2"), "line 9: expected 4 columns, found 6"),
    (edited(9, '"1,234",2,2,2'), 'line 9: column 1 is "1,234", which is ambiguous'),
    *(
        (edited(9, f'"{cell}",2,2,2'), f'line 9: column 1 is "{cell}", which has a thousands separator')
        for cell in ("1,234.5", "-1.234,5", "1,234,567", "1 234.5", "1'234", "1\u202f234,5")
    ),
    (edited(9, "1,\u22122.5,2,2"), 'line 9: column 2 is "\u22122.5", which has a typographic minus sign'),
    (table(-oval()[:, :2] - 100, "").replace("-", "\u2212"), 'line 1: column 1 is "\u2212160.000000", which has a typo'),
    (edited(9, "1,2\u00b05,2,2").encode("latin-1"), 'line 9: column 2 is "2\ufffd5", expected a finite number'),
    (table(oval()).encode("utf-16-be"), "UTF-16 without a byte order mark"),
    (edited(9, '"1,2,2,2'), "line 9: a quote is not closed"),
    (edited(9, "y_m,x_m,w_tr_right_m,w_tr_left_m"), "line 9: this header differs"),
    (edited(9, "1" * 70000), "line 9: it is longer than the limit"),
    (edited(2, "ft,ft,ft,ft"), "line 2: expected a row of numbers"),
    (edited(1, "1,abc,2,2"), "line 1: column 2"),
    (edited(1, "x,y,x_m,z"), "line 1: the header has two columns"),
    (edited(1, "x,y,left_width,z"), "one side only"),
    (edited(1, "x (ft),y (ft),right,left"), "does not name x and y in metres"),
    (table(np.c_[oval(), oval()], ""), "8 columns and no header"),
    (EUFS + STRAIGHT_CONES, "the road is open: there is a gap of 76 m"),
    (EUFS + HORSESHOE_CONES, "the road is open: there is a gap of 20 m between the cones of line 32 and line 2"),
    (EUFS + STRAIGHT_CONES + "green,0,0,0,0,0,0", 'line 42: column 1 is "green"'),
    (STRAIGHT_CONES.replace("yellow", "orange"), "0 yellow cones"),
    (npy(np.zeros((9, 5))), "expected (N, 6)"),
    (npy(np.zeros((9, 6), int)), "expected float64"),
    (npy(np.zeros((9, 6)))[:-8], "cut short"),
    (npy(np.full((9, 6), np.inf)), "row 0: inf"),
    (npy(np.zeros((9, 6))).replace(b"(9, 6), }       ", b"(99999999, 6), }"), "the limit is 4000000"),
    ('{"type":\n"LineString",,}', "line 2"),
    ("[" * 100, "unexpected end of input"),
    ("{}{}", "more after its last bracket"),
    ("[[" + "," * 24_000_000, "more values than the limit of 24000000"),
    ('{"type": "GeometryCollection", "geometries": [' * 50000 + "]}" * 50000, "nested deeper than the limit of 200"),
    ("// a circuit\n" + geojson([]), "not valid JSON: parse error at line 1"),
    ('{"x": 1}', "not GeoJSON"),
    (geojson([[9, 45], [9, "45"]]), "position 1: expected two numbers"),
    (geojson((oval()[:, :2] + 500000).tolist()), "position 0: (500060, 500000) is not a longitude"),
    (geojson(oval()[:, :2].tolist()), "not metres"),
    ('<?xml version="1.0"?><OpenDRIVE/>', "it is OpenDRIVE, which import does not read"),
    (b"\x89PNG\r\n\x1a\n", "name its YAML file"),
    (b"\x89HDF\r\n\x1a\n", "an HDF5 file"),
    ("image: a.png\nresolution: 0.05\norigin: [0, 0, 0]\n", 'its image "a.png": it cannot be read'),
    ("image: a.png\norigin: [0, 0, 0]\n", "resolution is missing"),
    ("cones_left: [[1, 2]\n", "not valid YAML: line 2"),
    ("cones_left: []\n" + "#" * 2**21, "limit of 2 MiB"),
    ("<gpx><trk>\n</gpx>", "not valid XML: line 2"),
    ('<gpx><rte><rtept lat="north" lon="9"/></rte></gpx>', 'point 0: lat is "north"'),
    ("<kml>" + "<a/>" * 9 + "=" * 24_000_000, "more tags and attributes than the limit"),
]


@pytest.mark.parametrize(("content", "cause"), BAD_FILES, ids=[cause for _, cause in BAD_FILES])
def test_a_bad_file_is_named_and_nothing_is_written(content, cause):
    said = run("import", write("good.csv", table(oval())), write("bad", content), "--output", "out.h5", status=2).stderr
    assert said.startswith("trackgen: bad: ") and cause in said
    assert sorted(path.name for path in Path().iterdir()) == ["bad", "good.csv"]


@pytest.mark.parametrize(
    ("args", "cause"),
    [
        (["none.csv"], "none.csv: it cannot be read"),
        (["."], "it is a folder"),
        (["huge.csv"], "limit of 512 MiB"),
        (["out.h5"], "named twice"),
        (["a.csv", *sets(halfwidth=1)], 'did you mean "half_width"'),
        (["a.csv", *sets(channels="grip,zone:hold")], 'a.csv: the channel "grip" needs one column of that name'),
        (["a.csv", *sets(half_width=9)], "half_width is set, but every track has widths of its own"),
        (["a.csv", *sets(replace_widths="true")], "needs --set half_width"),
        (["a.csv", *sets(skip=1)], "skip is set, but"),
        (["a.csv", *sets(ring=1)], "ring is set, but"),
        (["a.csv", *sets(borders="true")], "an odd number of lines"),
        (["a.csv", *sets(columns="x,-")], "columns does not name x and y"),
        (["a.csv", *sets(spacing=500)], "a spacing of 500 m"),
        (["a.csv", *sets(smooth=500)], "a quarter of the lap"),
        (["a.csv", *sets(reverse="true", direction="cw")], "both set"),
    ],
)
def test_bad_arguments_are_named(args, cause):
    write("a.csv", table(oval()))
    with open("huge.csv", "wb") as file:
        file.truncate(2**30)
    assert cause in run("import", *args, "--output", "out.h5", status=2).stderr


def test_names_that_h5py_rewrote_are_read_and_a_damaged_crossing_is_noticed():
    imported(write("eight.csv", table(eight(), "")), half_width=2, status=3)
    with h5py.File("out.h5", "r+") as file:
        del file["tracks/name"]
        file["tracks/name"] = ["long" * 100]
    run("info", "out.h5")
    with h5py.File("out.h5", "r+") as file:
        file["points/left"][3] = np.nan
    assert "is flagged crossing but has a value that is not finite" in run("info", "out.h5", status=2).stderr


def test_the_docs_list_every_setting_of_import():
    page = (TESTS.parent / "docs/importing.md").read_text()
    settings = re.findall(r"^  (\S+) = (.*?)  \((.*)\)\n      (.*)$", run("import", "--help").stdout, re.MULTILINE)
    assert settings
    for key, default, _, meaning in settings:
        assert f"| `{key}` | {default} | {meaning} |" in page
