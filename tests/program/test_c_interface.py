"""The C interface in a process where nothing else starts Kokkos."""

import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from program import PROGRAM, TESTS, datasets, generate, sets

BUILD = Path(PROGRAM).parent
LIBRARY = BUILD / "lib/libtrackgen_c.so"


@pytest.mark.parametrize(
    "command",
    [
        [BUILD / "examples/c/tracks_c"],
        [BUILD / "examples/c/tracks_fortran"],
        [sys.executable, TESTS.parent / "examples/c/tracks.py", LIBRARY],
        [sys.executable, TESTS / "released/c/tracks.py", LIBRARY],
    ],
    ids=["c", "fortran", "numpy", "released numpy"],
)
def test_an_example_agrees_with_the_program(command):
    *lines, last = subprocess.check_output(command, text=True).splitlines()
    assert last == "valid 100"
    generate("a.h5", "--generator", "polar", "--seed", 42, "--count", 200, *sets(half_width=0.05))
    file = datasets("a.h5")
    offset = file["tracks/offset"]
    tracks = [env + 100 if env % 10 == 0 else env for env in range(100)]
    expected = [
        [env, offset[t + 1] - offset[t], file["tracks/length"][t], *file["points/center"][offset[t + 1] - 1]]
        for env, t in enumerate(tracks)
    ]
    assert np.array_equal(np.loadtxt(lines, dtype=np.float32), np.float32(expected))


LIFE_CYCLE = """
import resource, sys
from ctypes import *
lib = CDLL(sys.argv[1])
lib.trackgen_last_error.restype = c_char_p
def fails(code, expected, cause):
    assert code == expected and cause in lib.trackgen_last_error(), (code, lib.trackgen_last_error())
pipeline, batch = c_void_p(), c_void_p()
def create(envs):
    return lib.trackgen_pipeline_create(None, None, envs, 0, byref(pipeline))

fails(create(1), 4, b"trackgen_initialize first")
fails(lib.trackgen_finalize(), 4, b"no matching")
assert lib.trackgen_initialize(2) == lib.trackgen_initialize(0) == lib.trackgen_finalize() == 0
resource.setrlimit(resource.RLIMIT_AS, (8 << 30, 8 << 30))
assert create(50_000_000) == 0
fails(lib.trackgen_batch_create(pipeline, 0, byref(batch)), 3, b"allocate")
assert batch.value is None
fails(lib.trackgen_finalize(), 4, b"1 are left")
lib.trackgen_pipeline_destroy(pipeline)
assert lib.trackgen_finalize() == 0
fails(create(1), 4, b"finalised")
fails(lib.trackgen_initialize(0), 4, b"cannot start again")
"""


def test_calls_out_of_turn_and_a_lack_of_memory_are_error_codes():
    subprocess.run([sys.executable, "-c", LIFE_CYCLE, LIBRARY], check=True)
