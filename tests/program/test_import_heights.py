"""trackgen import on files with heights, banks and bridges."""

import json
import re

import h5py
import numpy as np
import pytest

from program import TESTS, run, sets
from roads import (
    CIRCUITS,
    CROSSING,
    FOLD,
    TOUCH,
    VALID,
    angles,
    check_3d,
    eight,
    imported,
    needs_circuits,
    normals,
    table,
    write,
)

FIELD = TESTS / "data/field"
SURVEY = "x_m,y_m,w_tr_right_m,w_tr_left_m,z_m,banking_rad\n"
BOUNDS = "right_bound_x,right_bound_y,right_bound_z,left_bound_x,left_bound_y,left_bound_z\n"


def ground(points):
    return 300 + 0.05 * points[:, 0] + 4 * np.sin(points[:, 1] / 40)


def lean(points):
    return -0.1 + 0.0004 * points[:, 0] + 0.0003 * points[:, 1]


def plan(t):
    return np.c_[200 * np.cos(t), 110 * np.sin(t) + 15 * np.cos(2 * t)]


def survey(count=240):
    """Counter-clockwise, with the columns of SURVEY."""
    points = plan(angles(count))
    return np.c_[points, np.full(count, 3.0), np.full(count, 5.0), ground(points), lean(points)]


def border(t, offset):
    """Its x, y and z, at this distance to the left."""
    points = plan(t)
    ahead = plan(t + 1e-4) - points
    aside = ahead[:, ::-1] * (-1, 1) / np.hypot(*ahead.T)[:, None]
    return np.c_[points + offset * aside, ground(points) + offset * np.tan(lean(points))]


def flyover(gap, count=200):
    """A figure of eight whose earlier pass is `gap` above the later, with the columns of SURVEY."""
    heights = gap / 2 * np.tanh(6 * np.sin(angles(count) + 0.3)) / np.tanh(6)
    return np.c_[eight(count), np.full((count, 2), 4.0), heights, np.zeros(count)]


def degrees(points):
    return points / (76056, 111171) + (9, 47)


def geojson(rows):
    return json.dumps({"type": "LineString", "coordinates": [*rows, rows[0]]})


def gpx(points, heights):
    rows = (f'<trkpt lat="{y:.8f}" lon="{x:.8f}"><ele>{z:.3f}</ele></trkpt>' for (x, y), z in zip(degrees(points), heights))
    return f"<gpx><trk><trkseg>{''.join(rows)}</trkseg></trk></gpx>"


def kml(points, heights, mode):
    rows = " ".join(f"{x:.8f},{y:.8f},{z:.3f}" for (x, y), z in zip(degrees(points), heights))
    line = f"<LineString><altitudeMode>{mode}</altitudeMode><coordinates>{rows}</coordinates></LineString>"
    return f"<kml><Placemark>{line}</Placemark></kml>"


def one(content, **settings):
    (track,), said = imported(write("road", content), **settings)
    return track, said


def refusal(content, **settings):
    return imported(write("road", content), status=2, **settings)[1]


def audit(**limits):
    with h5py.File("out.h5") as file:
        report = check_3d.audit(file, check_3d.Limits(**limits))
    assert report["faults"] == {} and report["sound"] == report["count"]
    return report["mean"]


def attribute(name):
    with h5py.File("out.h5") as file:
        return file.attrs[name]


def metres(track):
    """The centerline of a track whose file was in degrees(), in the coordinates of plan()."""
    return track.center + (track.origin - (9, 47)) * (76056, 111171)


def steepest(track):
    return np.abs(check_3d.edges(track.elevation) / np.hypot(*check_3d.edges(track.center).T)).max()


