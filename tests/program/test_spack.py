"""The Spack recipe, run against a small stand-in for Spack."""

import contextlib
import os
import re
import runpy
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

from program import PROGRAM, TESTS

ROOT = TESTS.parent
BUILD = Path(PROGRAM).parent
CMAKE = os.environ["TRACKGEN_CMAKE"]


def cache(build):
    return dict(re.findall(r"^(\w+):(?!UNINITIALIZED)\w+=(.*)$", (build / "CMakeCache.txt").read_text(), re.MULTILINE))


class Prefix(str):
    bin = SimpleNamespace(cmake=CMAKE)


class Spec:
    def __init__(self, variants):
        self.variants = variants

    def satisfies(self, text):
        return all(self.variants[name] == (sign == "+") for sign, name in re.findall(r"([+~])(\w+)", text))

    def __getitem__(self, name):
        return SimpleNamespace(prefix=Prefix(Path(cache(BUILD)["Kokkos_DIR"])), hipcc="hipcc")


class CMakePackage:
    def __getitem__(self, name):
        return SimpleNamespace(kokkos_cxx="nvcc_wrapper")

    def define(self, name, value):
        return f"-D{name}={value}"

    def define_from_variant(self, name, variant):
        return self.define(name, "ON" if self.spec.variants[variant] else "OFF")


@contextlib.contextmanager
def working_dir(path, create):
    os.makedirs(path)
    os.chdir(path)
    yield


@pytest.fixture
def recipe(monkeypatch):
    defaults, dependencies = {"cuda": False, "rocm": False, "wrapper": True}, []
    spack = dict.fromkeys(["license", "version", "conflicts", "requires"], lambda *args, **options: None)
    spack.update(
        variant=lambda name, default, description: defaults.update({name: default}),
        depends_on=lambda spec, when="", type=None: dependencies.append((spec, when)),
        when=contextlib.nullcontext,
        run_after=lambda phase: lambda method: method,
        join_path=os.path.join,
        working_dir=working_dir,
        Executable=lambda path: lambda *args, **options: subprocess.check_output([path, *args], text=True),
    )
    systems = {
        "cmake": {"CMakePackage": CMakePackage},
        "cuda": {"CudaPackage": type("Cuda", (), {"cuda_arch_values": ["80", "90"]})},
        "rocm": {"ROCmPackage": type("Rocm", (), {"amdgpu_targets": ["gfx90a"]})},
    }
    monkeypatch.setitem(sys.modules, "spack.package", SimpleNamespace(**spack))
    for name, members in systems.items():
        monkeypatch.setitem(sys.modules, f"spack_repo.builtin.build_systems.{name}", SimpleNamespace(**members))
    kind = runpy.run_path(str(ROOT / "spack/spack_repo/trackgen/packages/trackgen/package.py"))["Trackgen"]

    def make(**variants):
        package = kind()
        package.spec, package.dependencies = Spec({**defaults, **variants}), dependencies
        return package

    return make


def test_back_ends_and_architectures_reach_kokkos(recipe):
    for ours in ("+serial", "+openmp", "+threads", "+cuda cuda_arch=90", "+rocm amdgpu_target=gfx90a"):
        assert ("kokkos" + ours, ours) in recipe().dependencies
    assert "-DCMAKE_CXX_COMPILER=nvcc_wrapper" in recipe(cuda=True).cmake_args()
    assert "-DCMAKE_CXX_COMPILER=hipcc" in recipe(rocm=True).cmake_args()
    assert recipe().git == ROOT.as_uri()


@pytest.mark.parametrize("variants", [{"mpi": True}, {"io": False, "shared": False}, {"io": False, "c_api": False}])
def test_every_option_exists_and_configures(recipe, variants):
    if variants.get("mpi") and cache(BUILD)["TRACKGEN_ENABLE_MPI"] != "ON":
        pytest.skip("this build has no MPI")
    arguments = recipe(**variants).cmake_args()
    paths = "(Kokkos|KokkosKernels|xsimd|tomlplusplus|CLI11|nlohmann_json|pugixml|yaml-cpp)_DIR"
    found = [f"-D{name}={value}" for name, value in cache(BUILD).items() if re.fullmatch(paths, name)]
    done = subprocess.run([CMAKE, "-S", ROOT, "-B", "build", *arguments, *found], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    for name, value in (argument[2:].split("=") for argument in arguments):
        if name.startswith("TRACKGEN"):
            assert cache(Path("build"))[name] == value


@pytest.mark.skipif("sanitize" in cache(BUILD)["CMAKE_CXX_FLAGS"], reason="a plain program cannot link this build")
def test_the_smoke_test_passes_on_an_installed_copy(recipe, tmp_path):
    subprocess.run([CMAKE, "--install", BUILD, "--prefix", "prefix"], check=True)
    subprocess.run([CMAKE, "-E", "copy_directory", ROOT / "examples/embed", "cache/examples/embed"], check=True)
    package = recipe()
    package.prefix, package.test_suite = tmp_path / "prefix", SimpleNamespace(current_test_cache_dir=tmp_path / "cache")
    package.test_embed()
