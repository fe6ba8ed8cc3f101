"""Roads to import, and ways to compare them."""

import io
import sys
from pathlib import Path
from types import SimpleNamespace

import h5py
import numpy as np
import pytest
from scipy.spatial import cKDTree

from program import TESTS, datasets, run, sets

sys.path.insert(0, str(TESTS / "tools"))
import check_3d  # noqa: E402
import check_tracks  # noqa: E402

CIRCUITS = TESTS.parent.parent / "shared/circuits"
needs_circuits = pytest.mark.skipif(
    not CIRCUITS.is_dir(), reason=f"THE REAL CIRCUITS ARE NOT TESTED: there is no {CIRCUITS}"
)
VALID, TANGLED, FOLD, TOUCH, CROSSING = 1, 5, 7, 8, 11
HEADER = "# x_m,y_m,w_tr_right_m,w_tr_left_m\n"
EUFS = "tag,x,y,direction,x_variance,y_variance,xy_covariance\n"


def imported(*files, status=0, **settings):
    """The tracks, after GEOS has confirmed the valid ones, and what the program said about them."""
    done = run("import", *files, "--output", "out.h5", *sets(**settings), status=status)
    said = done.stderr
    if done.returncode == 2:
        return [], said
    with h5py.File("out.h5") as file:
        if file.attrs["format_version"] == 1:
            assert {check_tracks.fault(track, None) for track in check_tracks.valid_tracks(file)} <= {None}
        else:
            assert {road.fault(check_3d.Limits()) for _, road in check_3d.contents(file)[1]} <= {None}
    data = datasets("out.h5")
    offset = data.pop("tracks/offset")
    tracks = [
        {
            key.split("/")[1]: values[t] if key.startswith("tracks") else values[offset[t] : offset[t + 1]]
            for key, values in data.items()
        }
        for t in range(len(offset) - 1)
    ]
    return [SimpleNamespace(**track) for track in tracks], said


def in_source(track, *lines):
    """In the file's coordinates, or if those are degrees, in metres from longitude 9 and latitude 47."""
    origin = getattr(track, "origin", np.zeros(2))
    is_on_earth = getattr(track, "frame", 0) == 1 and origin.any()
    return [getattr(track, line) + ((origin - (9, 47)) * (76056, 111171) if is_on_earth else origin) for line in lines]


def write(name, content):
    Path(name).write_bytes(content.encode() if isinstance(content, str) else content)
    return name


def table(rows, header=HEADER):
    return header + "".join(",".join(f"{value:.6f}" for value in row) + "\n" for row in rows)


def npy(array):
    file = io.BytesIO()
    np.save(file, array)
    return file.getvalue()


def angles(count):
    return np.linspace(0, 2 * np.pi, count, endpoint=False)


def oval(count=40):
    """Counter-clockwise, with x, y, right and left."""
    t = angles(count)
    return np.c_[60 * np.cos(t), 30 * np.sin(t), 2.5 + np.sin(t), np.full(count, 4.25)].round(6)


def eight(count=200):
    t = angles(count) + 0.3
    return np.c_[100 * np.cos(t), 40 * np.sin(2 * t)]


def widths(track):
    """Right and left."""
    return np.c_[np.hypot(*(track.right - track.center).T), np.hypot(*(track.left - track.center).T)]


def turns(points):
    return round(check_tracks.turn_angles(points.astype(float)).sum() / (2 * np.pi))


def farthest(points, loop):
    """How far the points get from a closed polyline."""
    steps = np.hypot(*check_tracks.edges(loop).T)
    parts = np.ceil(steps / (2 * np.median(steps))).astype(int)  # or a long edge has no vertex near
    loop = np.concatenate([np.linspace(a, b, n, endpoint=False) for a, b, n in zip(loop, np.roll(loop, -1, axis=0), parts)])
    near = cKDTree(loop).query(points, k=8)[1]
    edge, way = check_tracks.edges(loop)[near], points[:, None] - loop[near]
    along = np.clip((edge * way).sum(axis=2) / (edge * edge).sum(axis=2), 0, 1)
    return np.linalg.norm(way - along[..., None] * edge, axis=2).min(axis=1).max()


def normals(points):
    ahead = np.roll(points, -1, axis=0) - np.roll(points, 1, axis=0)
    return ahead[:, ::-1] * (-1, 1) / np.hypot(*ahead.T)[:, None]


def cone_rows(left, right, spacing, random):
    """Unevenly along each border, and closer in bends, as people place them."""
    rows = []
    for tag, border in (("blue", left.astype(float)), ("yellow", right.astype(float))):
        bend = np.abs(check_tracks.turn_angles(border))
        marks = np.r_[0, np.cumsum(np.hypot(*check_tracks.edges(border).T) / spacing + 2 * (bend + np.roll(bend, -1)))]
        stops = np.cumsum(random.uniform(0.7, 1.3, int(marks[-1])))
        axes = (np.interp(stops * marks[-1] / stops[-1], marks, np.r_[axis, axis[0]]) for axis in border.T)
        rows += [f"{tag},{x:.6f},{y:.6f},0,0.01,0.01,0\n" for x, y in zip(*axes)]
    return rows


def assert_same_road(found, given):
    width = widths(given).sum(axis=1).min()
    for line in ("left", "right"):
        assert farthest(getattr(found, line), getattr(given, line).astype(float)) < 0.05 * width
        assert farthest(getattr(given, line), getattr(found, line).astype(float)) < 0.05 * width