@pytest.mark.parametrize(
    "header, height_unit, bank_unit",
    [
        (SURVEY, 1, 1),
        ("x,y,right,left,z,banking\n", 1, 1),
        ("X,Y,Right,Left,Elevation (m),Bank angle (°)\n", 1, np.pi / 180),
        ("pos_x,pos_y,right,left,pos_z,banking_deg\n", 1, np.pi / 180),
        ("x,y,right,left,Altitude [ft],superelevation_rad\n", 0.3048, 1),
        ("x,y,right,left,height,bank\nm,m,m,m,ft,deg\n", 0.3048, np.pi / 180),
    ],
)
@pytest.mark.parametrize("saved", ["plain", "by a German spreadsheet"])
def test_heights_and_banks_are_kept_under_any_usual_name(header, height_unit, bank_unit, saved):
    rows = survey()
    text = table(rows / (1, 1, 1, 1, height_unit, bank_unit), header)
    if saved != "plain":
        text = ("Survey\n\n" + text.replace(",", ";").replace(".", ",")).replace("\n", "\r\n").encode("cp1252")
    track, said = one(text)
    assert said == "" and attribute("format_version") == 2 and track.bridges == 0
    assert np.abs(track.elevation - rows[:, 4]).max() < 1e-4 and np.abs(track.banking - rows[:, 5]).max() < 1e-6


@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"spacing": 1},
        {"spacing": 9},
        {"smooth": 10},
        {"start": 101.5},
        {"reverse": "true"},
        {"mirror": "true"},
        {"scale": 0.1},
        {"mirror": "true", "direction": "ccw", "scale": 2, "spacing": 3, "smooth": 8, "start": -40},
        {"half_width": 2, "replace_widths": "true"},
    ],
    ids=str,
)
@pytest.mark.parametrize("given", ["widths", "borders", "borders named the wrong way", "uneven borders"])
def test_heights_follow_their_points(given, settings):
    left, right = border(angles(240), 4), border(angles(240), -4)
    text = {
        "widths": lambda: table(np.repeat(survey(), 1 + (np.arange(240) == 50), axis=0), SURVEY),
        "borders": lambda: table(np.c_[right, left], BOUNDS),
        "borders named the wrong way": lambda: table(np.c_[left, right], BOUNDS),
        "uneven borders": lambda: table(np.c_[border(-angles(240) + 1, -4)[::-1], left], BOUNDS),
    }[given]()
    track, _ = one(text, **settings)
    scale, mirrored = settings.get("scale", 1), "mirror" in settings
    points = track.center / scale * (1, -1 if mirrored else 1)
    # The outside of the lap stays the higher side.
    runs_ccw = (check_3d.cross(track.center, check_3d.after(track.center))).sum() > 0
    assert runs_ccw == ("direction" in settings or not (mirrored or "reverse" in settings))
    assert np.abs(track.elevation / scale - ground(points)).max() < 0.02
    assert np.abs(track.banking - (1 if runs_ccw else -1) * lean(points)).max() < 0.005
    audit()


def test_borders_get_their_own_heights_back():
    left, right = border(angles(100), 6), border(angles(100), -2)
    track, _ = one(table(np.c_[right, left][[*range(100), 0]], BOUNDS))
    rise = np.hypot(*(track.left - track.center).T) * np.tan(track.banking)
    assert np.abs(np.c_[track.elevation + rise - left[:, 2], track.elevation - rise - right[:, 2]]).max() < 1e-4


def test_borders_in_two_files_give_the_bank():
    files = [write(f"{count}.csv", table(border(angles(count), aside), "x,y,z\n")) for count, aside in ((300, -4), (211, 4))]
    (track,), _ = imported(*files, borders="true")
    assert np.abs(track.elevation - ground(track.center)).max() < 0.02
    assert np.abs(track.banking - lean(track.center)).max() < 0.005


def test_resampling_adds_no_kinks_and_takes_no_grade_for_a_bank():
    one(table(survey(), SURVEY), spacing=0.5)
    audit(min_radius=300)  # The road's own is about 400.
    t = angles(240)
    track, _ = one(table(np.c_[border(t - 0.01, -4), border(t + 0.01, 4)], BOUNDS), spacing=2)
    assert np.abs(track.banking - lean(track.center)).max() < 0.005


def test_narrowing_keeps_the_surface():
    rows = survey()
    rows[:, 1] *= 0.15
    assert one(table(rows, SURVEY), status=3)[0].status == FOLD
    track, said = one(table(rows, SURVEY), narrow="true")
    assert "narrowed" in said and np.allclose(np.c_[track.elevation, track.banking], rows[:, 4:], atol=1e-4)


