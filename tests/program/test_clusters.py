"""What a cluster does to a program: file systems without locks, fewer or far more threads, and fork."""

import fcntl
import json
import os
import subprocess
import sys
from pathlib import Path

import h5py
import numpy as np
import pytest

from program import PROGRAM, datasets, run

LIBRARY = Path(PROGRAM).parent / "lib/libtrackgen_c.so"
HAS_OPENMP = "OpenMP" in run("--version").stdout
needs_library = pytest.mark.skipif(not LIBRARY.exists() or not HAS_OPENMP, reason="needs the shared C library on OpenMP")


def preloading(source):
    Path("shim.c").write_text(source)
    subprocess.run([os.environ.get("CC", "cc"), "-shared", "-fPIC", "shim.c", "-o", "shim.so"], check=True)
    return {"LD_PRELOAD": str(Path("shim.so").resolve())}


def check_same_tracks(variables, *threads):
    environment = {**{name: value for name, value in os.environ.items() if "_NUM_THREADS" not in name}, **variables}
    run("generate", "--count", 700, "--threads", 1, "--output", "plain.h5")
    run("generate", "--count", 700, *threads, "--output", "odd.h5", env=environment)
    assert Path("odd.h5").read_bytes() == Path("plain.h5").read_bytes()
    assert json.loads(run("info", "odd.h5", "--json", env=environment).stdout)["valid"] == 700
    assert json.loads(run("drive", "odd.h5", "--json", *threads, env=environment).stdout)["finished"] == 700


@pytest.mark.parametrize("errno", [37, 38, 524], ids=["NFS", "Lustre", "DVS"])
def test_a_file_system_without_locks(errno):
    shim = f"#include <errno.h>\nint flock(int file, int how) {{ errno = {errno}; return -1; }}"
    check_same_tracks(preloading(shim), "--threads", 4)
    insisting = {**os.environ, **preloading(shim), "HDF5_USE_FILE_LOCKING": "TRUE"}
    assert "odd.h5 cannot be read: the file system gives no lock" in run("info", "odd.h5", status=2, env=insisting).stderr


def test_outputs_are_flushed_before_and_after_they_are_named():
    telling = preloading("""
        #include <fcntl.h>
        #include <stdio.h>
        #include <sys/stat.h>
        static int tell(char letter) { return fputc(letter, stderr) < 0; }
        int fsync(int file) { struct stat about; fstat(file, &about); return tell(S_ISDIR(about.st_mode) ? 'd' : 'f'); }
        int syncfs(int file) { return tell('s'); }
        int rename(const char* from, const char* to) { return tell('R') + renameat(AT_FDCWD, from, AT_FDCWD, to); }
    """)
    assert run("generate", "--count", 300, "--output", "a.h5", "--gallery", "a.svg", env=telling).stderr == "fRdfRd"
    assert run("export", "a.h5", "--format", "f1tenth", "--track", 0, "--output", ".", env=telling).stderr == "fffRRRdd"
    assert run("export", "a.h5", "--format", "tum", "--output", ".", env=telling).stderr == "s" + 300 * "R" + "d"


@pytest.mark.parametrize(
    "assignment",
    ["OMP_THREAD_LIMIT=1", "OMP_THREAD_LIMIT=3", "OMP_DYNAMIC=true", "OMP_NUM_THREADS=2,2", "OMP_MAX_ACTIVE_LEVELS=0"],
)
@pytest.mark.parametrize("threads", [(), ("--threads", os.cpu_count() % 64 + 2)], ids=["default", "more than the cores"])
def test_openmp_granting_other_threads_than_asked(assignment, threads):
    check_same_tracks(dict([assignment.split("=")]), *threads)


@pytest.mark.skipif(not HAS_OPENMP, reason="fakes OpenMP's count of the cores")
def test_a_machine_with_more_threads_than_kokkos_can_use():
    shim = "void omp_set_num_threads(int); __attribute__((constructor)) void many(void) { omp_set_num_threads(768); }"
    run("generate", "--count", 20, "--output", "plain.h5")
    environment = {name: value for name, value in os.environ.items() if "_NUM_THREADS" not in name}
    run(
        "generate",
        "--count",
        20,
        "--output",
        "odd.h5",
        env={**environment, **preloading(shim), "OMP_WAIT_POLICY": "passive"},
    )
    assert Path("odd.h5").read_bytes() == Path("plain.h5").read_bytes()


