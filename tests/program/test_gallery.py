import re
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image
from shapely.geometry import LinearRing, Point, Polygon

from hills import eight
from program import datasets, generate, run, sets

GRASS, ASPHALT, FLAGGED, ARROW = "#eef3e8", "#3d434d", "#d13b3b", "#f5a623"


def shapes(path, colour):
    """The rings of each path of one colour, with y up."""
    paths = [node.get("d") for node in ElementTree.parse(path).getroot() if node.get("fill") == colour]
    return [[np.array(re.findall(r"[-\d.]+", r), float).reshape(-1, 2) * [1, -1] for r in d.split("Z")[:-1]] for d in paths]


@pytest.mark.parametrize("direction", ["cw", "ccw"])
def test_the_road_and_its_arrow_run_the_tracks_way(direction):
    generate("a.h5", "--count", 1, "--gallery", "a.svg", *sets(direction=direction))
    (left, right), _start_line = shapes("a.svg", ASPHALT)
    assert len(left) == len(datasets("a.h5")["points/left"])
    assert LinearRing(left).is_ccw == (direction == "ccw")
    [[arrow]] = shapes("a.svg", ARROW)
    assert np.dot(arrow[1] - arrow.mean(axis=0), left[1] + right[-2] - left[0] - right[-1]) > 0


def test_the_png_shows_what_the_svg_does():
    generate("a.h5", "--count", 1, "--gallery", "a.svg")
    run("info", "a.h5", "--gallery", "a.PNG")
    borders, _start_line = shapes("a.svg", ASPHALT)
    road = Polygon(borders[0]).symmetric_difference(Polygon(borders[1]))
    image, seen = np.asarray(Image.open("a.PNG")), set()
    for y, x in np.ndindex(44, 44):
        point = Point(5 * x + 0.5, -5 * y - 0.5)
        if road.boundary.distance(point) > 1 and point.distance(Point(borders[0][0])) > 40:
            colour = "#" + bytes(image[5 * y, 5 * x].tolist()).hex()
            assert colour == (ASPHALT if road.contains(point) else GRASS)
            seen.add(colour)
    assert len(seen) == 2


def test_invalid_tracks_are_red_and_info_draws_the_same_picture():
    generate("a.h5", "--count", 30, "--gallery", "a.svg", *sets(capacity=90, relax__iters=4, max_attempts=1), status=3)
    run("info", "a.h5", "--gallery", "b.svg")
    assert len(shapes("a.svg", FLAGGED)) == (datasets("a.h5")["tracks/valid"][:24] == 0).sum() > 0
    assert Path("a.svg").read_bytes() == Path("b.svg").read_bytes()


def drawn(road):
    """The colours of a gallery at points of its one track."""
    run("info", road.file, "--gallery", "a.png")
    image, plan = np.asarray(Image.open("a.png")).astype(int), np.r_[road.left, road.right][:, :2]
    middle, scale = (plan.min(axis=0) + plan.max(axis=0)) / 2, 0.94 * 220 / np.ptp(plan, axis=0).max()
    return lambda points: image[tuple((110 + (points[:, :2] - middle) * scale * (1, -1)).astype(int).T[::-1])]


def test_a_higher_road_is_lighter():
    road = eight(5)
    points = road.center[10:-5][np.hypot(*road.center[10:-5, :2].T) > 15]
    assert np.corrcoef(drawn(road)(points).sum(axis=1), points[:, 2])[0, 1] > 0.97


@pytest.mark.parametrize("clearance", [5, -5])
def test_the_upper_level_of_a_bridge_is_on_top(clearance):
    road = eight(clearance)
    colours, near = drawn(road), np.linspace(-3, 3, 60)
    lower, upper = (colours(road.at(along + near, 0.5)) for along in road.passes())
    assert np.ptp(upper, axis=0).max() < 10 and upper.sum(axis=1).min() > lower[0].sum() + 200
    assert lower[:, 2].max() > 200, "no gap cuts off the lower level"
