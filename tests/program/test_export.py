"""Each format, as its users' programs read it."""

import json
import os
import re
import resource
import shutil
import signal
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path
from xml.etree import ElementTree

import h5py
import numpy as np
import pytest
from scipy import ndimage
from scipy.spatial import cKDTree
from shapely.geometry import LinearRing, Point, Polygon

from program import GENERATORS, PROGRAM, TESTS, contents, datasets, generate, run, sets
from readers import module, read_obj, read_vtp, tool

FORMATS = ["tum", "f1tenth", "eufs", "fsds", "deepracer", "geojson", "opendrive", "obj", "vtk"]
FORMATS += ["gltf", "mjcf", "usd", "bounds"]
CIRCUITS = TESTS.parent.parent / "shared/circuits"
UTM = 513000.25 + 5403000.5j
BORDERS_FOLD, CROSSING = 7, 11


def pairs(points):
    return np.column_stack([points.real, points.imag])


def points(array):
    return np.asarray(array, float) @ [1, 1j]


def steps(loop):
    return np.roll(loop, -1) - loop


def distances(these, loop):
    """From each point to a closed polygon."""
    edges, offsets = steps(loop), these[:, None] - loop
    return abs(offsets - np.clip((offsets / edges).real, 0, 1) * edges).min(axis=1)


def apart(a, b):
    return max(distances(a, b).max(), distances(b, a).max())


@dataclass
class Road:
    """Points are complex numbers."""

    center: np.ndarray
    left: np.ndarray
    right: np.ndarray
    name: bytes = b""
    origin: complex = 0
    in_degrees: bool = False
    status: int = 1

    def __post_init__(self):
        self.left_width, self.right_width = abs(self.left - self.center), abs(self.right - self.center)
        self.width = self.left_width + self.right_width
        self.length = abs(steps(self.center)).sum()
        self.shift = 0 if self.in_degrees else self.origin


def road_along(center, left, right, **more):
    center = center.astype(np.complex64).astype(complex)
    normal = 1j * np.exp(1j * np.angle(np.roll(center, -1) - np.roll(center, 1)))
    borders = (line.astype(np.complex64).astype(complex) for line in (center + left * normal, center - right * normal))
    return Road(center, *borders, **more)


def angles(count):
    return np.arange(count) * 2 * np.pi / count


def lopsided(**more):
    """Clockwise, with widths that vary."""
    turn = angles(150)
    center = (90 + 15 * np.cos(3 * turn)) * np.exp(-1j * (turn + 1))
    return road_along(center, 3 + np.sin(turn), 6 + 2 * np.cos(2 * turn), **more)


def sparse(**more):
    """Two straights of 760 m without inner points, between bends of uneven steps."""
    bend = 380 + 40 * np.exp(1j * np.radians([-90, -80, -55, -45, -10, 20, 30, 65, 90]))
    return road_along(np.concatenate([bend, -bend]) * np.exp(0.3j), 5, 7, **more)


def figure_of_eight():
    turn = angles(120) + 1
    return road_along(80 * np.sin(turn) + 35j * np.sin(2 * turn), 4, 4, status=CROSSING)


def folded():
    turn = angles(90)
    return road_along(30 * np.cos(turn) + 6j * np.sin(turn), 2.5, 2.5, status=BORDERS_FOLD)


def save(path, roads):
    with h5py.File(path, "w") as file:
        file.attrs.update(format="trackgen", format_version=1, config="", trackgen_version="test")
        file["tracks/offset"] = np.cumsum([0] + [len(road.center) for road in roads])
        file["tracks/seed"] = np.zeros(len(roads), "i4")
        file["tracks/valid"] = np.array([road.status == 1 for road in roads], "u1")
        file["tracks/status"] = np.array([road.status for road in roads], "u1")
        file["tracks/length"] = np.array([road.length for road in roads], "f4")
        file["tracks/name"] = np.array([road.name for road in roads], "S256")
        file["tracks/frame"] = np.array([road.in_degrees for road in roads], "u1")
        file["tracks/origin"] = pairs(np.array([road.origin for road in roads], complex))
        for line in ("center", "left", "right"):
            file[f"points/{line}"] = pairs(np.concatenate([getattr(road, line) for road in roads])).astype("f4")
        file["points/arclength"] = file["points/curvature"] = np.zeros(len(file["points/center"]), "f4")
    return path


