"""Channels through the program, as h5py sees them."""

import json
import subprocess
from pathlib import Path

import h5py
import numpy as np
import pytest

from program import PROGRAM, generate, run, sets

EXAMPLE = Path(PROGRAM).parent / "examples/trackgen_example_own_stages"
FRICTION = sets(friction__range="[0.7, 1.2]")


def test_friction_is_a_dataset_of_a_version_1_file():
    assert generate("a.h5", "--count", 20, *FRICTION)["channels"] == {"friction": "linear"}
    with h5py.File("a.h5") as file:
        friction = file["points/channels/friction"]
        assert (friction.dtype, friction.shape) == (np.float32, file["points/arclength"].shape)
        assert friction.attrs["interpolation"] == "linear" and file.attrs["format_version"] == 1
        assert np.float32(0.7) <= friction[:].min() < friction[:].max() <= np.float32(1.2)
        assert "[friction]" in file.attrs["config"]
    assert "channel   friction, linear" in run("info", "a.h5").stdout
    assert json.loads(run("drive", "a.h5", "--json").stdout)["finished"] == 20
    done = run("export", "a.h5", "--format", "tum", "--output", "out")
    assert "friction" in done.stdout + done.stderr


def test_without_stages_a_file_has_no_new_object_or_key():
    generate("a.h5", "--count", 2)
    with h5py.File("a.h5") as file:
        assert "channels" not in file["points"]
        assert not any(word in file.attrs["config"] for word in ("friction", "method", "profile"))


@pytest.mark.skipif(not EXAMPLE.exists(), reason="the examples are not built")
def test_the_channel_of_the_example_survives_a_file_and_merge():
    for name, first, count in [("a.h5", 0, 30), ("b.h5", 30, 50), ("one.h5", 0, 80)]:
        subprocess.run([EXAMPLE, name, str(first), str(count)], check=True, capture_output=True)
    run("merge", "b.h5", "a.h5", "--output", "all.h5")
    assert Path("all.h5").read_bytes() == Path("one.h5").read_bytes()
    with h5py.File("all.h5") as file:
        zone, bend = file["points/channels/zone"], file["points/curvature"][:] * np.float32(12) * np.float32(0.04)
        assert zone.attrs["interpolation"] == "hold" and set(zone[:]) == {-1, 0, 1}
        assert np.array_equal(zone[:], np.sign(bend) * (abs(bend) > 1))


def test_imported_columns_reach_the_file_and_merge_says_that_it_is_imported():
    angles = np.linspace(0, 2 * np.pi, 200, endpoint=False)
    rows = [f"{50 * np.cos(a)},{50 * np.sin(a)},3,3,{np.cos(a)},{int(a > np.pi)}" for a in angles]
    Path("ring.csv").write_text("\n".join(["x_m,y_m,w_tr_right_m,w_tr_left_m,Grip,zone", *rows]))
    run("import", "ring.csv", "--output", "a.h5", *sets(channels="grip,zone:hold"))
    with h5py.File("a.h5") as file:
        channels = file["points/channels"]
        assert [(name, data.attrs["interpolation"]) for name, data in channels.items()] == [
            ("grip", "linear"),
            ("zone", "hold"),
        ]
        assert np.allclose(channels["grip"][:], file["points/center"][:, 0] / 50, atol=1e-3)
    assert "its tracks are imported" in run("merge", "a.h5", "--output", "b.h5", status=2).stderr


def add_channel(path, name, rows=None, **attributes):
    with h5py.File(path, "r+") as file:
        values = np.arange(rows or len(file["points/arclength"]), dtype=np.float64)
        file.require_group("points/channels").create_dataset(name, data=values).attrs.update(attributes)


def test_a_channel_that_h5py_added_is_kept_by_merge_if_every_shard_has_it():
    for first in (0, 5):
        generate(f"{first}.h5", "--count", 5, "--first", first)
    add_channel("0.h5", "wear")
    assert (
        "the channel wear in 0.h5, and no channels in 5.h5"
        in run("merge", "0.h5", "5.h5", "--output", "c.h5", status=2).stderr
    )
    add_channel("5.h5", "wear")
    run("merge", "0.h5", "5.h5", "--output", "c.h5")
    with h5py.File("c.h5") as file:
        sizes = np.diff(file["tracks/offset"][::5])
        assert np.array_equal(file["points/channels/wear"][:], np.concatenate([np.arange(size) for size in sizes]))


@pytest.mark.parametrize(
    "name, options, cause",
    [
        ("wear", {"rows": 3}, "has 3 rows"),
        ("wear", {"interpolation": "cubic"}, "linear or hold"),
    ],
)
def test_a_bad_channel_is_named(name, options, cause):
    generate("a.h5", "--count", 2)
    add_channel("a.h5", name, **options)
    assert cause in run("info", "a.h5", status=2).stderr


def test_other_objects_among_the_channels_are_ignored():
    generate("a.h5", "--count", 2, *FRICTION)
    add_channel("a.h5", "Not a channel")
    with h5py.File("a.h5", "r+") as file:
        file.create_group("points/channels/notes")
    assert json.loads(run("info", "a.h5", "--json").stdout)["channels"] == {"friction": "linear"}