def test_a_file_that_is_being_written_is_not_called_damaged():
    run("generate", "--count", 5, "--output", "a.h5")
    with h5py.File("a.h5", "r+", locking=True):
        assert "a.h5 is open for writing in another program" in run("info", "a.h5", status=2).stderr
    with h5py.File("a.h5", "r+", locking=False):
        assert "a.h5 is open for writing in another program" in run("info", "a.h5", status=2).stderr
    with h5py.File("a.h5", "r"):
        run("info", "a.h5")
    with open("a.h5") as locked:
        fcntl.flock(locked, fcntl.LOCK_EX)
        run("info", "a.h5", env={**os.environ, "HDF5_USE_FILE_LOCKING": "FALSE"})


def copy_of(name, compression=None, user_block=0):
    run("generate", "--count", 5, "--output", "a.h5")
    with h5py.File("a.h5") as old, h5py.File(name, "w", userblock_size=user_block) as new:
        new.attrs.update(old.attrs)
        for key, data in datasets("a.h5").items():
            new.create_dataset(key, data=data.astype(np.bool_) if key == "tracks/valid" else data, compression=compression)
    return name


def test_a_file_as_h5py_saves_it_is_read_or_its_filter_is_named():
    assert json.loads(run("info", copy_of("bool.h5", "gzip", user_block=2048), "--json").stdout)["valid"] == 5
    assert 'with the filter "lzf"' in run("info", copy_of("lzf.h5", "lzf"), status=2).stderr


IN_PYTHON = """
import ctypes as C, os, signal, sys
lib = C.CDLL(sys.argv[1]); pipeline, batch, counts = C.c_void_p(), C.c_void_p(), C.POINTER(C.c_int32)()
lib.trackgen_last_error.restype = C.c_char_p
def start(threads):
    assert lib.trackgen_initialize(threads) == 0
def make():
    assert lib.trackgen_pipeline_create(None, None, 200, 0, C.byref(pipeline)) == 0
    assert lib.trackgen_batch_create(pipeline, 0, C.byref(batch)) == 0
def points():
    assert lib.trackgen_generate(pipeline, batch, 1, 0) == 0
    assert lib.trackgen_batch_array(batch, COUNT, C.byref(counts)) == 0
    return sum(counts[:200])
def end():
    lib.trackgen_batch_destroy(batch); lib.trackgen_pipeline_destroy(pipeline)
    assert lib.trackgen_finalize() == 0
signal.alarm(60)
"""


def in_python(script):
    header = (Path(__file__).parents[2] / "include/trackgen.h").read_text()
    count = header.split("TRACKGEN_COUNT = ")[1].split(",")[0]
    command = [sys.executable, "-c", IN_PYTHON.replace("COUNT", count) + script, LIBRARY]
    return subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout.strip()


@needs_library
@pytest.mark.parametrize(
    "change, query",
    [("omp_set_dynamic(1)", "omp_get_dynamic() == 1"), ("omp_set_max_active_levels(0)", "omp_get_max_active_levels() == 0")],
)
def test_a_host_code_that_narrows_openmp_later_loses_no_work(change, query):
    expected = in_python("start(1); make(); print(points())")
    script = f"start(os.cpu_count() % 64 + 2); lib.{change}; make(); print(points()); end(); assert lib.{query}"
    assert in_python(script) == expected


@needs_library
@pytest.mark.parametrize("threads, said", [(1, "0 b''"), (2, '4 b"trackgen: this process came from fork()')])
def test_a_child_of_fork_works_or_is_told_why_not(threads, said):
    script = f"""start({threads}); make(); before = points()
if os.fork() == 0:
    signal.alarm(20)
    print(lib.trackgen_generate(pipeline, batch, 2, 0), lib.trackgen_last_error())
    end(); sys.exit(0)
assert os.wait()[1] == 0 and points() == before"""
    assert in_python(script).startswith(said)
