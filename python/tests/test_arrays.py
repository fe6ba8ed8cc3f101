"""Sharing memory. test_frameworks.py has the other libraries."""

import gc

import numpy as np
import pytest

import trackgen
from trackgen import _arguments
from trackgen.arrays import in_range
from trackgen.context import CPU, context_of

from support import host


def device_array(values, device):
    """The GPU's kind of array, which also works on the CPU's memory."""
    context = context_of(device)
    return trackgen.DeviceArray(_arguments.anywhere("values", values, CPU).copy_to(context._native), context)


class Old:
    """Lends as libraries did before DLPack 1, and so asks as JAX and Warp do."""

    def __init__(self, array):
        self.array = array

    def __dlpack__(self, stream=None):
        return self.array.__dlpack__(stream=stream)

    def __dlpack_device__(self):
        return self.array.__dlpack_device__()


def test_numpy_takes_an_array_without_a_copy():
    course = trackgen.Course(trackgen.generate(3))
    for array, writable in [(course.tracks.center, False), (course.progress.laps, False), (course.poses, True)]:
        for shared in (np.asarray(array), np.from_dlpack(array)):
            assert np.shares_memory(shared, array) and shared.flags.writeable == writable
        assert np.shares_memory(np.from_dlpack(Old(array)), array) and array.flags.writeable == writable
        assert not np.shares_memory(np.from_dlpack(array, copy=True), array)
    assert type(course.poses + 1) is np.ndarray and type(course.poses.sum()) is np.float32


def test_arrays_outlive_their_owners(device):
    course = trackgen.Course(trackgen.generate(50, device=device), lidar=trackgen.Lidar(9))
    kept = [course.tracks.left[3:], course.ranges, course.contacts.nearest]
    before = [host(array).tobytes() for array in kept]
    del course
    gc.collect()
    others = [trackgen.Course(trackgen.generate(50, seed, device=device), lidar=trackgen.Lidar(9)) for seed in (1, 2)]
    assert others and [host(array).tobytes() for array in kept] == before


def test_a_device_array_is_sliced_and_written_as_numpys(device):
    random = np.random.default_rng(3)
    plain = random.integers(0, 9, (4, 5, 3), np.int32)
    array = device_array(plain, device)
    choices = [0, -1, 2, slice(None), slice(1, None), slice(None, None, -2), slice(2, 2)]
    for _ in range(200):
        index = tuple(choices[k] for k in random.integers(len(choices), size=random.integers(1, 4)))
        assert array[index].numpy().tolist() == plain[index].tolist()
        assert in_range(array[index], 2, 5).numpy().tolist() == in_range(plain[index], 2, 5).tolist()
        plain[index] = values = random.integers(0, 9, plain[index].shape)
        array[index] = values if random.random() < 0.5 else device_array(values.astype(np.int32), device)
    array[..., 1] = plain[..., 1] = 7
    assert array.numpy().tolist() == plain.tolist()
    with pytest.raises(TypeError, match="index"):
        array[[0, 1]]
    array[::-1], array[1:] = array, array[:-1]
    plain[::-1], plain[1:] = plain, plain[:-1]
    assert array.numpy().tolist() == plain.tolist()
    for use in (np.asarray, lambda a: a == 0, lambda a: a != 0):
        with pytest.raises(TypeError, match="numpy"):
            use(array)


def test_a_device_array_obeys_dlpack():
    array = device_array(np.arange(6.0), "cpu")
    np.from_dlpack(array)[0] = 9
    np.from_dlpack(array, copy=True)[1] = 9
    assert np.from_dlpack(Old(array[:2])).tolist() == [9, 1]
    with pytest.raises(BufferError):
        array.__dlpack__(dl_device=(2, 0))


def test_a_gpus_array_reaches_numpy_only_as_a_copy(gpu):
    tracks = trackgen.generate(2, device=gpu)
    assert np.from_dlpack(tracks.count, device="cpu").tolist() == trackgen.generate(2).count.tolist()
    with pytest.raises(BufferError):
        np.from_dlpack(tracks.count, device="cpu", copy=False)
    with pytest.raises(ValueError, match="read-only"):
        tracks.count[0] = 1


def test_inputs_in_any_layout_are_read_alike():
    states = np.random.default_rng(0).random((5, 7), np.float32)
    inputs = np.ones((5, 2), np.float32)
    odd = np.frombuffer(b"x" + states.tobytes(), np.float32, offset=1).reshape(5, 7)
    expected = trackgen.integrate("dynamic", states, inputs)
    for given in (
        states.tolist(),
        states.astype(">f4"),
        np.asfortranarray(states),
        states[::-1].copy()[::-1],
        odd,
        Old(states),
    ):
        assert (trackgen.integrate("dynamic", given, np.broadcast_to(1, (5, 2))) == expected).all()