def test_a_flat_file_stays_version_1_and_flatten_makes_any_file_flat():
    rows = survey()
    flat, _ = one(table(rows[:, :4]))
    config = attribute("config")
    assert not re.search("flatten|bridge|elevation", config)
    damaged = table(rows, SURVEY).replace(f"{rows[7, 4]:.6f}", "oops")
    for text, settings in [
        (table(rows * (1, 1, 1, 1, 0, 0), SURVEY), {}),
        (table(rows[:, :4], SURVEY).replace("\n", ",,\n"), {}),
        (damaged, {"flatten": "true"}),
    ]:
        track, _ = one(text, **settings)
        assert attribute("format_version") == 1 and vars(track).keys() == vars(flat).keys()
        assert all(np.array_equal(value, vars(flat)[name]) for name, value in vars(track).items())
        assert attribute("config").replace("flatten = true\n", "") == config
    assert "flatten = true" in attribute("config")


def test_a_level_road_keeps_its_height_and_a_flat_one_beside_it_gets_zeros():
    rows = survey()
    rows[:, 4:] = 12.5, 0
    flat, level = imported(write("a.csv", table(rows[:, :4])), write("b.csv", table(rows, SURVEY)))[0]
    assert set(flat.elevation) == set(level.banking) == {0} and set(level.elevation) == {12.5}


@pytest.mark.parametrize(
    "column, cell, cause",
    [
        (4, "", "the height is missing"),
        (4, "NaN", "the height is missing"),
        (4, "inf", "expected a finite number"),
        (4, "12 m", "expected a finite number"),
        (4, "5e6", "the height is past the limit"),
        (5, "", "the bank is missing"),
        (5, "-9", "name the column banking_deg"),
    ],
)
def test_a_bad_height_is_refused_with_its_line_and_the_remedy(column, cell, cause):
    rows = [line.split(",") for line in table(survey(), SURVEY).splitlines()]
    rows[9][column] = cell
    text = "\n".join(map(",".join, rows))
    assert re.search(f"line 10: .*{cause}.*--set flatten=true", refusal(text))
    one(text, flatten="true")


def test_banks_that_cannot_be_radians_are_degrees_unless_they_are_few():
    rows, header = survey(), SURVEY.replace("_rad", "")
    track, said = one(table(rows * (1, 1, 1, 1, 1, 180 / np.pi), header))
    assert "taken as degrees" in said and np.abs(track.banking - rows[:, 5]).max() < 1e-6
    rows[7, 5] = 9
    assert "banking_deg or banking_rad" in refusal(table(rows, header))


def test_doubtful_and_impossible_banks_are_refused():
    rows = survey()
    rows[:, 5] = -1
    assert "banking_deg or banking_rad" in refusal(table(rows, SURVEY.replace("_rad", "")))
    assert set(one(table(rows, SURVEY))[0].banking) == {-1}
    assert "unit of" in refusal(table(rows, SURVEY.replace("_rad", " (%)")))
    bounds = np.c_[border(angles(240), -4), border(angles(240), 4)]
    assert "one border only" in refusal(table(bounds[:, :5], BOUNDS.replace(",left_bound_z", "")))
    assert "line 2: the height of one border is missing" in refusal(table(bounds * (1, 1, 1, 1, 1, np.nan), BOUNDS))
    bounds[20, 2] = 0
    assert re.search("line 22: one border is .* above the other.*flatten", refusal(table(bounds, BOUNDS)))


def test_a_steep_road_is_kept_and_a_cliff_is_pointed_out():
    rows = survey()
    rows[30, 4] += 50
    track, said = one(table(rows, SURVEY))
    assert np.allclose(track.elevation, rows[:, 4]) and "line 32: the height changes by" in said


def test_one_wild_height_does_not_turn_the_road_on_its_side():
    rows = survey()
    rows[30, 4] = -9999
    assert np.allclose(one(table(rows, SURVEY))[0].center, rows[:, :2], atol=1e-4)


def test_drone_gates_are_no_road():
    gates = "x,y,z,yaw\n0,0,1,0\n9,2,1,0.5\n10,9,2,2\n1,13,4,3\n1,13,1,0\n-3,9,2,-2\n-6,4,1,-1\n"
    assert "is a gate course" in refusal(gates, half_width=0.7)
    assert "line 6: the point is 3 m straight below that of line 5" in refusal(gates.replace("yaw", "t"), half_width=0.7)


