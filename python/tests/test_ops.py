"""The conformance cases of the ops, and their refusals."""

import inspect

import numpy as np
import pytest

import trackgen
from trackgen import ops

from support import assert_meets, cases_in, host, numbers

POINTS, FLOATS, INTS = (np.float32, (2,)), (np.float32, ()), (np.int32, ())
ELEMENTS = {"float32": FLOATS, "int32": INTS, "vec2f": POINTS, "vec3f": (np.float32, (3,))}
INPUTS = {"src": POINTS, "size": FLOATS, "scale": FLOATS, "frac": FLOATS, "out_before": POINTS}


class Arguments:
    """A case's arguments as arrays on a device, and outputs that are full of junk."""

    def __init__(self, given, device):
        self.given, self.device = given, device

    def read(self, name, element=None):
        value = self.given[name]
        if not isinstance(value, list):
            return value if isinstance(value, int) else numbers(value, np.float64)[0]
        dtype, shape = element or INPUTS.get(name, INTS)
        return trackgen.array(numbers(value, dtype).reshape(-1, *shape), self.device)

    def junk(self, size, element):
        return trackgen.array(np.full((max(size, 0), *element[1]), 77, element[0]), self.device)


def run_batched(op, given, device):
    """By the names of the op's own parameters, which are the specification's."""
    arguments, function = Arguments(given, device), getattr(ops, op)
    parameters = inspect.signature(function).parameters
    values = {name: arguments.read(name) for name in given if name in parameters and name != "tables"}
    stride = given.get("stride", 1)
    envs = len(values["src"]) // max(stride, 1) if "src" in values else len(given.get("seeds", []))
    row = given.get("num", given.get("out_stride", stride * given.get("per_seg", 1)))
    per_env = {"self_intersections": INTS, "sample_counts": INTS, "turning_number": FLOATS, "thickness": FLOATS}
    outputs = {
        "out": arguments.junk(envs, per_env[op]) if op in per_env else arguments.junk(envs * row, POINTS),
        "count_out": arguments.junk(envs, INTS),
        "truncated_out": arguments.junk(envs, INTS),
        "keys": arguments.junk(envs * row, FLOATS),
        "used": arguments.junk(envs * row, INTS),
        "flag_out": arguments.read("flag_before") if "flag_before" in given else arguments.junk(1, INTS),
        "scratch": ops.ArcScratch.alloc(envs, max(stride, 1), device),
    }
    if "out_before" in given or given.get("in_place"):
        outputs["out"] = values["src"] if given.get("in_place") else arguments.read("out_before")
    if given.get("tables"):
        outputs["tables"] = ops.ResampleTables.alloc(envs * row, envs * stride, device)
    values |= {name: output for name, output in outputs.items() if name in parameters}
    function(device, **values)
    return {**values, **vars(outputs["scratch"]), **(vars(outputs["tables"]) if "tables" in outputs else {})}


def run_channels(given, device):
    arguments, element = Arguments(given, device), ELEMENTS[given["dtype"]]
    tables = ops.ResampleTables(*(arguments.read(name) for name in ("i0", "i1", "frac", "n_src")))
    dst = arguments.junk(len(given["i0"]), element)
    ops.resample_channels(device, tables, [(arguments.read("src", element), dst)], [given["interp"]])
    return {"dst": dst}


def run_on_host(op, given):
    if op == "grid_cells":
        cells, size = ops.grid_cells(numbers(given["min_point_distance"], np.float64)[0])
        return {"num_cells": cells, "cell_size": np.float32(size)}
    if op == "hash32":
        return {"out": [(ops.hash32_host if given.get("host") else ops.hash32)(x) for x in given["x"]]}
    if op == "rand":
        streams = [ops.RandomStream(seed, given["salt"], given["offset"]) for seed in given["seeds"]]
        first = [stream.state for stream in streams]
        key = (np.int64(given["seeds"]) * given["salt"] + given["offset"]).astype(np.int32)
        assert [ops.RandomStream(own).state for own in key] == first
        draws = np.float32([[stream.uniform() for _ in range(given["draws"])] for stream in streams])
        return {"key": key, "state_init": first, "randf": draws, "state_final": [stream.state for stream in streams]}
    function = getattr(ops.funcs, given["func"])
    columns = [
        numbers(given[name]).reshape(-1, *([] if parameter.annotation is float else [2]))
        for name, parameter in inspect.signature(function).parameters.items()
    ]
    results = np.array([function(*row) for row in zip(*columns)])
    return {"out": results.astype(np.float32) if results.dtype.kind == "f" else results}


