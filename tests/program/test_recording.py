"""A recorded run, as VTK reads it."""

import itertools
import subprocess
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from shapely.geometry import MultiPoint, Point, Polygon

from program import PROGRAM
from readers import read_vtp

BUILD = Path(PROGRAM).parent


def read_series(path):
    """For each time, the file of each part by its name. ParaView has the reader of collections, and VTK has none."""
    root = ElementTree.parse(path).getroot()
    assert root.get("type") == "Collection"
    frames = {}
    for entry in root.find("Collection"):
        frame = frames.setdefault(float(entry.get("timestep")), {})
        assert int(entry.get("part")) == len(frame)
        frame[entry.get("name")] = entry.get("file")
    assert {file for frame in frames.values() for file in frame.values()} == {
        str(file) for file in Path(path).with_suffix(".frames").iterdir()
    }
    return frames


def xy(points):
    return [(point.real, point.imag) for point in points]


def shift_of(track):
    return complex(*track.fields["shift"][0])


def check_apart(tracks):
    boxes = [MultiPoint(xy(track.points)).envelope for track in tracks if len(track.points)]
    assert len(boxes) > 1 and not any(a.intersects(b) for a, b in itertools.combinations(boxes, 2))


def test_the_examples_cars_drive_on_their_tracks():
    example = BUILD / "examples/trackgen_example_record_run"
    if not example.exists():
        pytest.skip("the examples are not built")
    subprocess.run([example], check=True)
    assert sorted(path.name for path in Path().iterdir()) == ["run.frames", "run.pvd"]
    frames, envs = read_series("run.pvd"), [0, 1, 2, 9]
    assert list(frames) == pytest.approx(np.arange(1, 301) * 0.02)
    assert len({frame["obstacles"] for frame in frames.values()}) == 1
    all_cars = [read_vtp(frame["cars"]) for frame in frames.values()]
    for k, env in enumerate(envs):
        # A track is written again just when the env's first car begins a new race.
        files = [frame[f"track {env}"] for frame in frames.values()]
        laps = [cars.at_cells["laps"][2 * k] for cars in all_cars]
        changes = [a != b for a, b in zip(files, files[1:])]
        assert changes == [a > b for a, b in zip(laps, laps[1:])] and any(changes)

    for frame, cars in list(zip(frames.values(), all_cars))[::13]:
        tracks = {env: read_vtp(frame[f"track {env}"]) for env in envs}
        check_apart(tracks.values())
        assert cars.at_cells["env"].tolist() == np.repeat(envs, 2).tolist() and cars.at_cells["car"].tolist() == [0, 1] * 4
        assert cars.heights.min() > 0 and not cars.at_cells["crashed"].any() and cars.at_cells["reward"].min() > 0
        for corners, env, heading, clearance in zip(cars.polygons, *map(cars.at_cells.get, ("env", "heading", "clearance"))):
            track, box = tracks[env], cars.points[corners]
            assert (track.at_cells["env"] == env).all() and 0.6 <= track.at_points["friction"].min() < 1
            from_the_seat = (box - box.mean()) * np.exp(-1j * float(heading))
            assert from_the_seat == pytest.approx(0.015 * np.array([2 - 1j, 2 + 1j, -2 + 1j, -2 - 1j]))
            road = Polygon(xy(track.points[0::3])).symmetric_difference(Polygon(xy(track.points[2::3])))
            assert road.contains(Point(*xy([box.mean()])))
            assert road.boundary.distance(Polygon(xy(box))) == pytest.approx(clearance, abs=1e-5)


def test_lost_cars_and_flagged_or_growing_tracks_spoil_no_file():
    subprocess.run([BUILD / "tests/trackgen_tests", "[awkward_run]"], check=True)
    files = read_series("a <&\"'> ü.pvd")
    assert list(files) == [0, 0.5, 1e6]
    assert [name for name in files[0] if files[0][name] == files[0.5][name]] == ["obstacles", "track 3"]
    frames = [{name: read_vtp(file) for name, file in frame.items()} for frame in files.values()]
    for frame, flagged, envs in zip(frames, (1, 2, 2), ([0, 3], [0, 1, 3], [])):
        tracks = [frame[f"track {env}"] for env in range(4)]
        check_apart(tracks)
        assert [len(track.points) == 0 for track in tracks] == [env == flagged for env in range(4)]
        assert frame["cars"].at_cells["env"].tolist() == envs and len(frame["cars"].polygons) == len(envs)
        discs = frame["obstacles"]
        assert {name: values.tolist() for name, values in discs.at_cells.items()} == {"env": [3], "obstacle": [1]}
        assert abs(discs.points - shift_of(tracks[3]) - 1j) == pytest.approx(0.05)
    cars = frames[0]["cars"]
    expected = {"clearance": [np.nan, 0.25], "crashed": [1, 0], "reward": [0, -0.5], "laps": [0, 7], "distance": [0, 7.5]}
    for name, values in expected.items():
        assert np.array_equal(cars.at_cells[name], values, equal_nan=True)
    assert Polygon(xy(cars.points[cars.polygons[0]])).area > 0

    [alone] = read_series("alone.pvd").values()
    assert shift_of(read_vtp(alone["track 1"])) == 0 and read_vtp(alone["cars"]).points.mean() == pytest.approx(3)
