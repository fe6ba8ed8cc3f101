import json
import os
import subprocess
import sys
import textwrap
from pathlib import Path

import gymnasium
import numpy as np

from trackgen.arrays import to_numpy as host

ROOT = Path(__file__).resolve().parents[2]
DATA = ROOT / "tests/data"
CONFORMANCE = Path(os.environ.get("TRACKGEN_CONFORMANCE_DIR", ROOT / "tests/conformance"))
COLUMNS = "center left right tangent curvature arclength length count seed attempts status".split()


def cases_in(folder, pattern="*"):
    files = [json.loads(path.read_text()) for path in sorted((CONFORMANCE / folder).glob(f"{pattern}.json"))]
    assert files
    return [(file["op"], case) for file in files for case in file["cases"]]


def numbers(values, dtype=np.float32):
    """A case's array, in which null is NaN."""
    if np.dtype(dtype).kind != "f":
        return np.array(values, dtype)
    return np.array([np.nan if value is None else float(value) for value in np.ravel(np.array(values, object))], dtype)


def assert_meets(case, results):
    for key, wanted in case["expect"].items():
        got = np.ravel(host(results[key]))
        if got.dtype.kind == "f":
            wanted = numbers(wanted, got.dtype)
            np.testing.assert_allclose(got, wanted, rtol=0, atol=case["atol"], strict=True, err_msg=f"{case['name']}: {key}")
        else:
            assert got.tolist() == np.ravel(wanted).tolist(), (case["name"], key)


def same_bytes(a, b):
    return host(a).shape == host(b).shape and host(a).tobytes() == host(b).tobytes()


def assert_same_tracks(a, b):
    """Their strides may differ."""
    assert len(a) == len(b) and list(a.channels) == list(b.channels)
    points = min(a.stride, b.stride)
    pairs = [(getattr(a, name), getattr(b, name), name) for name in COLUMNS]
    for mine, theirs, name in pairs + [(a.channels[name], b.channels[name], name) for name in a.channels]:
        mine, theirs = host(mine), host(theirs)
        assert same_bytes(mine[:, :points], theirs[:, :points]) if mine.ndim > 1 else same_bytes(mine, theirs), name


def program(*arguments, status=0):
    done = subprocess.run([sys.executable, "-m", "trackgen", *map(str, arguments)], capture_output=True, text=True)
    assert done.returncode == status, done.stderr
    return done.stdout


def run_python(code, timeout=120, **environment):
    """What a new interpreter prints. It must end well and say nothing else."""
    command = [sys.executable, "-B", "-c", textwrap.dedent(code)]
    done = subprocess.run(command, capture_output=True, text=True, timeout=timeout, env={**os.environ, **environment})
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout.strip()


def make(num_envs=4, **options):
    return gymnasium.make_vec("trackgen/Race-v0", num_envs=num_envs, **options)


def follow_road(observations, speed=5):
    """Actions that lap most tracks."""
    seen = host(observations)
    steering = -2 * seen[..., 4] - 3 * seen[..., 5]
    return np.stack([steering, speed - seen[..., 0]], axis=-1).clip(-1, 1).astype(np.float32)
