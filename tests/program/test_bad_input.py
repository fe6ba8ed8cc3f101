"""Each failure ends with its cause and its exit status, and leaves older files as they were."""

import os
import resource
import signal
import subprocess
import time
from pathlib import Path

import h5py
import numpy as np
import pytest

from program import PROGRAM, generate, run, sets

OUTPUTS = ["--output", "old.h5", "--gallery", "old.png", "--force"]


@pytest.fixture
def older_files():
    for name in OUTPUTS[1::2]:
        Path(name).write_text("older")
    yield
    assert {name: Path(name).read_text() for name in os.listdir()} == {"old.h5": "older", "old.png": "older"}


@pytest.mark.parametrize(
    "args, cause",
    [
        *((sets(half_width=bad), "half_width is") for bad in ("-1", "0", "nan", "inf", "1e30", "wide", "", "[1,2]")),
        *((["--count", bad], "count is") for bad in ("-5", "0", "1.5", "many", "1e12", "9" * 30)),
        (["--seed", 2**32], "seed is"),
        (["--first", 2**32 - 1, "--count", 2], "first + count"),
        (["--threads", 0], "--threads"),
        (["--threads", 600], "--threads"),
        (["--generator", "bezeir"], 'did you mean "bezier"?'),
        (["--preset", "wid"], 'did you mean "wide"?'),
        (sets(relax__iter=1), 'did you mean "relax.iters"?'),
        (["--set", "scale"], "KEY=VALUE"),
        (["--config", "none.toml"], "No such file"),
        (["--config", "."], "directory"),
        (["--config", "old.h5"], "not valid TOML"),
        (sets(generator="checkpoint", checkpoint__steer_gain=0), "checkpoint.steer_gain is"),
        (sets(generator="checkpoint", checkpoint__turn_rate=0.02), "checkpoint.turn_rate times num_points"),
        (sets(generator="checkpoint", num_points=8), "checkpoint.turn_rate times num_points"),
        (["--colour"], "--colour"),
        (sets(half_width=100, count=10**9), "does not fit"),
        (sets(half_width=2, count=10**9), "too short for the road"),
        (sets(spacing=50, count=10**9), "too short for the road"),
        (sets(capacity=8, count=10**9), "raise capacity"),
        (sets(relax__enable="false", half_width=0.3, count=10**9), "too tight"),
    ],
)
def test_bad_settings(older_files, args, cause):
    done = run("generate", *OUTPUTS, *args, status=2)
    assert cause in done.stderr and done.stdout == ""


@pytest.mark.parametrize(
    "args, cause",
    [
        ([], "subcommand"),
        (["generat"], 'did you mean "generate"?'),
        (["generate", "--output", ""], "--output is empty"),
        (["generate", "--output", "none/a.h5", "--gallery", "old.png", "--force"], "folder does not exist"),
        (["generate", "--output", "old.h5", "--gallery", "a.jpg"], ".svg or .png"),
        (["generate", "--output", "old.png", "--gallery", "./old.png"], "named twice"),
        (["info", "none.h5"], "No such file"),
        (["info", "old.h5", "--gallery", "old.png"], "not an HDF5 file"),
        (["info", "."], "not a regular file"),
    ],
)
def test_bad_commands(older_files, args, cause):
    assert cause in run(*args, status=2).stderr


@pytest.mark.parametrize("name, value", [("KOKKOS_NUM_THREADS", "abc"), ("OMP_NUM_THREADS", "600")])
def test_a_bad_thread_count_in_the_environment(name, value):
    assert name in run("generate", status=2, env={name: value}).stderr


def test_the_trial_of_slow_settings_is_short_and_ignores_the_clock():
    slow = sets(generator="voronoi", half_width=0.02, relax__iters=10000, voronoi__angular_jitter=1.5)
    slow += sets(voronoi__num_sites=2000, voronoi__control_points=512)
    assert "all 4 trial" in run("generate", *slow, status=2).stderr
    with subprocess.Popen([PROGRAM, "generate", *sets(capacity=8)], stderr=subprocess.PIPE, text=True) as child:
        time.sleep(0.05)
        child.send_signal(signal.SIGSTOP)
        time.sleep(3.5)
        child.send_signal(signal.SIGCONT)
        assert "all 4096 trial" in child.stderr.read()


def test_a_pipe_is_not_replaced_by_a_file():
    os.mkfifo("pipe")
    assert "not a regular file" in run("generate", "--output", "pipe", status=2).stderr


