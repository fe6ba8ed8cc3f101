"""The commands, when all goes well."""

import json
import os
import pty
import subprocess
from pathlib import Path

import h5py
import numpy as np
import pytest

from program import PROGRAM, datasets, generate, run, sets


def hash32(x):
    x = (x ^ (x >> 16)) * np.uint32(0x85EBCA6B)
    x = (x ^ (x >> 13)) * np.uint32(0xC2B2AE35)
    return x ^ (x >> 16)


def test_the_file_has_the_documented_layout():
    summary = generate("a.h5", "--count", 500, "--seed", 1)
    with h5py.File("a.h5") as file:
        assert (file.attrs["format"], file.attrs["format_version"]) == ("trackgen", 1)
        assert f"trackgen {file.attrs['trackgen_version']}\n" in run("--version").stdout
    data, points = datasets("a.h5"), summary["points"]
    assert {name: (str(array.dtype), array.shape) for name, array in data.items()} == {
        "tracks/offset": ("int64", (501,)),
        **{f"tracks/{name}": ("int32", (500,)) for name in ("seed", "attempts")},
        **{f"tracks/{name}": ("uint8", (500,)) for name in ("valid", "status")},
        "tracks/length": ("float32", (500,)),
        **{f"points/{name}": ("float32", (points, 2)) for name in ("center", "left", "right")},
        **{f"points/{name}": ("float32", (points,)) for name in ("arclength", "curvature")},
    }
    assert list(data["tracks/offset"][[0, -1]]) == [0, points]
    retries = (data["tracks/attempts"].astype(np.uint32) - 1) * np.uint32(0x9E3779B9)
    seeds = hash32(hash32(np.arange(500, dtype=np.uint32) + retries) + np.uint32(1))
    assert (data["tracks/seed"] == seeds.astype(np.int32)).all()


def test_two_base_seeds_share_no_track():
    seeds = []
    for base in (37, 568):  # whose hashes are 1113 apart
        generate(f"{base}.h5", "--seed", base, "--count", 2048, "--generator", "polar")
        seeds.append(set(datasets(f"{base}.h5")["tracks/seed"]))
    assert len(seeds[0] | seeds[1]) == 4096


def test_info_agrees_with_generate_and_with_the_data():
    made = generate("a.h5", "--count", 300, *sets(relax__iters=3, max_attempts=2), status=3)
    read = json.loads(run("info", "a.h5", "--json").stdout)
    data = datasets("a.h5")
    valid = data["tracks/valid"] == 1
    assert 0 < valid.sum() < 300 and made["seconds"] > 0
    for summary in (made, read):
        assert (summary["count"], summary["valid"]) == (300, valid.sum())
        assert summary["first_try_valid"] == (data["tracks/attempts"] == 1).sum()
        assert summary["retries"] == (data["tracks/attempts"] - 1).sum()
        assert sum(summary["invalid"].values()) == 300 - valid.sum()
        assert summary["length"]["mean"] == pytest.approx(data["tracks/length"][valid].mean())
    assert "too_thin" in run("info", "a.h5").stdout


def test_a_files_config_makes_the_same_file_again():
    generate("a.h5", "--generator", "hull", "--count", 40, "--seed", 9, "--first", 3, *sets(hull__displacement=0.3))
    with h5py.File("a.h5") as file:
        Path("a.toml").write_text(file.attrs["config"])
    generate("b.h5", "--config", "a.toml")
    assert Path("a.h5").read_bytes() == Path("b.h5").read_bytes()


def test_threads_and_shards_give_the_same_bytes():
    for threads in (1, 2, 3):
        generate(f"{threads}.h5", "--count", 2300, "--threads", threads)
        assert Path(f"{threads}.h5").read_bytes() == Path("1.h5").read_bytes()
    generate("a.h5", "--count", 129)
    generate("b.h5", "--count", 2300 - 129, "--first", 129)
    whole, first, second = datasets("1.h5"), datasets("a.h5"), datasets("b.h5")
    for name in whole.keys() - {"tracks/offset"}:
        assert whole[name].tobytes() == first[name].tobytes() + second[name].tobytes()


def test_settings_apply_in_the_order_defaults_preset_file_set():
    Path("a.toml").write_text("half_width = 0.05\ncount = 2\n")
    layers = [([], 0.1), (["--preset", "wide"], 0.2), (["--config", "a.toml"], 0.05), (sets(half_width=0.07), 0.07)]
    args = ["--count", 3]
    for more, half_width in layers:
        args = more + args
        assert generate("a.h5", *args)["count"] == 3
        data = datasets("a.h5")
        assert np.linalg.norm(data["points/left"] - data["points/center"], axis=1) == pytest.approx(half_width, rel=1e-4)