def load(path):
    data = datasets(path)
    lines = [np.split(points(data[f"points/{line}"]), data["tracks/offset"][1:-1]) for line in ("center", "left", "right")]
    origins = points(data.get("tracks/origin", np.zeros((len(lines[0]), 2))))
    frames = data.get("tracks/frame", np.zeros(len(origins)))
    return [Road(*three, origin=origin, in_degrees=frame == 1) for *three, origin, frame in zip(*lines, origins, frames)]


def export(roads, form, *args, status=0):
    """Each road with its file or folder."""
    shutil.rmtree("out", ignore_errors=True)
    run("export", save("roads.h5", roads), "--format", form, "--output", "out", *args, status=status)
    paths = sorted(Path("out").iterdir())
    assert len(paths) == len(roads)
    return list(zip(roads, paths))


@pytest.fixture(scope="module")
def roads(tmp_path_factory):
    """Sound ones: a small one from each generator, and then some in metres."""
    path, made = tmp_path_factory.mktemp("generated") / "a.h5", []
    for k, generator in enumerate(GENERATORS):
        generate(path, "--generator", generator, "--count", 1, "--threads", 1, *sets(direction=["cw", "ccw"][k % 2]))
        made += load(path)
    generate(path, "--count", 1, "--seed", 5, "--threads", 1, *sets(scale=60, half_width=1.75, spacing=1))
    return made + load(path) + [lopsided(origin=UTM), sparse(origin=9.28 + 45.62j, in_degrees=True)]


@pytest.fixture
def real_circuits():
    if not CIRCUITS.is_dir():
        pytest.skip(f"there is no {CIRCUITS}, so real circuits are NOT CHECKED")
    files = [CIRCUITS / name for name in ("tum/Norisring.csv", "tum/Austin.csv", "deepracer/July_2020.npy")]
    run("import", *files, "--output", "a.h5")
    run("import", CIRCUITS / "geojson/it-1922.geojson", "--output", "b.h5", *sets(half_width=5))
    return load("a.h5") + load("b.h5")


def check_centerline(road, path, header):
    assert path.read_text().splitlines()[0] == header
    rows = np.loadtxt(path, delimiter=",")
    assert np.allclose(rows, np.column_stack([pairs(road.center + road.shift), road.right_width, road.left_width]), 0, 1e-8)


def test_tum(roads):
    for road, path in export(roads, "tum"):
        check_centerline(road, path, "# x_m,y_m,w_tr_right_m,w_tr_left_m")
    [(road, path)] = export([lopsided(origin=UTM)], "tum", *sets(undo_shift="false"))
    assert abs(points(np.loadtxt(path, delimiter=",")[:, :2]) - road.center).max() < 1e-8


def test_deepracer(roads):
    for road, path in export(roads, "deepracer"):
        rows = np.load(path)
        assert rows.dtype == "<f8" and rows.shape == (len(road.center) + 1, 6) and (rows[0] == rows[-1]).all()
        inner, outer = sorted([road.left, road.right], key=lambda line: Polygon(pairs(line)).area)
        assert (points(rows[:-1].reshape(-1, 3, 2)).T == np.array([road.center, inner, outer]) + road.shift).all()


def read_map(road, folder):
    """Applies the ROS pixel rule. Returns which pixels are free, and the resolution."""
    about = module("yaml").safe_load((folder / f"{folder.name}_map.yaml").read_text(encoding="utf-8"))
    assert set(about) == {"image", "resolution", "origin", "negate", "occupied_thresh", "free_thresh"}
    assert about["image"] == f"{folder.name}_map.png" and about["negate"] == 0 == about["origin"][2]
    image = module("PIL.Image").open(folder / about["image"])
    grey = np.asarray(image)
    free = grey > 255 * (1 - about["free_thresh"])
    assert image.mode == "L" and (grey[~free] < 255 * (1 - about["occupied_thresh"])).all()
    assert np.array_equal(grey == 0, ndimage.binary_dilation(free, np.ones((3, 3))) & ~free), "only walls are black"
    cells = np.floor(pairs(road.center + road.shift - complex(*about["origin"][:2])) / about["resolution"]).astype(int)
    regions, _ = ndimage.label(free)
    on_the_line = set(regions[len(grey) - 1 - cells[:, 1], cells[:, 0]])
    assert len(on_the_line) == 1 and on_the_line.isdisjoint({0, regions[0, 0]})
    return free, about["resolution"]


