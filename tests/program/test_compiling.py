"""What a user meets when compiling: readable errors, and the CMake helper."""

import json
import os
import platform
import re
import shlex
import subprocess
from pathlib import Path

import pytest

from program import PROGRAM, TESTS

PROLOGUE = """#include <trackgen/plugin.hpp>
#include "generators/polar.hpp"
#include <trackgen/textures.hpp>
using namespace trackgen;
struct SilentCheck : detail::Friction { using Friction::Friction; static constexpr auto kind = StageKind::check; };
template <class T> using V = Kokkos::View<T>;
void f(Kokkos::DefaultExecutionSpace e, V<Vec2*> p, V<int*> i, V<float*> x) {
"""

MISTAKES = {
    "ops::any_set(e, x, i);": "wrong element type",
    "ops::any_set(e, V<int**>(), i);": "must have rank 1",
    "ops::all_set(e, std::vector<int>(), i);": "must be a Kokkos::View",
    "ops::normalize_extent(e, V<const Vec2*>(), 1, 1);": "must not have const elements",
    "ops::fill(e, V<double*>(), 1.0);": "the elements must be int32_t",
    "ops::fill(e, V<Quat*>(), 1.0F);": "one number can fill only",
    "ops::linear(i, i);": "angle takes float; linear also",
    "ops::Options().endpoint(true);": "does not take this option",
    "ops::check_array<float>(e, \"p\", p, {1});": "check_array: the View has the wrong element type",
    "KernelOptions<0, 2>(\"k\");": "MinBlocks needs MaxThreads",
    "for_each_element(e, KernelOptions<64>(\"k\"), 1, [](std::int64_t) {});": "cannot be combined with",
    "Texture<2, Vec3>();": "has 1, 2 or 4 channels",
    "Texture<1, Vec4>(e, {1}, p);": "another number of channels",
    "Texture<1>(e, {1}, V<double*>());": "a texture's elements must be",
    "Registry<>().add<detail::Polar>();": "must not use fast maths",
    "Registry<>().add_stage<detail::LayRoad>();": "kind must be width, relax, elevation, banking, channel or check",
    "(void)&detail::call_stage<SilentCheck>;": "a check stage returns a bool",
}


def compiler_of_the_library():
    commands = json.loads((Path(PROGRAM).parent / "compile_commands.json").read_text())
    words = shlex.split(next(entry["command"] for entry in commands if entry["file"].endswith("ops/ops.cpp")))
    return words[: words.index("-o")]


@pytest.mark.skipif(platform.machine() != "x86_64", reason="it compiles for a Xeon")
def test_a_users_struct_of_packs_is_not_copied_in_halves():
    Path("user.cpp").write_text("""#include <trackgen/detail/core/pack.hpp>
        using Point = trackgen::BasicVec2<trackgen::detail::HostPack>;
        struct Car { Point position, velocity, goal; };
        void keep(Car& kept, const Car& car) { kept = car; kept.goal = car.goal + car.velocity; }
        Car copy(const Car& car) { Car next = car; next.goal = car.goal + car.velocity; return next; }""")
    flags = ["-O2", "-march=icelake-server", "-S", "-o", "-", "user.cpp"]
    assembly = subprocess.check_output(compiler_of_the_library() + flags, text=True)
    copies = re.findall(r"^_Z4(?:keep|copy)\w+:(.*?)\.cfi_endproc", assembly, re.MULTILINE | re.DOTALL)
    assert len(copies) == 2 and all("zmm" in body and not re.search("[xy]mm|movs|memcpy", body) for body in copies)


def test_mistakes_of_type_have_readable_errors():
    Path("mistakes.cpp").write_text(PROLOGUE + "\n".join(MISTAKES) + "}")
    flags = ["-fsyntax-only", "-w", "-ffast-math", "-DTRACKGEN_MAX_REGISTERS=64", "mistakes.cpp"]
    flags += ["-ferror-limit=0"] if "clang" in Path(compiler_of_the_library()[0]).name else []
    errors = subprocess.run(compiler_of_the_library() + flags, capture_output=True, text=True).stderr
    for message in MISTAKES.values():
        assert any("error" in line and message in line for line in errors.splitlines()), message


def configure(arguments, nvcc="OFF"):
    Path("a.cpp").touch()
    Path("b.cpp").touch()
    Path("CMakeLists.txt").write_text(f"""cmake_minimum_required(VERSION 3.21)
        project(user CXX)
        set(TRACKGEN_GPU {"CUDA" if nvcc == "ON" else ""})
        set(CMAKE_CXX_COMPILER_ID GNU)
        include("{TESTS.parent}/cmake/TrackgenOptions.cmake")
        add_library(user a.cpp b.cpp)
        trackgen_kernel_options({arguments})""")
    command = [os.environ["TRACKGEN_CMAKE"], "-B", "build", "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON"]
    return subprocess.run(command, capture_output=True, text=True)


@pytest.mark.parametrize(
    "arguments, nvcc, flags",
    [
        ("MATH FAST MAX_REGISTERS 64", "OFF", "-DTRACKGEN_MAX_REGISTERS=64 -ffast-math -ffp-contract=fast"),
        ("MATH FAST", "ON", "-ffast-math -ffp-contract=fast --use_fast_math"),
        ("MATH STRICT", "ON", "-fno-fast-math -ffp-contract=off -fno-math-errno -DTRACKGEN_STRICT_MATH --fmad=false"),
        ("MAX_REGISTERS 64", "ON", "-DTRACKGEN_MAX_REGISTERS=64 -maxrregcount=64"),
    ],
)
def test_the_cmake_helper_sets_flags_on_its_files_alone(arguments, nvcc, flags):
    assert configure("SOURCES a.cpp " + arguments, nvcc).returncode == 0
    a, b = (set(entry["command"].split(" -o ")[0].split()) for entry in json.load(open("build/compile_commands.json")))
    assert a - b == set(flags.split())


@pytest.mark.parametrize(
    "arguments, cause",
    [("SOURCES a.cpp MATH QUICK", "FAST or STRICT"), ("SOURCES a.cpp MAX_REGISTERS 0", "positive"), ("MATH FAST", "usage")],
)
def test_the_cmake_helper_refuses_bad_arguments(arguments, cause):
    done = configure(arguments)
    assert done.returncode != 0 and cause in " ".join(done.stderr.split())
