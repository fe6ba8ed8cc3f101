"""The meshes in the simulators' own readers. ./dev simulators installs those, and runs this."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import mujoco
import numpy as np
import pytest
import trimesh
from pxr import Usd, UsdGeom, UsdPhysics

from courses import TILTED, Gates, gates
from hills import KINDS, by_hand, check_parts, eight, generated, terraces
from program import TESTS, run
from readers import tool

SOME_KINDS = ["grand-prix bridge", "f1tenth", "flat"]
FROM_Y_UP = np.array([[1, 0, 0], [0, 0, 1], [0, -1, 0]])
UP = np.array([0.0, 0, 1])


def glb_parts(path):
    return {name: part.triangles @ FROM_Y_UP for name, part in trimesh.load_scene(path, process=False).geometry.items()}


def gltf_complaints(path):
    script = """require(process.argv[1]).validateBytes(new Uint8Array(require("fs").readFileSync(process.argv[2])))
        .then(report => console.log(JSON.stringify(report.issues.messages)))"""
    return json.loads(tool("node", "-e", script, os.environ["TRACKGEN_GLTF_VALIDATOR"], path))


@pytest.mark.parametrize("kind", SOME_KINDS)
def test_gltf(kind):
    road = generated(kind)
    path = road.export("gltf")
    assert gltf_complaints(path) == []
    check_parts(road, glb_parts(path))


@pytest.mark.parametrize("kind", SOME_KINDS[1:])
def test_obj_and_gltf_hold_one_mesh(kind):
    road = generated(kind)
    paths = road.export("obj", obj__up="y"), road.export("gltf")
    triangles = np.concatenate(list(glb_parts(paths[1]).values()))
    assert np.allclose(trimesh.load_mesh(paths[0], process=False).triangles @ FROM_Y_UP, triangles, 0, 1e-4)
    for path in paths:
        said = tool("assimp", "info", path, "--raw")
        assert re.findall(r"^(?:Meshes|Faces): +(\d+)", said, re.MULTILINE) == ["4", str(len(triangles))]


def usd_parts(path):
    stage, parts = Usd.Stage.Open(str(path)), {}
    assert UsdGeom.GetStageUpAxis(stage) == "Z" and UsdGeom.GetStageMetersPerUnit(stage) == 1
    for prim in stage.GetDefaultPrim().GetChildren():
        part = UsdGeom.Mesh(prim)
        assert prim.HasAPI(UsdPhysics.CollisionAPI) and prim.HasAPI(UsdPhysics.MeshCollisionAPI)
        assert UsdPhysics.MeshCollisionAPI(prim).GetApproximationAttr().Get() == "none"
        assert part.GetSubdivisionSchemeAttr().Get() == "none" and set(part.GetFaceVertexCountsAttr().Get()) == {3}
        points = np.array(part.GetPointsAttr().Get(), float)
        assert np.array_equal(part.GetExtentAttr().Get(), [points.min(axis=0), points.max(axis=0)])
        assert part.GetNormalsInterpolation() == "vertex" and len(part.GetNormalsAttr().Get()) == len(points)
        parts[prim.GetName()] = points[np.array(part.GetFaceVertexIndicesAttr().Get()).reshape(-1, 3)]
    return parts


@pytest.mark.parametrize("kind", SOME_KINDS)
def test_usd(kind):
    road = generated(kind)
    path = road.export("usd")
    assert "Success!" in tool("usdchecker", path)
    check_parts(road, usd_parts(path))


def exported_course(form, name):
    gates("a.h5", "--count", 1, *TILTED)
    run("export", "a.h5", "--format", form, "--output", Path.cwd() / "out")
    return Gates("a.h5"), Path.cwd() / "out" / name


def test_gates_in_gltf():
    course, path = exported_course("gltf", "course_000000.glb")
    assert gltf_complaints(path) == []
    course.check_frames(glb_parts(path))


def test_gates_in_usd():
    course, path = exported_course("usd", "course_000000.usda")
    assert "Success!" in tool("usdchecker", path)
    course.check_frames(usd_parts(path))


def test_gates_in_mujoco():
    course, path = exported_course("mjcf", "course_000000/course_000000.xml")
    model = mujoco.MjModel.from_xml_path(str(path))
    data, geom = mujoco.MjData(model), np.zeros(1, np.int32)
    mujoco.mj_forward(model, data)

    def met(start, end):
        length = np.linalg.norm(end - start)
        distance = mujoco.mj_ray(model, data, start, (end - start) / length, None, 1, -1, geom)
        return (model.geom(geom[0]).name, distance) if 0 <= distance <= length else None

    assert not any(met(start, end) for start, end in zip(course.path, np.roll(course.path, -1, axis=0)))
    assert met(np.array([99.0, 0, 2]), np.array([99.0, 0, -1])) == ("floor", pytest.approx(2))
    for gate, (width, height) in enumerate(course.size):
        for side, way in dict(left=(0, width, 0), right=(0, -width, 0), top=(0, 0, height), bottom=(0, 0, -height)).items():
            reach = pytest.approx(np.linalg.norm(way) / 2, abs=1e-5)
            assert met(course.position[gate], course.world(gate, way)) == (f"gate_{gate}_{side}", reach)
        corner = course.outer[gate] - 1e-3
        assert met(*course.world(gate, [corner + (0.101, 0, 0), corner]))[1] == pytest.approx(0.1, abs=1e-5)


def test_a_name_stays_text():
    name = 'Nür"burg\\ring" )\n def X "y" {} @a@ <b>&amp; -->7'
    road = eight(5, name=name)
    stage = Usd.Stage.Open(str(road.export("usd")))
    assert stage.GetDefaultPrim().GetDisplayName() == name
    assert mujoco.MjSpec.from_file(str(road.export("mjcf"))).compile().names.split(b"\0")[0].decode() == name
    path = road.export("gltf")
    assert gltf_complaints(path) == [] and name in trimesh.load_scene(path).graph.nodes


def test_a_shift_is_undone_in_float64():
    origin = (513000.25, 5403000.3)
    road = eight(5, origin=origin)
    stage = Usd.Stage.Open(str(road.export("usd", undo_shift="true")))
    assert tuple(UsdGeom.Xformable(stage.GetDefaultPrim()).GetLocalTransformation().ExtractTranslation()) == (*origin, 0)
    boxes = [trimesh.load_scene(road.export("gltf", undo_shift=undo)).bounds @ FROM_Y_UP for undo in ("false", "true")]
    assert np.allclose(boxes[1] - boxes[0], (*origin, 0), 0, 1e-6)
    assert abs(World(road, undo_shift="true").misses(road.samples(100) + (*origin, 0))).max() < 0.01 * road.width


class World:
    """A road in MuJoCo, with a ball. Gravity and time are scaled with the road, so that all roads are alike."""

    def __init__(self, road, **settings):
        self.road, self.radius = road, road.width / 30
        spec = mujoco.MjSpec.from_file(str(road.export("mjcf", **settings)))
        spec.option.gravity = -road.width * UP
        ball = spec.worldbody.add_body(pos=1e4 * UP)
        ball.add_freejoint()
        ball.add_geom(size=[self.radius, 0, 0])
        self.model = spec.compile()
        self.data = mujoco.MjData(self.model)
        mujoco.mj_forward(self.model, self.data)

    def ray(self, start, way):
        """The distance, and the name of what it meets."""
        geom = np.zeros(1, np.int32)
        distance = mujoco.mj_ray(self.model, self.data, start, way / np.linalg.norm(way), None, 1, 1, geom)
        return (distance, self.model.geom(geom[0]).name) if geom[0] >= 0 else (np.inf, "")

    def misses(self, points):
        above = self.road.width / 4
        return np.array([above - self.ray(point + above * UP, -UP)[0] for point in points])

    def throw(self, start, velocity, seconds, drag=0):
        """The ball's path."""
        mujoco.mj_resetData(self.model, self.data)
        self.data.qpos[:3], self.data.qvel[:3], path = start, velocity, []
        while self.data.time < seconds:
            self.data.qvel[[0, 1, 3, 4, 5]] *= 1 - drag
            mujoco.mj_step(self.model, self.data)
            path.append(self.data.qpos[:3].copy())
        assert not self.data.warning.number.any()
        return np.array(path)

    def check_rays(self):
        road = self.road
        assert abs(self.misses(np.r_[road.samples(1000), road.center])).max() < 0.01 * road.width
        # These aim at the joints of the walls.
        for start, *ends in zip(road.center[::3] + self.radius * UP, road.left[::3], road.right[::3]):
            for way in np.array(ends) + self.radius * UP - start:
                assert abs(self.ray(start, way)[0] - np.linalg.norm(way)) < 0.01 * road.width

    def check_balls(self):
        road = self.road
        for along in [*np.linspace(0.4, road.count, 6, endpoint=False), *road.passes()]:
            middle = road.at(along, 0.5)
            # The drag keeps it from rolling down the hill, and does not hold it up.
            path = self.throw(middle + road.width / 5 * UP, 0, 1.5, drag=0.5)
            assert abs(path[-100:] - self.radius * UP - middle).max() < 0.01 * road.width
            for side in (0, 1):
                way = road.at(along, side) - middle
                path = self.throw(middle + self.radius * UP, 3 * way, 0.6)
                farthest = ((path - middle)[:, :2] @ way[:2]).max() / (way[:2] @ way[:2])
                assert 0.85 < farthest < 1.01, "a wall stops the ball"


