"""Gate courses as the judge reads them, and what their exports must hold."""

import json
import sys

import h5py
import numpy as np

from program import TESTS, run, sets

TILTED = sets(gates__align="path", gates__max_roll=3, gates__width=[1.2, 2], gates__bar=0.2, gates__stacks=1)


def gates(output, *args, status=0):
    return json.loads(run("gates", "--json", "--output", output, *args, status=status).stdout)


def turned(quaternion, vectors):
    twice = 2 * np.cross(quaternion[:3], vectors)
    return vectors + quaternion[3] * twice + np.cross(quaternion[:3], twice)


class Gates:
    def __init__(self, path, index=0):
        with h5py.File(path) as file:
            rows, points = (slice(*file[f"courses/{name}"][index : index + 2]) for name in ("offset", "path_offset"))
            self.position, self.orientation, self.size, self.frame = (
                file[f"gates/{name}"][rows].astype(float) for name in ("position", "orientation", "size", "frame")
            )
            self.path = file["path/position"][points].astype(float)
        self.count = len(self.position)
        self.axes = np.array([turned(q / np.linalg.norm(q), np.eye(3)) for q in self.orientation])
        self.outer = np.c_[self.frame[:, 1] / 2, self.size / 2 + self.frame[:, :1]]

    def local(self, gate, points):
        return (points - self.position[gate]) @ self.axes[gate].T

    def world(self, gate, points):
        return self.position[gate] + np.array(points) @ self.axes[gate]

    def check_frames(self, parts):
        """Each part must be the closed surface of its gate's bars, with its triangles facing outwards."""
        assert set(parts) == {f"gate_{gate}" for gate in range(self.count)}
        for gate in range(self.count):
            corners = self.local(gate, parts[f"gate_{gate}"][:, :3])
            outer, inner = self.outer[gate], np.r_[self.outer[gate, 0], self.size[gate] / 2]
            assert (np.minimum(abs(abs(corners) - outer).max(axis=2), abs(abs(corners) - inner).max(axis=2)) < 1e-5).all()
            for origin in (0, 1):
                assert abs(np.linalg.det(corners - origin).sum() / 6 - 8 * (outer.prod() - inner.prod())) < 1e-4


def judge_command(path, drone_radius=0.2, min_radius=1, min_spacing=2.5, arena=30):
    limits = f"--drone-radius {drone_radius} --min-radius {min_radius} --min-spacing {min_spacing} --arena {arena}"
    return [sys.executable, "-B", TESTS / "tools/check_3d.py", path, "--all-valid", "--json", *limits.split()]