def test_f1tenth(roads):
    for road, folder in export(roads, "f1tenth"):
        check_centerline(road, folder / f"{folder.name}_centerline.csv", "# x_m, y_m, w_tr_right_m, w_tr_left_m")
        free, resolution = read_map(road, folder)
        area = abs(Polygon(pairs(road.left)).area - Polygon(pairs(road.right)).area)
        assert np.count_nonzero(free) * resolution**2 == pytest.approx(area, rel=0.005)
        assert ndimage.label(~free, np.ones((3, 3)))[1] == 2
    tool("pngcheck", *Path("out").glob("*/*.png"))


@pytest.mark.parametrize("heading", [0, 0.3, np.pi / 4, 2])
def test_a_wall_thinner_than_a_pixel_has_no_holes(heading):
    bend = 20 + 2.01 * np.exp(1j * np.linspace(-np.pi / 2, np.pi / 2, 9))
    road = road_along(np.concatenate([bend, -bend]) * np.exp(1j * heading), 2, 1)
    [(_, folder)] = export([road], "f1tenth", *sets(map__resolution=0.25))
    free, _ = read_map(road, folder)
    walls, count = ndimage.label(~free)
    assert count == 2 and np.count_nonzero(walls == 2) > 0.9 * 40 / 0.25


def test_the_map_keeps_the_pixel_rule_on_awkward_roads():
    on_its_border = road_along(20 * np.exp(1j * angles(40)), 0, 3)
    for road, folder in export([figure_of_eight(), folded(), on_its_border], "f1tenth", status=3):
        read_map(road, folder)


def read_cones(path, header_lines):
    rows = [line.split(",") for line in path.read_text().splitlines()[header_lines:]]
    assert {len(row) for row in rows} == {7}
    tags, numbers = np.array([row[0] for row in rows]), np.array([row[1:] for row in rows], float)
    return {tag: points(numbers[tags == tag, :2]) for tag in set(tags)}, numbers[-1, 2]


def seen_from_the_start(road, these):
    return (these - road.center[0]) * np.exp(-1j * np.angle(road.center[1] - road.center[-1]))


def test_cones(roads):
    eufs = [(path.read_text().splitlines()[0], *read_cones(path, 1)) for _, path in export(roads, "eufs")]
    for (road, path), (header, cones, direction) in zip(export(roads, "fsds"), eufs):
        assert header == "tag,x,y,direction,x_variance,y_variance,xy_covariance"
        cones = {tag: these - road.shift for tag, these in cones.items()}
        assert cones.pop("car_start") == pytest.approx([road.center[0]], abs=1e-8)
        assert direction == pytest.approx(np.angle(road.center[1] - road.center[-1]))
        for tag, border in (("blue", road.left), ("yellow", road.right)):
            assert apart(cones[tag], border) <= 0.02 * road.width.min()
            assert abs(steps(cones[tag])).max() <= min(5, 1.0001 * road.width.max())

        turned, _ = read_cones(path, 0)
        assert set(turned) == set(cones) == {"blue", "yellow", "big_orange"}
        for tag, these in turned.items():
            assert abs(these - seen_from_the_start(road, cones[tag])).max() < 1e-7
        assert turned["blue"][0].imag > 0 > turned["yellow"][0].imag
        for these, border in zip(cones["big_orange"].reshape(2, 2), (road.left, road.right)):
            assert distances(these, border).max() < 1e-7


@pytest.mark.parametrize("half_width, run_up", [(1.75, 6), (0.5, 2)])
def test_the_car_is_staged_before_the_timing_line(half_width, run_up):
    line = np.concatenate([np.arange(0, 50), 50 + 9j + 9 * np.exp(1j * np.linspace(-np.pi / 2, np.pi / 2, 30))]) - 9j
    line = np.concatenate([line, np.arange(49, 0, -1) + 9j])
    [(_, path)] = export([road_along(np.concatenate([line, -line]), half_width, half_width)], "fsds")
    expected = np.add.outer([1j * half_width, -1j * half_width], [1.05 * run_up, 0.95 * run_up]).ravel()
    assert read_cones(path, 0)[0]["big_orange"] == pytest.approx(expected, abs=1e-4)


