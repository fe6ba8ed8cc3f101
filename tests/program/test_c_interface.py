"""The C interface in a process where nothing else starts Kokkos."""

import subprocess
import sys
from pathlib import Path

import h5py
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


def test_the_race_example():
    assert subprocess.check_output(BUILD / "examples/c/race_c", text=True).startswith("8 of 8 cars drove")


LOAD = """
import sys
from ctypes import *
import numpy as np
lib = CDLL(sys.argv[1])
batch, data, envs, stride, channel = c_void_p(), c_void_p(), c_int32(), c_int32(), (c_void_p * 3)()
assert lib.trackgen_initialize(1) == lib.trackgen_batch_load(b"a.h5", 0, byref(batch)) == 0
assert lib.trackgen_batch_shape(batch, byref(envs), byref(stride)) == lib.trackgen_batch_channel(batch, 0, channel) == 0
assert lib.trackgen_batch_array(batch, 1, byref(data)) == 0
def floats(address, *more):
    return np.ctypeslib.as_array(cast(address, POINTER(c_float)), (envs.value, stride.value, *more))
np.savez("loaded.npz", left=floats(data, 2), friction=floats(channel[1]))
lib.trackgen_batch_destroy(batch)
assert lib.trackgen_finalize() == 0
"""


def test_a_loaded_batch_has_the_files_tracks_and_channels():
    generate("a.h5", "--count", 7, *sets(friction__range="[0.5, 1]"))
    subprocess.run([sys.executable, "-c", LOAD, LIBRARY], check=True)
    with h5py.File("a.h5") as file, np.load("loaded.npz") as loaded:
        counts = np.diff(file["tracks/offset"])
        is_real = np.arange(counts.max()) < counts[:, None]
        assert np.array_equal(loaded["left"][is_real], file["points/left"]) and np.isnan(loaded["left"][~is_real]).all()
        assert np.array_equal(loaded["friction"][is_real], file["points/channels/friction"])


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
