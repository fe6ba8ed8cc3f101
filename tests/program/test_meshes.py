"""The exports that have heights. test_simulators.py gives them to the simulators' own readers."""

import json
import os
import re
from pathlib import Path
from xml.etree import ElementTree

import h5py
import numpy as np
import pytest
from PIL import Image
from scipy import ndimage
from scipy.spatial import cKDTree

from hills import Hills, by_hand, check_parts, cross, eight, generated, heights_over, terraces
from program import run, sets
from readers import read_obj, read_vtp, tool

SOLID_FORMATS = ["obj", "gltf", "mjcf", "usd", "opendrive", "heightfield", "bounds", "vtk"]


def mesh(road, **settings):
    return {name: rows[:, :3] for name, rows in read_obj(road.export("obj", **settings)).items()}


@pytest.mark.parametrize("kind", ["grand-prix bridge", "f1tenth", "flat"])
def test_the_mesh_is_the_road(kind):
    road = generated(kind)
    check_parts(road, mesh(road))


def test_the_terrain_stays_under_a_road_beside_a_higher_one():
    road = terraces()
    check_parts(road, mesh(road, terrain__resolution=1.7), count=3000)


@pytest.mark.parametrize("tolerance", [0.05, 0.002])
def test_warped_cells_are_split_as_far_as_need_be(tolerance):
    turn = np.linspace(0, 2 * np.pi, 12, endpoint=False)
    road = by_hand(np.c_[20 * np.cos(turn), 12 * np.sin(turn), 3 * np.sin(turn)], 4, bank=0.3 * np.cos(3 * turn))
    parts = mesh(road, mesh__tolerance=tolerance, mesh__terrain="false")
    assert set(parts) == {"road", "left_wall", "right_wall"}
    assert tolerance / 3 < np.abs(np.concatenate(heights_over(parts["road"], road.samples(2000)))).max() <= tolerance


def test_the_road_and_the_terrain_have_no_cracks():
    road = eight(5, bank=0.1)
    parts = mesh(road)
    low, high = parts["terrain"].min(axis=(0, 1)), parts["terrain"].max(axis=(0, 1))
    rims = {"terrain": 2 * (high - low)[:2].sum()}
    rims["road"] = sum(np.hypot(*(np.roll(line, 1, axis=0) - line)[:, :2].T).sum() for line in (road.left, road.right))
    for name, rim in rims.items():
        edges = {(tuple(t[k]), tuple(t[k - 1])) for t in parts[name].tolist() for k in range(3)}
        open_edges = np.array([edge for edge in edges if edge[::-1] not in edges])
        assert np.hypot(*(open_edges[:, 0] - open_edges[:, 1])[:, :2].T).sum() == pytest.approx(rim)
        assert cross(parts[name][:, 1] - parts[name][:, 0], parts[name][:, 2] - parts[name][:, 0]).min() > 0


def meets(triangles, start, end):
    """Whether a segment passes through any of them."""
    corners = triangles - start
    sides = np.cross(corners, np.roll(corners, 1, axis=1)) @ (end - start)
    normals = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
    parted = (normals * corners[:, 0]).sum(axis=1) * (normals * (triangles[:, 0] - end)).sum(axis=1) < 0
    return (parted & ((sides >= 0).all(axis=1) | (sides <= 0).all(axis=1))).any()


@pytest.mark.parametrize(("clearance", "wall_height"), [(5, 0.8), (5, 9), (0, 0.8)])
def test_no_wall_blocks_the_other_level(clearance, wall_height):
    road = eight(clearance)
    parts = mesh(road, mesh__wall_height=wall_height, status=0 if clearance else 3)
    walls = np.r_[parts["left_wall"], parts["right_wall"]]
    assert len(road.passes()) == 2
    for along in road.passes():
        for across in (0.1, 0.5, 0.9):
            path = road.at(along + np.arange(-6, 7), across) + (0, 0, 0.3)
            assert not any(meets(walls, a, b) for a, b in zip(path, path[1:]))
        for across in (-0.1, 1.1):
            way_out = road.at(along, 0.5) + (0, 0, 0.3), road.at(along, across) + (0, 0, 0.3)
            assert meets(walls, *way_out) == (clearance > 0), "a bridge keeps its walls, and a crossroads is open"


