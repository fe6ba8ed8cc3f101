"""How ./dev chooses what to fetch, against local stand-ins, and what CMake refuses."""

import hashlib
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from program import TESTS

ROOT = TESTS.parent
PROLOGUE = f"""set -euo pipefail
ROOT='{ROOT}' DEPS=$PWD/deps SOURCES=$PWD/sources TOOLCHAIN_OPTIONS=()
for part in shell packages sources kokkos gpu; do source "$ROOT/cmake/dev/$part.sh"; done
unset KOKKOS_SOURCE_DIR KOKKOS_KERNELS_SOURCE_DIR
TRACKGEN_MIRROR=file://$PWD/mirror
from_debian() {{ return 1; }}
uses_apt() {{ false; }}
"""
needs_curl = pytest.mark.skipif(not shutil.which("curl"), reason="there is no curl")


def shell(script):
    return subprocess.run(["bash", "-c", PROLOGUE + script], capture_output=True, text=True)


def release(name, folder):
    """Puts a small archive there, and returns the line that pins it."""
    Path(f"tree/{name}-1").mkdir(parents=True)
    Path(f"tree/{name}-1/CMakeLists.txt").write_text("set(Kokkos_VERSION_MAJOR 4)\nset(Kokkos_VERSION_MINOR 6)\n")
    archive = Path(shutil.make_archive(f"{folder}/{name}", "gztar", "tree", f"{name}-1"))
    return f"RELEASE_OF[{name}]='{archive.name} {hashlib.sha256(archive.read_bytes()).hexdigest()} nowhere'\n"


@pytest.mark.parametrize("folder", ["sources", pytest.param("mirror", marks=needs_curl)])
def test_a_pinned_release_is_unpacked_only_if_its_checksum_holds(folder):
    pins = release("kokkos", folder) + release("kokkos-kernels", folder)
    assert shell(pins + 'find_kokkos_sources; kokkos_version "$CORE"; kokkos_version "$KERNELS"').stdout == 2 * "4.6\n"
    shutil.rmtree("deps")
    with open(f"{folder}/kokkos.tar.gz", "ab") as archive:
        archive.write(b"\0")
    done = shell(pins + "find_kokkos_sources")
    assert done.returncode == 1 and "is not the pinned file" in done.stderr
    assert not Path("deps/sources/kokkos").exists()


@needs_curl
def test_debians_kokkos_is_taken_only_where_the_release_cannot_be_reached():
    done = shell("find_kokkos_sources")
    assert done.returncode == 77 and "put kokkos-4.6.01.tar.gz" in done.stderr
    install = 'for k in kokkos{,-kernels}; do install -D /dev/null "$2/$k/CMakeLists.txt"; done'
    debian = f"from_debian() {{ [[ $1 == trilinos ]] && {install}; }}\n"
    assert shell(debian + 'find_kokkos_sources; echo "$CORE"').stdout.endswith("trilinos/kokkos\n")


def test_a_users_kokkos_5_gets_kokkos_kernels_5():
    Path("mine").mkdir()
    Path("mine/CMakeLists.txt").write_text("set(Kokkos_VERSION_MAJOR 5)\nset(Kokkos_VERSION_MINOR 0)\n")
    done = shell(release("kokkos5-kernels", "sources") + 'KOKKOS_SOURCE_DIR=mine find_kokkos_sources; echo "$KERNELS"')
    assert done.stdout.endswith("/kokkos5-kernels\n"), done.stderr


def test_the_first_of_many_amd_gpus_is_the_target():
    rocminfo = "rocminfo() { yes '  Name:   gfx942' | head -n 100000; }; hipcc() { :; }; unset TRACKGEN_GPU_ARCH; "
    assert shell(rocminfo + 'provide_hip; echo "$GPU_ARCH"').stdout == "AMD_GFX942\n"


def test_a_report_is_written_even_if_the_build_fails():
    done = subprocess.run(
        [sys.executable, ROOT / "perf/report.py", "--", "folder", "page.md", "sh", "-c", "echo no luck; false"]
    )
    assert done.returncode == 1 and re.search("THE BUILD FAILED.*no luck", Path("page.md").read_text(), re.DOTALL)


@pytest.mark.parametrize(
    "preset, devices, links_shared, is_taken",
    [
        ("release", "OPENMP SERIAL", "true", True),
        ("release", "OPENMP SERIAL", "false", False),
        ("release", "SYCL SERIAL", "true", False),
        ("cuda", "CUDA SERIAL", "true", True),
        ("cuda", "OPENMP", "true", False),
        ("sanitize", "OPENMP", "true", False),
    ],
)
def test_an_installed_kokkos_comes_first_if_it_suits(preset, devices, links_shared, is_taken):
    Path("deps/probe").mkdir(parents=True)
    Path("deps/probe/kokkos.txt").write_text(f"/somewhere\n5.0.1\n{devices}\ntrue\n{links_shared}\n")
    done = shell(f"find_kokkos_sources() {{ exit 9; }}; provide_kokkos {preset}")
    assert done.returncode == (0 if is_taken else 9), done.stderr


@pytest.mark.parametrize("tool", ["micromamba", "mamba", "conda", None])
def test_a_missing_command_comes_from_whichever_conda_is_there(tool):
    Path("tools").mkdir()
    for name in ("mkdir", "rm", "ln", "install", "tail"):
        Path("tools", name).symlink_to(shutil.which(name))
    if tool:
        Path("tools", tool).write_text('#!/bin/sh\necho "$@"; install -D /dev/null "$4/bin/ninja"\n')
        Path("tools", tool).chmod(0o755)
    done = shell("PATH=$FETCHED_COMMANDS:$PWD/tools; provide_commands ninja=ninja-build")
    if tool:
        assert done.returncode == 0, done.stderr
        assert "--override-channels --channel conda-forge ninja=1." in Path("deps/conda.log").read_text()
    else:
        assert done.returncode == 77 and "ninja-build" in done.stderr and "micromamba, mamba or conda" in done.stderr


@pytest.mark.parametrize("name", ["SYCL", "HPX", "OpenMPTarget", "OpenACC"])
def test_cmake_refuses_another_back_end_by_name(name):
    Path("KokkosConfig.cmake").write_text(f"set(Kokkos_VERSION 4.6.1)\nset(Kokkos_DEVICES SERIAL {name.upper()})")
    command = [os.environ["TRACKGEN_CMAKE"], "-S", ROOT, "-B", "build", f"-DKokkos_DIR={Path.cwd()}"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode != 0 and f"back end {name}, which trackgen does not support" in " ".join(done.stderr.split())