@pytest.mark.parametrize("kind", KINDS)
def test_mujoco(kind):
    world = World(generated(kind))
    assert world.model.nhfield == 1
    world.check_rays()
    world.check_balls()
    if world.road.passes():
        lower, upper = (world.road.at(along, 0.5) + world.radius * UP for along in world.road.passes())
        assert world.ray(lower, -UP)[1] == "terrain" and world.ray(upper, -UP)[1].startswith("road")
        assert world.ray(lower, UP)[0] > 0.4 * world.road.width


@pytest.mark.parametrize("settings", [dict(mesh__terrain="false"), dict(terrain__resolution=9), dict(mesh__wall_height=9)])
def test_mujoco_keeps_both_levels_clear(settings):
    road = eight(5, bank=0.1)
    world = World(road, **settings)
    world.check_rays()
    world.check_balls()
    for across in (0.05, 0.5, 0.95):
        path = road.at(np.arange(road.count + 1), across) + world.radius * UP
        assert all(world.ray(a, b - a)[0] > np.linalg.norm(b - a) for a, b in zip(path, path[1:]))


@pytest.mark.parametrize("rise", [0, 1])
def test_mujoco_has_nothing_on_a_road_that_is_close_to_another(rise):
    World(by_hand(terraces().center * (1, 1, rise), 4)).check_rays()