@pytest.mark.parametrize(
    "args, idle, cause",
    [
        ("--preset deepracer --set half_width=0.2", "half_width", "half_width_range"),
        ("--preset deepracer --set half_width=0.1", "half_width", "half_width_range"),
        ("--preset deepracer --config a.toml", "half_width", "half_width_range"),
        ("--set half_width=0.2 --set half_width_range=[0.1,0.2]", "half_width", "half_width_range"),
        ("--set polar.num_knots=5", "polar.num_knots", "generator"),
        ("--generator circuit --set num_points=99", "num_points", "generator"),
        ("--generator circuit --set relax.iters=9", "relax.iters", "generator"),
        ("--generator checkpoint --set num_points_per_segment=9", "num_points_per_segment", "generator"),
        ("--set width.corners=1", "width.corners", "width.left"),
        ("--set friction.span=9", "friction.span", "friction.range"),
        ("--set relax.enable=false --set relax.margin=1", "relax.margin", "relax.enable"),
        ("--set bezier.rad_range=[0,1]", "bezier.rad_range", "bezier.style_sampling"),
        ("--set bezier.style_sampling=true", "bezier.style_sampling", "bezier.rad_range"),
        ("--set bezier.style_sampling=true --set bezier.scale_range=[1,2] --set scale=3", "scale", "bezier.scale_range"),
    ],
)
def test_a_setting_without_effect_is_refused(args, idle, cause):
    Path("a.toml").write_text("half_width = 0.2")
    assert f": {idle} has no effect while {cause} is" in run("generate", *args.split(), status=2).stderr


def test_a_preset_or_a_config_may_be_overridden():
    generate("a.h5", "--count", 2, "--preset", "grand-prix", *sets(half_width_range="[4, 5]"))
    with h5py.File("a.h5") as file:
        Path("a.toml").write_text(file.attrs["config"])
    generate("b.h5", "--config", "a.toml")
    assert Path("a.h5").read_bytes() == Path("b.h5").read_bytes()
    for source in (["--config", "a.toml"], ["--preset", "grand-prix"]):
        generate("b.h5", *source, "--count", 2, "--generator", "polar", *sets(scale=300))


def test_a_large_compressed_chunk_is_read_once():
    def bytes_read():
        return int(Path("/proc/self/io").read_text().split()[1])  # with those of finished children

    generate("a.h5", "--count", 4000)
    with h5py.File("a.h5") as old, h5py.File("b.h5", "w") as new:
        new.attrs.update(old.attrs)
        for name, data in datasets("a.h5").items():
            new.create_dataset(name, data=data, chunks=data.shape, compression="gzip", compression_opts=1)
    before = bytes_read()
    run("info", "b.h5")
    assert 0.9 < (bytes_read() - before) / Path("b.h5").stat().st_size < 1.5


def test_without_output_only_the_summary_appears():
    done = run("generate", "--count", 5)
    assert all(word in done.stdout for word in ("count", "valid", "retries", "length", "tracks per second"))
    assert done.stderr == ""
    assert os.listdir() == []


def test_a_terminal_shows_progress():
    terminal, theirs = pty.openpty()
    subprocess.run([PROGRAM, "generate", "--count", "300"], stdout=subprocess.DEVNULL, stderr=theirs, check=True)
    os.set_blocking(terminal, False)
    assert b" of 300 tracks" in os.read(terminal, 4096)


def test_help_and_version():
    for args in (["--help"], ["generate", "--help"]):
        assert "polar.num_knots = 12  (a whole number from 4 to 512)" in run(*args).stdout
    assert all(word in run("--version").stdout for word in ("back ends", "SIMD width", "Kokkos"))


def test_info_reads_a_file_that_another_program_wrote():
    generate("a.h5", "--count", 20)
    with h5py.File("b.h5", "w") as file:
        file.attrs.update(format=np.bytes_("trackgen"), format_version=1, config="\x1b[2J", trackgen_version="x")
        file["something/new"] = [1]
        for name, data in datasets("a.h5").items():
            if name not in ("tracks/status", "tracks/attempts"):
                wider = data.astype(">f8" if data.dtype.kind == "f" else "i8")
                file.create_dataset(name, data=wider, compression="gzip")
    assert json.loads(run("info", "b.h5", "--json").stdout)["valid"] == 20
    assert "\x1b" not in run("info", "b.h5").stdout