def test_columns_without_names_give_heights_only_beside_two_widths():
    rows = survey()
    assert np.allclose(one(table(rows[:, [0, 1, 4, 2, 3]], ""))[0].elevation, rows[:, 4])
    heading = np.arctan2(*(normals(rows[:, :2]) * (-1, 1)).T)
    for others, settings in [
        (np.c_[heading, rows[:, 2:4]], {}),
        (rows[:, [2, 3, 5]], {"half_width": 4}),
        (rows[:, 4], {"half_width": 4}),
    ]:
        one(table(np.c_[rows[:, :2], others], ""), **settings)
        assert attribute("format_version") == 1


def test_the_field_files_with_heights():
    given = np.loadtxt(FIELD / "y-up.csv", delimiter=",", skiprows=1)
    (track,), _ = imported(FIELD / "y-up.csv", half_width=4)
    assert np.allclose(np.c_[track.center, track.elevation], given[:, [0, 2, 1]], atol=1e-4)
    given = np.loadtxt(FIELD / "borders-3d.csv", delimiter=",", skiprows=1)
    (track,), _ = imported(FIELD / "borders-3d.csv")
    assert np.allclose(track.elevation, (given[:, 2] + given[:, 5])[: len(track.center)] / 2, atol=1e-4)
    assert np.allclose(8 * np.tan(track.banking), 0.2, atol=0.011)


@pytest.mark.parametrize("kind", ["geojson", "gpx", "kml", "csv", "json"])
@pytest.mark.parametrize("steps", ["even", "drawn"])
def test_sound_altitudes_pass_unchanged(kind, steps):
    t = angles(240) if steps == "even" else np.cumsum(np.random.default_rng(1).uniform(0.3, 1.7, 60))
    points = plan(t if steps == "even" else 2 * np.pi * t / t[-1])
    heights = ground(points).round(3)
    rows = np.c_[degrees(points), heights].round(8).tolist()
    content = {
        "geojson": geojson(rows),
        "gpx": gpx(points, heights),
        "kml": kml(points, heights, "absolute"),
        "csv": "GPS Longitude,GPS Latitude,GPS Altitude\n" + "\n".join(",".join(map(str, row)) for row in rows),
        "json": json.dumps([dict(zip(("lon", "lat", "alt"), row)) for row in rows]),
    }[kind]
    assert np.abs(one(content, half_width=4)[0].elevation - heights).max() < 1e-4


def test_altitudes_that_are_missing_or_not_the_grounds():
    points = plan(angles(240))
    one(kml(points, ground(points), "relativeToGround"), half_width=4)
    assert attribute("format_version") == 1
    rows = np.c_[degrees(points), ground(points)].tolist()
    rows[5].pop()
    assert re.search("position 5: the height is missing.*flatten", refusal(geojson(rows), half_width=4))


def drive(laps):
    """With steps of about 4 m, which fall elsewhere in each lap."""
    t = np.arange(0, 2 * np.pi * laps, 2 * np.pi / 250.3)
    return t, plan(t)


@pytest.mark.parametrize("laps", [1, 3.3])
@pytest.mark.parametrize(
    "flaw, says, within",
    [
        ("jitter", "smoothed the heights", 1.2),
        ("whole metres", "smoothed the heights", 0.4),
        ("drift", "drift", 0.1),
        ("spike", "replaced 2 heights", 0.1),
    ],
)
def test_a_receivers_altitudes_are_mended(flaw, says, within, laps):
    t, points = drive(laps)
    heights = ground(points)
    heights = {
        "jitter": heights + np.random.default_rng(2).normal(0, 1, len(t)),
        "whole metres": heights.round(),
        "drift": heights + t,
        "spike": np.where(np.arange(len(t)) % 120 < 2, 0, heights),
    }[flaw]
    track, said = one(gpx(points, heights), half_width=4)
    error = track.elevation - ground(metres(track))
    assert says in said and np.abs(error - (error.mean() if flaw == "drift" else 0)).max() < within
    assert ("no second lap" in said) == (laps == 1 and flaw != "spike")
    assert steepest(track) < 0.14  # The road's own is 0.11.