def test_cones_stand_closer_in_bends():
    bend = 50 + 9 * np.exp(1j * np.linspace(-np.pi / 2, np.pi / 2, 30))
    line = np.concatenate([bend, np.linspace(49, -49, 99) + 9j])
    [(_, path)] = export([road_along(np.concatenate([line, -line]), 1.5, 1.5)], "eufs", *sets(cones__spacing=4))
    cones, _ = read_cones(path, 1)
    in_bends = []
    for these in (cones["blue"], cones["yellow"]):
        gaps = abs(steps(these))
        assert gaps[abs(these.real) < 40] == pytest.approx(4, abs=1e-3)
        in_bends.append(gaps[abs(these.real) > 53].mean())
    assert 1 < in_bends[0] < in_bends[1] < 2.5


def check_geojson(road, path, origin):
    [feature] = json.loads(path.read_text())["features"]
    about, line = feature["properties"], points(feature["geometry"]["coordinates"])
    assert about["length"] == pytest.approx(road.length) and abs(line - origin).max() < 0.03
    for side, width in (("width_left", road.left_width), ("width_right", road.right_width)):
        assert np.allclose(about[side], np.append(width, width[0]), 0, 1e-8)
    assert LinearRing(pairs(line)).is_ccw == LinearRing(pairs(road.center)).is_ccw
    query = f'select ST_Length(geometry, 1), ST_IsClosed(geometry), ST_IsSimple(geometry) from "{path.stem}"'
    answers = re.findall(r"= (\S+)", tool("ogrinfo", "-ro", "-q", "-dialect", "sqlite", "-sql", query, path))
    assert [float(answer) for answer in answers] == pytest.approx([road.length, 1, 1], rel=1e-4)


def test_geojson(roads):
    for road, path in export([roads[0], *roads[-2:]], "geojson", *sets(geojson__longitude=-70.5, geojson__latitude=-33)):
        check_geojson(road, path, road.origin if road.in_degrees else -70.5 - 33j)


def numbers_of(node, names):
    return [float(node.get(name)) for name in names.split()]


def read_opendrive(path):
    """The arc lengths, the points and the unit tangents along the reference line, and the lanes' outer edges."""
    [road] = ElementTree.parse(path).getroot().findall("road")
    p, pieces = np.linspace(0, 1, 201), []
    for geometry in road.iter("geometry"):
        s, x, y, heading, length = numbers_of(geometry, "s x y hdg length")
        [shape] = geometry
        curve = np.array([0, 0, length, 0])
        if shape.tag != "line":
            assert shape.tag == "paramPoly3" and shape.get("pRange") == "normalized"
            curve = points(np.transpose([numbers_of(shape, "dU cU bU aU"), numbers_of(shape, "dV cV bV aV")]))
        line, velocity = (np.polyval(terms, p) * np.exp(1j * heading) for terms in (curve, np.polyder(curve)))
        along = np.append(0, abs(np.diff(line)).cumsum())
        assert abs(along[-1] / length - 1) < 1e-5
        pieces.append((s + along * length / along[-1], complex(x, y) + line, velocity / abs(velocity)))
    s, line, tangent = (np.array(channel) for channel in zip(*pieces))
    assert np.allclose(np.append(0, s[:, -1]), np.append(s[:, 0], float(road.get("length"))), 1e-12, 0)
    assert abs(line[:, -1] - np.roll(line[:, 0], -1)).max() < 1e-8
    assert abs(tangent[:, -1] - np.roll(tangent[:, 0], -1)).max() < 1e-9
    s, line, tangent = s.ravel(), line.ravel(), tangent.ravel()

    def profile(parents, where, start):
        found = [(float(parent.get("s", 0)), node) for parent in road.findall(parents) for node in parent.findall(where)]
        rows = [[at + float(node.get(start)), *numbers_of(node, "d c b a")] for at, node in found]
        records = np.array(rows or [[0] * 5])
        records = records[np.searchsorted(records[:, 0], s, "right") - 1]
        return np.polyval(records[:, 1:].T, s - records[:, 0])

    offset = profile("lanes", "laneOffset", "s")
    left, right = (profile("lanes/laneSection", f"{side}/lane/width", "sOffset") for side in ("left", "right"))
    return s, line, tangent, line + 1j * tangent * (offset + left), line + 1j * tangent * (offset - right)


