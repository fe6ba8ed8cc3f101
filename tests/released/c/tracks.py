"""100 tracks as NumPy arrays, every tenth of them renewed. Usage: tracks.py PATH/libtrackgen_c.so"""

import ctypes
import sys
from ctypes import byref, c_int32, c_size_t, c_uint32, c_void_p
from typing import Any

import numpy as np

HOST, VALID = 0, 1
CENTER, COUNT, LENGTH, STATUS = 0, 6, 7, 10
ENVS = 100

lib = ctypes.CDLL(sys.argv[1])
lib.trackgen_last_error.restype = ctypes.c_char_p
lib.trackgen_regenerate.argtypes = [
    c_void_p, c_void_p, np.ctypeslib.ndpointer(np.int32, ndim=1, flags="C"), c_size_t, c_uint32, c_uint32
]


def check(code: int) -> None:
    if code != 0:
        raise RuntimeError(lib.trackgen_last_error().decode())


def array(batch: c_void_p, which: int, element: Any, *shape: int) -> np.ndarray:
    """A view, without a copy. It is good until the batch is destroyed."""
    data = ctypes.POINTER(element)()
    check(lib.trackgen_batch_array(batch, which, byref(data)))
    view = np.ctypeslib.as_array(data, shape)
    view.flags.writeable = False
    return view


pipeline, batch, envs, stride = c_void_p(), c_void_p(), c_int32(), c_int32()
check(lib.trackgen_initialize(0))
check(lib.trackgen_pipeline_create(None, b"generator = 'polar'\nhalf_width = 0.05", ENVS, HOST, byref(pipeline)))
check(lib.trackgen_batch_create(pipeline, HOST, byref(batch)))
check(lib.trackgen_generate(pipeline, batch, 42, 0))

done = (np.arange(ENVS) % 10 == 0).astype(np.int32)
check(lib.trackgen_regenerate(pipeline, batch, done, done.size, 42, ENVS))

check(lib.trackgen_batch_shape(batch, byref(envs), byref(stride)))
center = array(batch, CENTER, ctypes.c_float, envs.value, stride.value, 2)
count = array(batch, COUNT, c_int32, envs.value)
length = array(batch, LENGTH, ctypes.c_float, envs.value)
valid = np.flatnonzero(array(batch, STATUS, ctypes.c_uint8, envs.value) == VALID)
for e in valid:
    print(e, count[e], *(f"{value:.8e}" for value in (length[e], *center[e, count[e] - 1])))
print("valid", valid.size)

lib.trackgen_batch_destroy(batch)
lib.trackgen_pipeline_destroy(pipeline)
check(lib.trackgen_finalize())
