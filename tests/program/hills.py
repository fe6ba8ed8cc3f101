"""Roads with heights, and their exact surfaces."""

import tempfile
from dataclasses import dataclass
from pathlib import Path

import h5py
import numpy as np

from program import datasets, generate, run, sets

HILLY = sets(elevation__profile="terrain", banking__max=0.1)
KINDS = {
    "grand-prix": ["--preset", "grand-prix", *HILLY],
    "grand-prix bridge": ["--preset", "grand-prix", *HILLY, *sets(bridge__count=1)],
    "f1tenth": ["--preset", "f1tenth", *sets(elevation__profile="noise", banking__max=0.2)],
    "f1tenth bridge": ["--preset", "f1tenth", "--generator", "circuit", *HILLY, *sets(bridge__count=1)],
    "flat grand-prix": ["--preset", "grand-prix"],
    "flat": [],
}


def cross(a, b):
    return a[..., 0] * b[..., 1] - a[..., 1] * b[..., 0]


@dataclass
class Hills:
    """The first track of a file. Its lines have x, y and z."""

    file: Path

    def __post_init__(self):
        data = datasets(self.file)
        self.count = data["tracks/offset"][1]
        points = {key: values[: self.count].astype(float) for key, values in data.items() if key.startswith("points")}
        z, self.bank = (points.get(f"points/{key}", np.zeros(self.count)) for key in ("elevation", "banking"))
        center, left, right = (points[f"points/{key}"] for key in ("center", "left", "right"))
        self.left_width, self.right_width = np.hypot(*(left - center).T), np.hypot(*(right - center).T)
        self.width = (self.left_width + self.right_width).mean()
        self.center = np.c_[center, z]
        self.left = np.c_[left, z + self.left_width * np.tan(self.bank)]
        self.right = np.c_[right, z - self.right_width * np.tan(self.bank)]

    def at(self, along, across):
        """The bilinear surface. `along` counts cells, and `across` runs from 0 on the right to 1 on the left."""
        cell, u = np.floor(along).astype(int), (np.asarray(along) % 1)[..., None]
        left, right = ((1 - u) * s[cell % self.count] + u * s[(cell + 1) % self.count] for s in (self.left, self.right))
        return right + np.asarray(across)[..., None] * (left - right)

    def passes(self):
        """Where along the lap the lower and the upper road are at the crossing, if there is one."""
        start = self.at(np.arange(self.count), 0.5)[:, :2]
        step = np.roll(start, -1, axis=0) - start
        with np.errstate(all="ignore"):
            share = cross(start - start[:, None], step) / cross(step[:, None], step)
        inside = (share > 1e-9) & (share < 1 - 1e-9)
        return sorted((i + share[i, j] for i, j in np.argwhere(inside & inside.T)), key=lambda along: self.at(along, 0.5)[2])

    def samples(self, count):
        """Points all over the road, and as many again on and under a bridge."""
        random = np.random.default_rng(1)
        cells = 2 * self.width / np.hypot(*np.diff(self.center[:, :2], axis=0).T).mean()
        near = [along + random.uniform(-cells, cells, count // 2) for along in self.passes()]
        along = np.concatenate([random.uniform(0, self.count, count), *near])
        return self.at(along, random.uniform(0.005, 0.995, len(along)))

    def export(self, form, status=0, **settings):
        """The first file, or the model in its folder. MuJoCo would take a path that it has just read from its cache."""
        folder = Path(tempfile.mkdtemp(dir=Path.cwd()))
        run("export", self.file, "--format", form, "--output", folder, *sets(**settings), status=status)
        return sorted(path for path in folder.rglob("*.*") if path.suffix not in (".bin", ".png", ".json"))[0]


def generated(kind, *more):
    generate("a.h5", "--count", 1, "--seed", 3, "--threads", 1, *KINDS[kind], *more)
    road = Hills(Path("a.h5"))
    assert len(road.passes()) == (2 if "bridge" in kind else 0)
    assert (np.ptp(road.center[:, 2]) > road.width / 4 and np.ptp(road.bank) > 0.05) == ("flat" not in kind)
    return road


def by_hand(center, half_width, bank=0.0, status=1, bridges=0, name="", origin=(0, 0)):
    ahead = (np.roll(center, -1, axis=0) - np.roll(center, 1, axis=0))[:, :2]
    aside = half_width * ahead[:, ::-1] * (-1, 1) / np.hypot(*ahead.T)[:, None]
    steps = np.hypot(*(np.roll(center, -1, axis=0) - center)[:, :2].T)
    with h5py.File("a.h5", "w") as file:
        file.attrs.update(format="trackgen", format_version=2, config="", trackgen_version="test")
        file["tracks/offset"] = [0, len(center)]
        for key, value, kind in (
            ("seed", 0, "i4"), ("valid", status == 1, "u1"), ("status", status, "u1"), ("length", steps.sum(), "f4"),
            ("bridges", bridges, "i4"), ("name", name.encode(), "S256"), ("frame", 0, "u1"), ("origin", origin, "f8"),
        ):
            file[f"tracks/{key}"] = np.array([value], kind)
        plan, zeros = center[:, :2], np.zeros(len(center))
        lines = dict(center=plan, left=plan + aside, right=plan - aside, elevation=center[:, 2], banking=zeros + bank)
        for key, values in dict(lines, arclength=np.cumsum(steps) - steps, curvature=zeros).items():
            file[f"points/{key}"] = values.astype("f4")
    return Hills(Path("a.h5"))


def eight(clearance, **more):
    """A road 8 wide that crosses itself at the origin."""
    turn = np.linspace(0, 2 * np.pi, 160, endpoint=False) + 1
    center = np.c_[80 * np.sin(turn), 40 * np.sin(2 * turn), clearance * (1 + np.cos(turn)) / 2]
    return by_hand(center, 4, **(dict(bridges=1) if clearance else dict(status=11)), **more)


def terraces():
    """A waist where two stretches pass 40 cm from each other, and one is 3 m higher."""
    turn = np.linspace(0, 2 * np.pi, 200, endpoint=False)
    return by_hand(np.c_[100 * np.cos(turn), np.sin(turn) * (4.2 + 60 * np.cos(turn) ** 4), 1.5 + 1.5 * np.sin(turn)], 4)


def heights_over(triangles, points):
    """For each point, how far above it each triangle is that holds it in plan."""
    low, high = triangles[..., :2].min(axis=1).T.copy(), triangles[..., :2].max(axis=1).T.copy()
    found = []
    for point in points:
        near = triangles[(low[0] <= point[0]) & (high[0] >= point[0]) & (low[1] <= point[1]) & (high[1] >= point[1])] - point
        weights = cross(np.roll(near, -1, axis=1), np.roll(near, -2, axis=1))
        holds = (weights >= 0).all(axis=1) & (weights.sum(axis=1) > 0)
        found.append((weights * near[..., 2])[holds].sum(axis=1) / weights[holds].sum(axis=1))
    return found


def check_parts(road, parts, count=300):
    """Of the triangles that a reader found, with z up."""
    assert set(parts) == {"road", "left_wall", "right_wall", "terrain"}
    points = road.samples(count)
    misses = [min(heights, key=abs) for heights in heights_over(parts["road"], points)]
    assert np.abs(misses).max() <= 0.002 * road.width
    terrain = np.concatenate(heights_over(parts["terrain"], points))
    assert len(terrain) == len(points) and (terrain < misses).all(), "the terrain covers the road"
    assert np.median(terrain[:count]) > -0.01 * road.width
    for name, border in (("left_wall", road.left), ("right_wall", road.right)):
        corners = parts[name].reshape(-1, 3)
        for point in border[::40]:
            for wanted in (point, point + (0, 0, road.width / 10)):
                assert np.linalg.norm(corners - wanted, axis=1).min() < 0.001 * road.width