def check_opendrive(road, path):
    s, line, tangent, left, right = read_opendrive(path)
    misses, at = cKDTree(pairs(line - road.shift)).query(pairs(road.center))
    assert misses.max() < 1e-8
    for edge, border, width in ((left, road.left, road.left_width), (right, road.right, road.right_width)):
        assert abs(abs(edge - line)[at] - width).max() < 1e-4 * road.width.mean()
        assert distances(edge[at] - road.shift, border).max() < 0.01 * road.width.mean()
        assert (np.diff(edge) / tangent[1:]).real.min() > -1e-8, "a lane's edge runs backwards"
    assert distances(line[100::201] - road.shift, road.center).max() < 0.05 * road.width.mean()
    assert road.length <= s[-1] < 1.01 * road.length


def netconvert_warnings(path):
    """Besides the two that any loop gets."""
    said = tool("netconvert", "--xml-validation", "never", "--opendrive-files", path, "-o", "net.xml")
    return [line for line in said.splitlines() if not re.search("^Success|SUMO_HOME|has to be split", line)]


def check_with_netconvert(road, path, lanes=2):
    assert netconvert_warnings(path) == []
    lengths = [float(lane.get("length")) for lane in ElementTree.parse("net.xml").iter("lane")]
    # It gives a lane its greatest width all the way. A line that runs d to the left of a loop is 2 pi d shorter or longer.
    middles = [road.left_width.max() / 2, -road.right_width.max() / 2]
    if lanes == 1:
        middles = [road.left_width.mean() - road.width.max() / 2]
    turn = np.angle(steps(road.center) / np.roll(steps(road.center), 1)).sum()
    assert sum(lengths) == pytest.approx(sum(road.length - turn * middle for middle in middles), rel=0.01)


@pytest.mark.parametrize("lanes", [1, 2])
def test_opendrive(roads, lanes):
    exported = export(roads[-4:] if lanes == 1 else roads, "opendrive", *sets(opendrive__one_way=lanes == 1))
    for road, path in exported:
        check_opendrive(road, path)
    tool("xmllint", "--noout", *(path for _, path in exported))
    for road, path in exported[-2:]:
        check_with_netconvert(road, path, lanes)


def test_no_lane_leads_straight_back_to_itself():
    [(_, path)] = export([road_along(100 * np.exp(1j * angles(3)), 2, 2)], "opendrive")
    sections = ElementTree.parse(path).findall("road/lanes/laneSection")
    assert len({section.get("s") for section in sections}) == 3
    for section in sections:
        assert [lane.find("roadMark").get("type") for lane in section.iter("lane")] == ["solid", "broken", "solid"]
        assert [link.get("id") for link in section.iter("successor")] == ["1", "-1"]


def test_netconvert_finds_a_small_road_only_tight_for_a_street(roads):
    for _, path in export([roads[0], roads[5]], "opendrive"):
        about_size = r"sharp turn with radius|due to turning radius|Connection .* is only 0\.0\dm short"
        assert all(re.search(about_size, line) for line in netconvert_warnings(path))


def test_netconvert_would_notice_a_gap():
    [(_, path)] = export([sparse()], "opendrive")
    path.write_text(re.sub(r'(<line ?/>\s*</geometry>\s*<geometry s="[^"]*" x=")[^"]*', r"\g<1>999", path.read_text()))
    assert any("Mismatched geometry" in line for line in netconvert_warnings(path))


def test_opendrive_has_no_jumps_of_curvature_between_even_points(roads):
    for _, path in export(roads[:6], "opendrive"):
        s, _, tangent, _, _ = (channel.reshape(-1, 201) for channel in read_opendrive(path))
        curvature = np.angle(tangent[:, 1:] / tangent[:, :-1]) / np.diff(s)
        assert abs(curvature[:, -1] - np.roll(curvature[:, 0], -1)).max() < 0.02 * abs(curvature).max()


def test_opendrive_keeps_long_straights_straight():
    square = road_along(np.array([0, 700, 700 + 300j, 300j]), 5, 5)
    for road, path in export([sparse(), square], "opendrive"):
        _, line, tangent, left, right = read_opendrive(path)
        far_from_a_bend = abs(line[:, None] - road.center).min(axis=1) > 30
        assert far_from_a_bend.sum() > 300 and distances(line[far_from_a_bend], road.center).max() < 1e-9
        assert all((np.diff(edge) / tangent[1:]).real.min() > -1e-9 for edge in (left, right)), "an edge runs backwards"