@pytest.mark.parametrize("kind", ["f1tenth", "flat"])
def test_heightfield(kind):
    road = generated(kind)
    path = road.export("heightfield")
    heights, place = np.load(path), json.loads(path.with_suffix(".json").read_text())
    assert heights.dtype == "<f4" and place["resolution"] == pytest.approx(road.width / 8, rel=0.01)
    points = road.samples(5000)
    nodes = (points[:, :2] - place["origin"]) / place["resolution"]
    found = ndimage.map_coordinates(heights, nodes.T[::-1], order=1, cval=np.nan)
    assert abs(found - points[:, 2]).max() < 0.005 * road.width
    every_node = np.indices(heights.shape)[::-1].reshape(2, -1).T * place["resolution"] + place["origin"]
    from_road = cKDTree(road.at(np.arange(0, road.count, 0.1), 0.5)[:, :2]).query(every_node)[0].reshape(heights.shape)
    unevenness = abs(ndimage.laplace(heights))[from_road > road.width] / 4
    assert unevenness.max() < 0.01 * place["resolution"], "the ground beside the road is no membrane"


def test_the_heightfield_has_the_road_under_a_bridge_and_the_sources_coordinates():
    path = eight(5, origin=(513000.25, 5403000.5)).export("heightfield", terrain__resolution=0.5)
    place = json.loads(path.with_suffix(".json").read_text())
    x, y = np.round((np.array([513000.25, 5403000.5]) - place["origin"]) / 0.5).astype(int)
    assert place["resolution"] == 0.5 and np.load(path)[y, x] == pytest.approx(0, abs=0.01)


def test_bounds():
    road = generated("f1tenth")
    path = road.export("bounds")
    assert path.read_text().startswith("right_bound_x,right_bound_y,right_bound_z,left_bound_x,left_bound_y,left_bound_z\n")
    rows = np.loadtxt(path, delimiter=",", skiprows=1)
    assert np.allclose(rows[:-1], np.c_[road.right, road.left], 0, 1e-6) and (rows[0] == rows[-1]).all()


def test_import_returns_the_bounds_with_their_bridge():
    road = generated("grand-prix bridge")
    run("import", road.export("bounds"), "--output", "back.h5")
    back = Hills(Path("back.h5"))
    assert abs(np.c_[back.left, back.right] - np.c_[road.left, road.right]).max() < 1e-3


def test_vtk():
    road = eight(5, bank=0.2)
    gates = np.c_[road.left[:, 2], road.center[:, 2], road.right[:, 2]]
    assert np.allclose(read_vtp(road.export("vtk")).heights[:-3], gates.ravel(), 0, 1e-6)


def cubics(road, parent, record, start="s"):
    """Their starts, and their coefficients from the highest power down."""
    found = [(float(group.get("s", 0)), node) for group in road.findall(parent) for node in group.findall(record)]
    rows = np.array([[at + float(node.get(start)), *(float(node.get(key)) for key in "dcba")] for at, node in found])
    return rows[:, 0], rows[:, 1:].T


@pytest.mark.parametrize("kind", ["grand-prix bridge", "f1tenth"])
def test_opendrive(kind):
    road = generated(kind)
    xml = ElementTree.parse(road.export("opendrive")).find("road")
    assert [child.tag for child in xml][-4:] == ["planView", "elevationProfile", "lateralProfile", "lanes"]
    starts = np.array([[float(piece.get(key)) for key in "xys"] for piece in xml.iter("geometry")])
    stations = starts[cKDTree(starts[:, :2]).query(road.center[:, :2])[1], 2]
    runs = np.diff(np.r_[stations, float(xml.get("length"))])
    for parent, record, values, leeway in (
        ("elevationProfile", "elevation", road.center[:, 2], 0.002 * road.width),
        ("lateralProfile", "superelevation", road.bank, 0.002),
    ):
        s, terms = cubics(xml, parent, record)
        assert np.array_equal(s, stations)
        for share, allowed in ((0, 1e-9), (0.3, leeway), (0.5, leeway), (1, 1e-9)):
            chord = values + share * (np.roll(values, -1) - values)
            assert abs(np.polyval(terms, share * runs) - chord).max() <= allowed + 1e-9
        if record == "elevation":
            assert np.allclose(np.polyval(terms[:3] * [[3], [2], [1]], runs), np.roll(terms[2], -1), 0, 1e-9), "a kink"
    for side, width in (("left", road.left_width), ("right", road.right_width)):
        s, terms = cubics(xml, "lanes/laneSection", f"{side}/lane/width", "sOffset")
        assert np.allclose(s, stations) and np.allclose(terms[3], width / np.cos(road.bank), 1e-9, 0)