@pytest.mark.parametrize("threads", [1, 2])
# clang's OpenMP cannot start without a file of 1024 bytes.
@pytest.mark.parametrize("count, room", [(1, 1024), (1, 4000), (100, 200_000), (3000, 2_000_000)])
def test_a_full_disk(older_files, count, room, threads):
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))

    done = run("generate", *OUTPUTS, "--count", count, "--threads", threads, status=1, preexec_fn=limit)
    assert done.stderr.startswith("trackgen: cannot write old.") and done.stderr.endswith(": File too large\n")


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupt(older_files, number):
    with subprocess.Popen([PROGRAM, "generate", *OUTPUTS, "--count", "500000"], stderr=subprocess.PIPE, text=True) as child:
        while len(os.listdir()) < 4 and child.poll() is None:
            time.sleep(0.002)
        child.send_signal(number)
        assert "interrupted" in child.stderr.read()
        assert child.wait() == 1


def replace(file, name, change):
    data = change(file[name][:])
    del file[name]
    file[name] = data


@pytest.mark.parametrize(
    "damage, cause",
    [
        (lambda f: f.attrs.pop("format"), "not a track file"),
        (lambda f: f.attrs.update(format="other"), "not a track file"),
        (lambda f: f.attrs.update(format_version=3), "newer trackgen"),
        (lambda f: f.attrs.update(format_version="1"), "not an integer"),
        (lambda f: f.attrs.update(config=[1, 2]), "not a string"),
        (lambda f: f.pop("points"), "no dataset /points/center"),
        (lambda f: replace(f, "points/left", lambda a: a[1:]), "/points/left has"),
        (lambda f: replace(f, "points/left", np.ravel), "shape [n, 2]"),
        (lambda f: replace(f, "tracks/seed", lambda a: a.astype("S12")), "does not hold integers"),
        (lambda f: replace(f, "tracks/offset", lambda a: a[:0]), "does not start with 0"),
        (lambda f: replace(f, "tracks/offset", lambda a: a[[0, 2, 1, 3]]), "is damaged"),
        (lambda f: replace(f, "tracks/offset", lambda a: a * [1, -1, 1, 1]), "out of order"),
        (lambda f: replace(f, "tracks/valid", lambda a: a * 7), "neither 0 nor 1"),
        (lambda f: replace(f, "points/right", lambda a: a * np.nan), "not finite"),
        (lambda f: replace(f, "points/center", np.zeros_like), "stored length"),
    ],
)
def test_a_damaged_or_foreign_file(damage, cause):
    generate("a.h5", "--count", 3)
    with h5py.File("a.h5", "r+") as file:
        damage(file)
    assert cause in run("info", "a.h5", "--gallery", "a.svg", status=2).stderr
    assert os.listdir() == ["a.h5"]


def test_a_truncated_file():
    generate("a.h5", "--count", 3)
    whole = Path("a.h5").read_bytes()
    for size in (0, 7, 60, len(whole) // 2, len(whole) - 1):
        Path("a.h5").write_bytes(whole[:size])
        assert "a.h5 is " in run("info", "a.h5", status=2).stderr


def test_one_flipped_bit_in_any_dataset():
    generate("a.h5", "--count", 3)
    whole = Path("a.h5").read_bytes()
    with h5py.File("a.h5") as file:
        places = [data.id.get_chunk_info(0).byte_offset for group in file.values() for data in group.values()]
    for place in places:
        Path("a.h5").write_bytes(whole[:place] + bytes([whole[place] ^ 1]) + whole[place + 1 :])
        assert "checksum" in run("info", "a.h5", status=2).stderr


@pytest.mark.parametrize("name", ["config", "trackgen_version"])
def test_one_flipped_bit_in_a_text(name):
    generate("a.h5", "--count", 3)
    whole = bytearray(Path("a.h5").read_bytes())
    with h5py.File("a.h5", "r+") as file:
        whole[whole.index(file.attrs[name].encode()) + 2] ^= 1
        file.attrs[name] = "edited"
    assert "edited" in run("info", "a.h5").stdout
    Path("a.h5").write_bytes(whole)
    assert f"{name} fails its checksum" in run("info", "a.h5", status=2).stderr


@pytest.mark.parametrize("start, junk", [(24, b"\xff\xff\xff\x7f"), (16, bytes(64))])
def test_a_damaged_string_heap(start, junk):
    generate("a.h5", "--count", 3)
    whole = bytearray(Path("a.h5").read_bytes())
    start += whole.index(b"GCOL")
    whole[start : start + len(junk)] = junk
    Path("a.h5").write_bytes(whole)
    assert "is damaged" in run("info", "a.h5", status=2).stderr