def test_obj(roads):
    for road, path in export(roads, "obj", *sets(obj__wall_height=0.5, mesh__terrain="false", undo_shift="true")):
        groups = read_obj(path)
        surface = Polygon(pairs(road.left + road.shift)).symmetric_difference(Polygon(pairs(road.right + road.shift)))
        areas = {"road": surface.area, "left_wall": abs(steps(road.left)).sum() / 2}
        areas["right_wall"] = abs(steps(road.right)).sum() / 2
        assert set(groups) == set(areas)
        for name, triangles in groups.items():
            a, b, c, stated = triangles.transpose(1, 0, 2)
            normals = np.cross(b - a, c - a) / 2
            sizes = np.linalg.norm(normals, axis=1)
            assert np.allclose(normals / sizes[:, None], stated, 0, 1e-4) and sizes.sum() == pytest.approx(areas[name])
            before_it = ((a + b + c) / 3 + stated * 0.01 * road.width.min())[::7]
            assert all(z > 0 and surface.contains(Point(x, y)) for x, y, z in before_it)
    [(_, path)] = export(roads[-1:], "obj", *sets(obj__wall_height=0.5, mesh__terrain="false", obj__up="y"))
    assert all((triangles[..., [0, 2, 1]] * [1, -1, 1] == groups[name]).all() for name, triangles in read_obj(path).items())


def test_an_obj_stays_where_float32_holds_it():
    [(road, path)] = export([lopsided(origin=UTM)], "obj")
    corners = read_obj(path)["left_wall"][:, :3, :2].astype("f4").reshape(-1, 2)
    assert distances(points(corners), road.left).max() < 1e-5
    assert "# The origin is at 513000.25, 5403000.5 " in path.read_text()


def test_vtk(roads):
    for road, path in export(roads, "vtk"):
        found = read_vtp(path)
        gates = np.column_stack([road.left, road.center, road.right])
        assert np.array_equal(found.points.reshape(-1, 3), np.vstack([gates, gates[:1]]) + road.shift)
        [line] = found.lines
        assert np.array_equal(found.points[line], np.r_[road.center, road.center[0]] + road.shift)
        assert np.allclose(found.at_points["arclength"][line], np.r_[0, np.cumsum(abs(steps(road.center)))])
        assert np.allclose(found.at_points["lateral"].reshape(-1, 3)[:-1], abs(gates - road.center[:, None]) * [1, 0, -1])
        assert found.at_cells["centerline"].tolist() == [1] + [0] * len(found.polygons)
        quads = found.points[np.array(found.polygons)] - road.shift
        areas = (quads.conj() * np.roll(quads, -1, axis=1)).imag.sum(axis=1) / 2
        assert areas.min() > 0
        assert areas.sum() == pytest.approx(abs(Polygon(pairs(road.left)).area - Polygon(pairs(road.right)).area))