def test_conformance(device):
    cases = cases_in("ops")
    assert len({op for op, _ in cases}) >= 19
    for op, case in cases:

        def run(op=op, given=case["args"]):
            if op in ("grid_cells", "hash32", "rand", "funcs"):
                return run_on_host(op, given)
            return run_channels(given, device) if op == "resample_channels" else run_batched(op, given, device)

        if case["expect"].get("error"):
            with pytest.raises(ValueError):
                run()
        else:
            assert_meets(case, run())


def test_a_batch_is_an_argument_as_it_is(device):
    tracks = trackgen.generate(5, settings={"direction": "ccw"}, device=device)
    turning = trackgen.array(np.zeros(5, np.float32), device)
    ops.turning_number(tracks, tracks.center, tracks.stride, turning, count=tracks.count, active=tracks.valid)
    np.testing.assert_allclose(host(turning), ops.constants.TWO_PI, atol=1e-4)
    with pytest.raises(ValueError, match="src is read-only"):
        ops.normalize_extent(device, tracks.center, tracks.stride, 1)


def test_fill(device):
    for dtype, shape, value in [("i4", (), -3), ("u4", (), 2**32 - 1), ("f4", (2,), 1.5), ("f4", (4,), (1, 2, 3, 4))]:
        array = trackgen.array(np.zeros((3, *shape), dtype), device)
        ops.fill(device, array, value)
        assert (host(array) == np.array(value, dtype)).all()
    with pytest.raises(ValueError, match="value"):
        ops.fill(device, array, 1.0)
    with pytest.raises(TypeError, match="arr has the dtype float64"):
        ops.fill(device, trackgen.array(np.zeros(3), device), 1)


@pytest.mark.parametrize(
    "name, value, words",
    [
        ("src", np.zeros((8, 2)), "dtype float64"),
        ("src", np.zeros((8, 3), np.float32), r"shape \[8, 3\]"),
        ("src", np.zeros((4, 2, 2), np.float32), "shape"),
        ("src", [[0, 0]] * 8, "expected an array"),
        ("src", np.zeros((8, 4), np.float32)[:, :2], "strided"),
        ("band", np.ones(3, np.int32), "3 elements"),
        ("out", np.broadcast_to(np.zeros(2, np.float32), 2), "read-only"),
        ("count", np.ones(2, np.int64), "dtype int64"),
        ("count", None, "expected an array"),
        ("stride", 2.0, "an integer"),
        ("stride", 2**40, "expected 1 to"),
        ("active", np.ones(2, np.float32), "dtype"),
    ],
)
def test_an_error_names_the_argument(name, value, words):
    ones = np.ones(2, np.int32)
    good = {"src": np.zeros((8, 2), np.float32), "stride": 4, "band": ones, "out": np.zeros(2, np.float32), "count": ones}
    ops.thickness("cpu", **good)
    with pytest.raises(ValueError, match=f"{name} .*{words}"):
        ops.thickness("cpu", **{**good, name: value})


def test_check_array(device):
    array = trackgen.array(np.zeros((3, 2), np.float32), device)
    ops.check_array("mine", array, (3, 2), np.float32, device)
    for shape, dtype in [((2, 3), np.float32), ((3, 2), np.int32)]:
        with pytest.raises(ValueError, match="mine has"):
            ops.check_array("mine", array, shape, dtype, device)


def test_an_array_on_another_device_is_refused(gpu):
    on_cpu = np.ones(1, np.int32)
    on_gpu = trackgen.array(on_cpu, gpu)
    with pytest.raises(ValueError, match="mask is on the device cpu"):
        ops.any_set(gpu, on_cpu, on_gpu)
    with pytest.raises(ValueError, match="mask is on the device cuda"):
        ops.any_set("cpu", on_gpu, on_cpu)
