"""No command destroys a file that it was not meant to."""

import os
import signal
import subprocess
import time
from pathlib import Path

import h5py
import numpy as np
import pytest

from program import PROGRAM, contents, generate, run
from readers import module

WRITERS = {"generate": ["--count", 2], "import": ["a.csv"], "merge": ["0.h5", "1.h5"]}
DRAWERS = {**{name: [*args, "--output", "new.h5"] for name, args in WRITERS.items()}, "info": ["0.h5"], "drive": ["0.h5"]}


@pytest.fixture(autouse=True)
def inputs(in_empty_folder):
    turn = np.arange(60) * np.pi / 30
    rows = np.column_stack([150 * np.cos(turn), 100 * np.sin(turn), np.full(60, 10)])
    np.savetxt("a.csv", rows, delimiter=",", header="x,y,width", comments="")
    for first in range(3):
        generate(f"{first}.h5", "--count", 1, "--first", first)


def check_refused(*args, cause="is in the way"):
    before = contents()
    assert cause in run(*args, status=2).stderr
    assert contents() == before


@pytest.mark.parametrize("command", WRITERS)
def test_only_force_replaces_a_foreign_file(command):
    Path("text.h5").write_text("notes")
    Path("empty.h5").touch()
    with h5py.File("other.h5", "w") as file:
        file.attrs["format"] = "other"
    Path("link.h5").symlink_to("text.h5")
    for name in ("link.h5", "empty.h5", "other.h5"):
        check_refused(command, *WRITERS[command], "--output", name)
        run(command, *WRITERS[command], "--output", name, "--force")
        run("info", name)
    assert Path("link.h5").is_symlink()


@pytest.mark.parametrize("command", ["generate", "import"])
def test_a_track_file_of_any_version_is_replaced(command):
    with h5py.File("later.h5", "w") as file:
        file.attrs.update(format="trackgen", format_version=99)
    run(command, *WRITERS[command], "--output", "later.h5")
    run("info", "later.h5")


def test_an_older_file_that_would_crash_hdf5_is_refused():
    whole = bytearray(Path("2.h5").read_bytes())
    start = whole.index(b"GCOL") + 16
    whole[start : start + 64] = bytes(64)
    Path("2.h5").write_bytes(whole)
    check_refused("generate", "--count", 1, "--output", "2.h5", cause="damaged")
    generate("2.h5", "--count", 1, "--force")


def test_merge_changes_no_file():
    check_refused("merge", "--output", "0.h5", "1.h5", "2.h5")
    for _ in range(2):
        run("merge", "0.h5", "1.h5", "--output", "all.h5", "--gallery", "all.png")
    check_refused("merge", "1.h5", "2.h5", "--output", "new.h5", "--gallery", "all.png")


def test_export_changes_no_file():
    run("import", "a.csv", "--output", "a.h5")
    check_refused("export", "a.h5", "--format", "tum", "--output", ".")
    for _ in range(2):
        run("export", "0.h5", "--format", "f1tenth", "--output", "out")
    older = contents()
    check_refused("export", "1.h5", "--format", "f1tenth", "--output", "out")
    run("export", "1.h5", "--format", "f1tenth", "--output", "out", "--force")
    assert contents() != older


@pytest.mark.parametrize("command", DRAWERS)
def test_a_gallery_replaces_only_a_gallery(command):
    module("PIL.Image").new("RGB", (220, 220), "white").save("a.png")
    Path("a.svg").write_text('<svg xmlns="http://www.w3.org/2000/svg"><path fill="#ffffff" d="M0 0L1 1Z"/></svg>')
    for name in ("a.png", "a.svg"):
        check_refused(command, *DRAWERS[command], "--gallery", name)
        run("info", "2.h5", "--gallery", name, "--force")
        run(command, *DRAWERS[command], "--gallery", name, status=2 if command == "merge" else 0)


@pytest.mark.parametrize("link", [os.link, os.symlink])
def test_an_input_is_never_an_output(link):
    link("0.h5", "twin.h5")
    check_refused("merge", "0.h5", "1.h5", "--output", "twin.h5", "--force", cause="named twice")
    link("0.h5", "track_000000.csv")
    check_refused("export", "0.h5", "--format", "tum", "--output", ".", "--force", cause="named twice")


def test_two_outputs_cannot_meet_through_a_link():
    os.symlink("new.h5", "new.png")
    check_refused("generate", "--count", 1, "--output", "new.h5", "--gallery", "new.png", cause="named twice")


def start_long_run(*args):
    child = subprocess.Popen([PROGRAM, "generate", "--output", "new.h5", *args], stderr=subprocess.PIPE, text=True)
    while not list(Path().glob("*.partial")) and child.poll() is None:
        time.sleep(0.002)
    return child


def test_a_file_that_appears_during_the_run_stays():
    with start_long_run("--count", "1000", "--threads", "1", "--generator", "repulsive") as child:
        Path("new.h5").write_text("notes")
        assert "is in the way" in child.stderr.read() and child.wait() == 2
    assert Path("new.h5").read_text() == "notes"


@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGXCPU", "SIGUSR1", "SIGUSR2", "SIGALRM", "SIGRTMAX"])
def test_a_signal_leaves_nothing(name):
    before = contents()
    with start_long_run("--count", "500000") as child:
        child.send_signal(getattr(signal, name))
        assert "interrupted" in child.stderr.read() and child.wait() == 1
    assert contents() == before


@pytest.mark.parametrize("closed", [[0], [1], [2], [0, 2], [0, 1, 2]])
def test_a_closed_stream_changes_no_output(closed):
    Path("a.csv").write_text(Path("a.csv").read_text() + Path("a.csv").read_text().splitlines()[-1])
    assert run("import", "a.csv", "--output", "open.h5").stderr != ""
    run("import", "a.csv", "--output", "closed.h5", preexec_fn=lambda: [os.close(stream) for stream in closed])
    assert Path("closed.h5").read_bytes() == Path("open.h5").read_bytes()