@pytest.mark.parametrize("terrain", ["true", "false"])
def test_mujoco_loads_a_road_whose_border_folds(terrain):
    turn = np.linspace(0, 2 * np.pi, 90, endpoint=False)
    road = by_hand(np.c_[30 * np.cos(turn), 6 * np.sin(turn), np.sin(turn)], 2.5, status=7)
    assert abs(World(road, status=3, mesh__terrain=terrain).misses(road.center[15:30])).max() < 0.01 * road.width


def test_the_examples_car_drives_a_lap_over_a_bridge():
    road = generated("f1tenth bridge")
    example = TESTS.parent / "examples/python/mujoco_car.py"
    command = [sys.executable, "-B", example, road.export("mjcf"), road.export("bounds")]
    done = subprocess.run(command, capture_output=True, text=True, timeout=300)
    assert done.returncode == 0, done.stdout + done.stderr
    driven, climbed = map(float, re.search(r"drove ([\d.]+) m.* ([\d.]+) m between", done.stdout).groups())
    assert driven == pytest.approx(np.linalg.norm(np.diff(road.center, axis=0), axis=1).sum(), rel=0.05)
    assert climbed == pytest.approx(np.ptp(road.center[:, 2]), abs=0.05 * road.width)
    assert not Path("MUJOCO_LOG.TXT").exists()