def test_a_flat_road_gets_no_hills_from_its_receiver():
    random = np.random.default_rng(3)
    t, points = drive(4.2)
    wander = sum(np.sin(rate * t + random.uniform(0, 6)) for rate in (0.7, 1.45, 2.6))
    for heights, cause in ((random.normal(0, 1, len(t)), "jitter by"), (2 * wander, "differ from lap to lap")):
        _, said = one(gpx(points, 400 + heights), half_width=4)
        assert attribute("format_version") == 1 and re.search(f"left flat, since .*{cause}", said)
    track, said = one(gpx(points, ground(points) + 0.5 * wander), half_width=4)
    assert np.ptp(track.elevation) > 20 and "so they are no truer" in said


def test_a_jump_in_a_log_is_refused():
    t, points = drive(1)
    text = gpx(points, ground(points) - 48 * ((t > 1) & (t < 3)))
    assert re.search(r"the height jumps by 4\d.* from point 39 to point 40.*flatten", refusal(text, half_width=4))


def test_laps_from_a_simulator_keep_their_heights_and_banks():
    _, points = drive(2.6)
    track, said = one(table(np.c_[points, ground(points), lean(points)], "x,y,z,bank\n"), half_width=4)
    assert "kept one" in said and "height" not in said
    assert np.allclose(np.c_[track.elevation, track.banking], np.c_[ground(track.center), lean(track.center)], atol=0.01)


@pytest.mark.parametrize("settings", [{}, {"spacing": 0.05}, {"start": 130}, {"mirror": "true", "reverse": "true"}], ids=str)
def test_a_road_that_clears_itself_is_valid(settings):
    track, said = one(table(flyover(4.2), SURVEY), **settings)
    assert (track.status, track.bridges, said) == (VALID, 1, "")
    audit(clearance=4)


def test_a_road_that_does_not_clear_itself_stays_crossing():
    track, said = one(table(flyover(3.8), SURVEY), status=3)
    assert (track.status, track.bridges) == (CROSSING, 0)
    assert "headroom is 3.8 m, and bridge.clearance asks for 4 m; --set bridge.lift=" in said
    assert one(table(flyover(3.8), SURVEY), bridge__clearance=3.7)[0].bridges == 1
    banked = flyover(4.2) + (0, 0, 0, 0, 0, 0.1)
    assert one(table(banked, SURVEY), status=3)[0].status == CROSSING
    assert "bridge.lift=" in one(table(flyover(0), SURVEY), status=3)[1]


def test_each_crossing_is_counted_once_even_at_a_point():
    t = angles(400)
    rows = np.c_[100 * np.cos(t), 40 * np.sin(2 * t), np.full((400, 2), 4), 5 * np.sin(t), 0 * t]
    assert one(table(rows, SURVEY))[0].bridges == 1
    rows[:, 1], rows[:, 4] = 40 * np.sin(3 * t), 8 * np.sin(t)
    rows[:, 0] *= 2
    assert one(table(rows, SURVEY))[0].bridges == 2
    audit(clearance=4)
    assert "needs a single crossing, and the road has 2" in refusal(table(rows[:, :4]), bridge__lift="later")


def test_overlap_without_a_crossing_and_a_fold_beside_a_bridge_stay_flagged():
    t = angles(400)
    waist = np.c_[100 * np.cos(t), np.sin(t) * (3 + 60 * np.cos(t) ** 2), np.full((400, 2), 4), 9 * np.sin(t), 0 * t]
    track, _ = one(table(waist, SURVEY), status=3)
    assert (track.status, track.bridges) == (TOUCH, 0)
    tight = table(flyover(12) * (1, 0.2, 1, 1, 1, 1), SURVEY)
    track, said = one(tight, status=3, bridge__lift="earlier")
    assert (track.status, track.bridges) == (FOLD, 0) and "bridge.lift raises nothing" in said
    assert one(tight, narrow="true")[0].bridges == 1
    audit(clearance=4)