def test_vtk_has_every_channel():
    turn = angles(50)
    rows = np.column_stack([pairs(80 * np.cos(turn) + 50j * np.sin(turn)), np.sin(turn) / 3, turn // 1, -turn])
    np.savetxt("a.csv", rows, delimiter=",", header="x,y,grip,zone,lateral", comments="")
    run("import", "a.csv", "--output", "a.h5", *sets(half_width=4, channels="grip,zone:hold,lateral"))
    with h5py.File("a.h5", "r+") as file:
        file["points/channels/grip"][3:8] = [np.nan, -np.nan, np.inf, -np.inf, 1e-44]
    assert run("export", "a.h5", "--format", "vtk", "--output", "out").stderr == ""
    found = read_vtp("out/a.vtp").at_points
    sources = {"curvature": "curvature", "grip": "channels/grip", "zone": "channels/zone"}
    sources["channel.lateral"] = "channels/lateral"
    assert set(found) == {"arclength", "lateral", *sources}
    with h5py.File("a.h5") as file:
        for name, source in sources.items():
            values = np.maximum(file["points"][source], np.finfo("f4").min)
            assert np.array_equal(found[name], np.repeat(np.r_[values, values[:1]], 3), equal_nan=True)


def check_round_trip(roads, form):
    exported = export(roads, form)
    run("import", *(next(path.glob("*.csv")) if path.is_dir() else path for _, path in exported), "--output", "back.h5")
    for road, back in zip(roads, load("back.h5"), strict=True):
        # Borders that are not square to the centerline, as DeepRacer's, come back only as widths.
        is_square = abs(road_along(road.center, road.left_width, road.right_width).left - road.left).max() < 1e-3
        for line in ("center", "left", "right"):
            given, found = getattr(road, line) + road.shift, getattr(back, line) + back.shift
            if form == "fsds":
                given = seen_from_the_start(road, given - road.shift)
            elif form == "geojson":
                given -= road.shift
            if form in ("eufs", "fsds"):
                assert line == "center" or apart(given, found) < 0.05 * road.width.mean()
            elif line == "center" or is_square:
                assert abs(given - found).max() < 1e-3
            else:
                assert abs(getattr(road, f"{line}_width") - getattr(back, f"{line}_width")).max() < 1e-3


@pytest.mark.parametrize("form", FORMATS[:6])
def test_import_returns_the_road(roads, form):
    check_round_trip(roads, form)


def test_real_circuits(real_circuits):
    for road, path in export(real_circuits, "opendrive"):
        read_opendrive(path)
        if road.length > 1000:
            check_with_netconvert(road, path)
    check_geojson(*export(real_circuits, "geojson")[-1], real_circuits[-1].origin)
    source = json.loads((CIRCUITS / "geojson/it-1922.geojson").read_text())["features"][0]["geometry"]["coordinates"]
    [feature] = json.loads(Path("out/track_000003.geojson").read_text())["features"]
    assert cKDTree(feature["geometry"]["coordinates"]).query(source)[0].max() < 1e-8
    read_map(*export(real_circuits[:1], "f1tenth")[0])
    check_round_trip(real_circuits, "geojson")
    check_round_trip(real_circuits[::2], "eufs")


NAMES = {
    b"Monza": "Monza",
    b"MONZA": "MONZA_1",
    b"../../up/./x": "up_._x",
    b".hidden": "hidden",
    b"..": "track_000004",
    b"track_000004": "track_000004_5",
    b"-a: [b] #c\nv 1 2 3\\": "a_b_c_v_1_2_3",
    b"]]><x a='\"'>&amp;\t=1+1,": "x_a_amp_1_1",
    "Nürburgring".encode(): "Nürburgring",
    "NÜRBURGRING".encode(): "NÜRBURGRING_9",
    "鈴".encode() * 85: "鈴" * 33,
    b"bad\xff\x01byte": "bad_byte",
    b"1e5": "1e5",
    "Nu\u0308rburgring".encode(): "Nu\u0308rburgring_13",
    "Nörburgring".encode(): "Nörburgring",
}


def test_a_name_stays_text():
    named = [road_along(np.exp(1j * angles(8)), 0.2, 0.2, name=name) for name in NAMES]
    save("a.h5", named)
    for form in ("f1tenth", "geojson", "opendrive", "obj", "tum", "vtk"):
        run("export", "a.h5", "--format", form, "--output", form)
        stems = {stem.replace(".", "_") if form == "f1tenth" else stem for stem in NAMES.values()}
        assert {path.stem for path in Path(form).iterdir()} == stems
    assert len(os.listdir()) == 7
    for road, stem in zip(named, NAMES.values()):
        text = road.name.decode(errors="replace")
        assert json.loads(Path(f"geojson/{stem}.geojson").read_bytes())["features"][0]["properties"]["Name"] == text
        assert ElementTree.parse(f"opendrive/{stem}.xodr").find("road").get("name") == text.replace("\x01", "\ufffd")
        assert read_vtp(f"vtk/{stem}.vtp").name == text.replace("\x01", "\ufffd")
        assert Path(f"tum/{stem}.csv").read_bytes() == Path("tum/Monza.csv").read_bytes()
        assert Path(f"obj/{stem}.obj").read_bytes().split(b"\n")[2:] == Path("obj/Monza.obj").read_bytes().split(b"\n")[2:]
        read_map(road, Path("f1tenth") / stem.replace(".", "_"))
    run("export", "a.h5", "--format", "tum", "--track", 1, "--output", "one/of/them")
    assert os.listdir("one/of/them") == ["MONZA_1.csv"]


@pytest.mark.parametrize("form", ["f1tenth", "eufs"])
def test_a_simulator_that_cuts_a_name_at_its_dot_gets_none(form):
    exported = export([lopsided(name=b"Spa.v2"), lopsided(name=b"Spa_v2")], form)
    assert [path.name.split(".")[0] for _, path in exported] == ["Spa_v2", "Spa_v2_1"]


def test_a_track_in_degrees_cannot_be_placed():
    save("a.h5", [sparse(origin=9.28 + 45.62j, in_degrees=True)])
    done = run("export", "a.h5", "--format", "geojson", "--output", "out", *sets(geojson__latitude=9), status=2)
    assert "no effect" in done.stderr and os.listdir() == ["a.h5"]


@pytest.mark.parametrize("form", FORMATS)
def test_flagged_tracks_are_named(form):
    nothing = Road(*np.zeros((3, 0), complex), status=2)
    not_finite = road_along(np.array([0, 1, 1j, np.nan]), 0.1, 0.1, status=10)
    save("a.h5", [nothing, folded(), not_finite, figure_of_eight(), lopsided()])
    done = run("export", "a.h5", "--format", form, "--output", "out", "--json", status=3)
    assert [json.loads(done.stdout)[key] for key in ("count", "valid", "exported", "skipped")] == [5, 1, 3, 2]
    assert sorted(path.stem for path in Path("out").iterdir()) == ["track_000001", "track_000003", "track_000004"]
    assert re.findall(r"track (\d) .*(skipped|written)", done.stderr) == list(zip("0123", ["skipped", "written"] * 2))
    run("export", "a.h5", "--format", form, "--output", "out", "--track", 4)


@pytest.fixture
def older_export():
    export([lopsided()], "f1tenth")
    save("a.h5", [folded(), sparse(), Road(*np.zeros((3, 0), complex), status=2)])
    before = contents()
    yield
    assert contents() == before


@pytest.mark.parametrize(
    "args, cause",
    [
        ("--format tun --output new", 'did you mean "tum"'),
        ("--format tum --output new --track 3", "has 3 tracks"),
        ("--format tum --output new/er --track 2", "no road"),
        ("--format tum --output a.h5/new", "a file has that name"),
        ("--format eufs --output new --set spacing=1", 'did you mean "cones.spacing"'),
        ("--format tum --output new --set cones.spacing=1", "cones.spacing has no effect on the format tum"),
        ("--format fsds --output new --set undo_shift=true", "undo_shift has no effect"),
        ("--format eufs --output out --set cones.spacing=0.001", "raise cones.spacing"),
        ("--format f1tenth --output out --force --set map.resolution=0.05", "the limit is 16384"),
        ("--format f1tenth --output out --set map.resolution=3", "fewer than 2 pixels"),
    ],
)
def test_a_refusal_leaves_all_as_it_was(older_export, args, cause):
    assert cause in run("export", "a.h5", *args.split(), status=2).stderr


def test_a_full_disk_leaves_all_as_it_was(older_export):
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (15000, 15000))

    done = run("export", "a.h5", "--format", "f1tenth", "--output", "out", "--force", status=1, preexec_fn=limit)
    assert "cannot write out/track_000001/" in done.stderr


@pytest.mark.parametrize("umask", [0o022, 0o007])
def test_files_get_their_permissions_from_the_umask(umask):
    run("export", save("a.h5", [lopsided()]), "--format", "tum", "--output", "out", umask=umask)
    assert [path.stat().st_mode & 0o777 for path in Path("out").iterdir()] == [0o666 & ~umask]


def test_an_interrupt_leaves_nothing():
    command = [PROGRAM, "export", save("a.h5", [sparse()] * 500), "--format", "f1tenth", "--output", "out"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as child:
        while not Path("out/track_000001").exists() and child.poll() is None:
            time.sleep(0.002)
        child.send_signal(signal.SIGINT)
        assert "interrupted" in child.stderr.read() and child.wait() == 1
    assert os.listdir() == ["a.h5"]


def test_the_docs_list_every_setting_as_the_program_does():
    page = (TESTS.parent / "docs/exporting.md").read_text()
    settings = re.findall(r"^  (\S+) = (.*?)  \((.*)\)\n      (.*)$", run("export", "--help").stdout, re.MULTILINE)
    assert len(settings) > 5
    for key, default, _, meaning in settings:
        assert f"| `{key}` | {default} | {meaning} |" in page
