"""Tracks pass an independent audit, and keep the shape of the peer's."""

import json
import os
import subprocess
import sys

import pytest

from program import GENERATORS, TESTS, generate, sets

COUNT = int(os.environ.get("TRACKGEN_AUDIT_COUNT", "500"))

# The peer's mean length, compactness and roughness at the defaults.
PEER = {
    "bezier": (4.98, 0.460, 0.120),
    "hull": (4.82, 0.456, 0.133),
    "polar": (4.70, 0.576, 0.120),
    "voronoi": (4.25, 0.745, 0.108),
    "checkpoint": (4.17, 0.632, 0.127),
}


def audit(generator, count, half_width, **settings):
    summary = generate("a.h5", "--generator", generator, "--count", count, *sets(half_width=half_width, **settings))
    command = [sys.executable, TESTS / "tools/check_tracks.py", "a.h5", "--all-valid", "--half-width", str(half_width)]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return summary, json.loads(done.stdout)["mean"]


@pytest.mark.parametrize("generator", GENERATORS)
def test_the_defaults_keep_the_peers_shape(generator):
    summary, mean = audit(generator, 2 * COUNT, 0.1)
    length, compactness, roughness = PEER[generator]
    assert summary["first_try_valid"] >= 0.97 * summary["count"]
    assert mean["length"] == pytest.approx(length, rel=0.04)
    assert mean["compactness"] == pytest.approx(compactness, abs=0.04)
    assert mean["roughness"] <= 1.1 * roughness


@pytest.mark.parametrize("generator", GENERATORS)
@pytest.mark.parametrize("half_width", [0.03, 0.2])
def test_narrow_and_wide_roads(generator, half_width):
    audit(generator, COUNT // 2, half_width, direction="random")


@pytest.mark.parametrize(
    "half_width, settings",
    [
        (0.001, {"scale": 0.01}),
        (10, {"scale": 100}),
        (0.002, {}),
        (0.4, {}),
        *((0.1, {"spacing": spacing}) for spacing in (0.0005, 0.01, 0.051, 0.057, 0.08, 0.2)),
    ],
)
def test_other_units_and_spacings(half_width, settings):
    audit("hull", COUNT // 10, half_width, **settings)
