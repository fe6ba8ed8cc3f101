"""trackgen import on flawed input, which gives the right road or none."""

import re

import numpy as np
import pytest
from shapely.geometry import Polygon

from roads import CROSSING, angles, eight, farthest, imported, in_source, normals, table, widths, write


def kidney(t):
    radius = 100 + 20 * np.sin(3 * t)
    return np.c_[1.5 * radius * np.cos(t), radius * np.sin(t)]


TRUE = kidney(angles(3000))


def in_degrees(points):
    return "lon,lat\n" + "".join(f"{9 + x / 76056:.8f},{47 + y / 111171:.8f}\n" for x, y in points)


def session(random, laps, per_lap, noise):
    """From the paddock and back, with a standstill, a lap through the pits, a dropout and a glitch."""
    t = random.uniform(0, 6) + np.arange(int(laps * per_lap)) * 2 * np.pi / per_lap
    lap = (t - t[0]) / (2 * np.pi)
    points = kidney(t)
    aside = 0.7 * np.sin(3.3 * t) - 15 * np.exp(-(((lap - 1.5) / 0.05) ** 2)) * (laps > 3)
    aside -= 20 * (np.exp(-lap / 0.03) + np.exp((lap - lap[-1]) / 0.03))
    points += aside[:, None] * normals(points) * (abs(lap - lap.mean()) < lap.mean())[:, None]
    points[[0, -1]] = points[[1, -2]]
    points[per_lap // 2] += 60
    points = np.delete(points, range(int(2.3 * per_lap), int(2.4 * per_lap)) if laps > 4 else [], axis=0)
    points = np.r_[np.repeat(points[:1], 30, axis=0), points]
    return points + random.normal(0, noise, points.shape)


@pytest.mark.parametrize("per_lap, noise", [(100, 0.4), (500, 0.15), (2000, 0.1)])
def test_a_session_gives_one_clean_lap(per_lap, noise):
    random = np.random.default_rng(per_lap)
    files = [write(f"{laps}.csv", in_degrees(session(random, laps, per_lap, noise))) for laps in (1.5, 2.3, 3.4, 4.7, 30)]
    for track in imported(*files, half_width=4)[0]:
        (center,) = in_source(track, "center")
        assert max(farthest(center, TRUE), farthest(TRUE, center)) < 2.5, track.name


@pytest.mark.parametrize("laps", [2.1, 2.6, 2.9])
def test_a_short_session_gives_the_lap_without_the_pit_stop(laps):
    lap = np.arange(int(laps * 600)) / 600
    points = kidney(2 * np.pi * lap)
    points -= 15 * (np.exp(-((lap / 0.05) ** 2)) + np.exp(-(((lap - 2) / 0.05) ** 2)))[:, None] * normals(points)
    points = np.insert(points, 1200, np.repeat(points[1200:1201], 100, axis=0), axis=0)[:-1]
    points += np.random.default_rng(0).normal(0, 0.05, points.shape)
    (track,), _ = imported(write("a.csv", in_degrees(points)), half_width=4)
    assert farthest(*in_source(track, "center"), TRUE) < 1


def test_a_simulators_glitches_are_dropped():
    points = kidney(np.arange(1400) * 2 * np.pi / 600)
    points[[100, 400, 401, 402, 750, 1100]] = 0
    (track,), said = imported(write("a.csv", table(points, "x,y\n")), half_width=4)
    assert farthest(track.center, TRUE) < 0.1 and "3 points far off" in said


def test_borders_round_a_sharp_inner_corner_are_paired():
    inner = Polygon([(0, 0), (400, 12), (0, 40), (-20, 20)])
    files = [write(f"{k}.csv", table(shape.exterior.coords, "x,y\n")) for k, shape in enumerate([inner, inner.buffer(12)])]
    assert widths(imported(*files, borders="true")[0][0]).sum(axis=1).max() < 20


def test_laps_of_a_figure_of_eight_are_not_cut_at_its_crossing():
    laps = np.concatenate([eight() + 0.3 * lap for lap in range(3)])[17:]
    (one, many), _ = imported(write("a.csv", table(eight(), "")), write("b.csv", table(laps, "")), half_width=3, status=3)
    assert one.status == many.status == CROSSING and many.length == pytest.approx(one.length, rel=0.01)


def test_an_open_road_with_a_loop_is_not_closed():
    t = np.linspace(-4, 4, 300)
    assert "open" in imported(write("a.csv", table(40 * np.c_[t - 3 * np.sin(t), np.cos(t)], "")), half_width=3, status=2)[1]


def test_missing_rows_are_refused_unless_the_road_stays_right():
    rows = np.c_[kidney(angles(172)), np.full((172, 2), 5)]
    refused = 0
    for first in range(0, 160, 9):
        for count in (3, 6, 12):
            tracks, said = imported(write("a.csv", table(np.delete(rows, range(first, first + count), axis=0))), status=None)
            if tracks:
                assert farthest(TRUE, tracks[0].center) < 1
            else:
                assert re.search("rows are missing|is open", said)
            refused += not tracks
    assert refused > 30
    imported("a.csv", max_gap=re.search(r"max_gap=(\d+)", said)[1])


def test_straights_need_no_rows():
    t = np.linspace(-np.pi / 2, np.pi / 2, 13)
    bend = np.c_[400 + 30 * np.cos(t), 30 * np.sin(t)]
    assert len(imported(write("a.csv", table(np.r_[bend, -bend, bend[:1]], "")), half_width=5)[0][0].center) == 26


def test_cones_of_the_wrong_colour_do_not_pinch_the_road():
    random = np.random.default_rng(2)
    lines = [kidney(angles(50) + shift) / 4 for shift in (0, 0.04)]
    cones = np.concatenate([line + side * 1.75 * normals(line) for line, side in zip(lines, (1, -1))])
    files, runs = [], [range(k, k + 2 + k % 2) for k in range(1, 97, 5)]
    for k, wrong in enumerate([*([k] for k in range(0, 100, 3)), *(random.choice(100, 3) for _ in range(8)), *runs]):
        is_blue = (np.arange(100) < 50) != np.isin(np.arange(100), wrong)
        files.append(
            write(f"{k}.csv", "".join(f"{['yellow', 'blue'][b]},{x},{y}\n" for b, (x, y) in zip(1 * is_blue, cones)))
        )
    read = [track for name in files for track in imported(name, status=None)[0]]
    found = np.concatenate([widths(track).sum(axis=1) for track in read if track.valid])
    assert len(read) > 35 and found.min() > 2.8 and found.max() < 6


@pytest.mark.parametrize("count, decimals, half_width", [(8600, 2, 5), (3000, 1, 5), (3000, 1, 25)])
def test_the_advice_for_a_jagged_line_gives_the_right_road(count, decimals, half_width):
    name = write("a.csv", table(kidney(angles(count)).round(decimals), "x,y\n"))
    advice = dict(re.findall(r"--set (\w+)=([\w.]+)", imported(name, half_width=half_width, status=3)[1]))
    assert "smooth" in advice
    for settings in (advice, {"narrow": "true"}):
        (track,), _ = imported(name, half_width=half_width, **settings)
        assert farthest(track.center, TRUE) < 0.1 * half_width and np.median(widths(track)) > 0.99 * half_width