def test_netconvert_finds_the_elevation():
    road = generated("grand-prix bridge")
    options = "--xml-validation never --offset.disable-normalization --plain-output-prefix plain --opendrive-files"
    tool("netconvert", *options.split(), road.export("opendrive"))
    shapes = " ".join(edge.get("shape", "") for edge in ElementTree.parse("plain.edg.xml").iter("edge"))
    found = np.array([(*map(float, point.split(",")), 0)[:3] for point in shapes.split()])
    centerline = np.linspace(road.center, np.roll(road.center, -1, axis=0), 100).reshape(-1, 3)
    assert np.ptp(found[:, 2]) > 0.99 * np.ptp(road.center[:, 2])
    assert cKDTree(centerline).query(found)[0].max() < 0.02 * road.width


def test_flat_formats_say_that_they_drop_heights():
    eight(5)
    for form in ("tum", "f1tenth", "eufs", "fsds", "deepracer", "geojson", *SOLID_FORMATS):
        said = run("export", "a.h5", "--format", form, "--output", form).stderr
        assert ("drops the heights" in said) == (form not in SOLID_FORMATS)


def test_a_flat_track_is_flat_in_either_version_of_the_file():
    generated("flat")
    Path("b.h5").write_bytes(Path("a.h5").read_bytes())
    with h5py.File("b.h5", "r+") as file:
        file.attrs["format_version"] = 2
        file["points/elevation"] = file["points/banking"] = np.zeros(len(file["points/center"]), "f4")
        file["tracks/bridges"] = np.zeros(1, "i4")
    for form in ("tum", *SOLID_FORMATS):
        run("export", "a.h5", "--format", form, "--output", form)
        # It would refuse to change a file.
        assert run("export", "b.h5", "--format", form, "--output", form).stderr == ""
    for name in "ab":
        run("info", f"{name}.h5", "--gallery", f"{name}.svg")
    assert Path("a.svg").read_bytes() == Path("b.svg").read_bytes()


def test_a_bridge_is_a_crossroads_on_a_map():
    maps = []
    for clearance in (0, 5):
        folder = eight(clearance).export("f1tenth", status=0 if clearance else 3).parent
        maps.append(np.asarray(Image.open(next(folder.glob("*.png")))))
    assert np.array_equal(*maps)


@pytest.mark.parametrize(
    ("form", "settings", "cause"),
    [
        ("heightfield", dict(terrain__resolution=0.001), "terrain.resolution is 0.001.*limit is 67108864"),
        ("mjcf", dict(terrain__resolution=1e-6), "terrain.resolution"),
        ("gltf", dict(mesh__tolerance=1e-6), "triangles; raise mesh.tolerance"),
        ("mjcf", dict(mesh__tolerance=1e-4, mesh__terrain="false"), "convex pieces; raise mesh.tolerance"),
        ("usd", dict(obj__up="y"), "no effect"),
        ("heightfield", dict(mesh__tolerance=1), "no effect"),
        ("obj", dict(mesh__terrain="false", terrain__resolution=1), "no effect"),
        ("obj", dict(mesh__wall_height=1, obj__wall_height=2), "leave one out"),
    ],
)
def test_refusals(form, settings, cause):
    eight(5, bank=0.3 * np.sin(np.arange(160)))
    assert re.search(cause, run("export", "a.h5", "--format", form, "--output", "out", *sets(**settings), status=2).stderr)
    assert os.listdir() == ["a.h5"]


@pytest.mark.parametrize("column", ["elevation", "banking"])
def test_a_height_that_is_not_finite_leaves_no_road(column):
    eight(5)
    with h5py.File("a.h5", "r+") as file:
        file[f"points/{column}"][7] = np.nan
    run("export", "a.h5", "--format", "mjcf", "--output", "out", status=2)
    assert os.listdir() == ["a.h5"]


def test_mjcf_notes_more_prisms_than_mujoco_loads_quickly():
    road = generated("f1tenth")
    assert run("export", road.file, "--format", "mjcf", "--output", "few").stderr == ""
    many = sets(mesh__terrain="false", mesh__tolerance=2e-4)
    said = run("export", road.file, "--format", "mjcf", "--output", "many", *many).stderr
    prisms = next(Path("many").rglob("*.xml")).read_text().count("<mesh ")
    assert prisms > 5000 and f"has {prisms} prisms" in said and "raise mesh.tolerance, or leave mesh.terrain on" in said