@pytest.mark.parametrize("lift", ["earlier", "later"])
@pytest.mark.parametrize(
    "settings, limits",
    [
        ({}, {}),
        ({"spacing": 0.5, "reverse": "true"}, {}),
        ({"start": 103}, {}),
        ({"spacing": 12, "mirror": "true"}, {}),
        (
            {"bridge__clearance": 7, "elevation__max_grade": 0.07, "elevation__min_radius": 500},
            {"clearance": 7, "max_grade": 0.07, "min_radius": 500},
        ),
    ],
    ids=str,
)
def test_lift_raises_the_pass_that_is_named_within_the_limits(lift, settings, limits):
    track, said = one(table(flyover(0)[:, :4]), bridge__lift=lift, **settings)
    limits = {"clearance": 4, "max_grade": 0.15, "min_radius": 200, **limits}
    assert audit(**limits)["rise"] == pytest.approx(limits["clearance"], rel=1e-3) and f"raised the {lift} pass" in said
    # The passes are half a lap apart, and so one is in each half.
    near = np.hypot(*track.center.T)
    halves = np.split(np.arange(len(near)), [np.searchsorted(track.arclength, track.length / 2)])
    earlier, later = (track.elevation[half[near[half].argmin()]] for half in halves)
    assert (earlier > later) == (lift == "earlier") and min(earlier, later) == track.elevation.min() == 0
    assert track.bridges == 1 and f'lift = "{lift}"' in attribute("config")


def test_lift_adds_to_the_files_heights():
    rows = flyover(4.2)
    track, said = one(table(rows, SURVEY), bridge__lift="earlier")
    assert "clears the other already" in said and np.allclose(track.elevation, rows[:, 4], atol=1e-5)
    track, _ = one(table(rows, SURVEY), bridge__lift="later")
    assert (track.elevation - rows[:, 4]).max() == pytest.approx(8.2, abs=0.01) and audit(clearance=4)["bridges"] == 1


@pytest.mark.parametrize(
    "rows, settings, cause",
    [
        (survey(), {"bridge__lift": "later"}, "bridge.lift is set, but no road crosses itself"),
        (survey(), {"bridge__clearance": 5}, "bridge.clearance is set, but no road crosses itself"),
        (survey(), {"elevation__max_grade": 0.15}, "elevation.max_grade shapes only the ramps of bridge.lift"),
        (survey(), {"elevation__min_radius": 90}, "elevation.min_radius shapes only the ramps of bridge.lift"),
        (flyover(0), {"bridge__lift": "later", "elevation__max_grade": 0.01}, "can climb only"),
    ],
)
def test_a_setting_that_cannot_be_obeyed_is_refused(rows, settings, cause):
    assert cause in refusal(table(rows, SURVEY), **settings)


def test_generated_bridges_come_back_from_their_borders():
    settings = sets(elevation__profile="noise", banking__max=0.1, bridge__count=1)
    run("generate", "--preset", "grand-prix", "--count", 12, "--seed", 5, "--output", "made.h5", *settings)
    with h5py.File("made.h5") as file:
        roads = dict(check_3d.contents(file)[1])
    files = [write(f"{k}.csv", table(road.cells()[:, 1::-1].reshape(-1, 6), BOUNDS)) for k, road in roads.items()]
    assert len(files) == 12
    for track, road in zip(imported(*files)[0], roads.values()):
        assert track.bridges == 1 and np.abs(track.banking - road.banking).max() < 1e-4


@needs_circuits
def test_real_circuits_come_with_their_hills_and_banks():
    names = ("mount_panorama_bounds_3d", "LVMS_2d_centerline_banking", "IMS_2d_centerline_banking")
    (bathurst, vegas, indy), _ = imported(*(CIRCUITS / f"3d/{name}.csv" for name in names))
    audit()
    assert np.ptp(bathurst.elevation) == pytest.approx(175.4, abs=0.05)
    for track, banks in ((bathurst, (-0.130, 0.151)), (vegas, (-0.349, -0.105)), (indy, (-0.163, 0))):
        assert (track.banking.min(), track.banking.max()) == pytest.approx(banks, abs=1e-3)
    imported(CIRCUITS / "tum/Suzuka.csv", bridge__lift="later")
    assert audit(clearance=4.91, max_grade=0.15, min_radius=245)["bridges"] == 1
