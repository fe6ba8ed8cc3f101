"""The Spack recipe, loaded by a small stand-in for Spack, against the real CMake build."""

import contextlib
import json
import os
import re
import runpy
import shutil
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace
from unittest import mock

import pytest

from program import PROGRAM, TESTS

ROOT = TESTS.parent
BUILD = Path(PROGRAM).parent
CMAKE = os.environ["TRACKGEN_CMAKE"]
CTEST = Path(shutil.which(CMAKE)).with_name("ctest")


def cache(build):
    return dict(re.findall(r"^([\w.-]+):(?!INTERNAL|STATIC)\w+=(.*)$", (build / "CMakeCache.txt").read_text(), re.MULTILINE))


BUILT = cache(BUILD)


def call(*command):
    done = subprocess.run(list(map(str, command)), stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
    assert done.returncode == 0, done.stdout
    return done.stdout


def toolchain():
    """Arguments for the compilers and libraries of the build under test, which Spack would give by the environment."""
    wanted = (
        r"CMAKE_((C|CXX)_(COMPILER|FLAGS)|\w+_LINKER_FLAGS|(PREFIX|IGNORE|IGNORE_PREFIX)_PATH|BUILD_RPATH|MAKE_PROGRAM)"
        r"|(?!CMAKE_|TRACKGEN_|Kokkos)[\w-]+_(DIR|ROOT|LIBRARY_RELEASE)|HDF5_C_COMPILER_EXECUTABLE|MPI_\w+_COMPILER"
    )
    found = {name: value for name, value in BUILT.items() if re.fullmatch(wanted, name) and not value.endswith("NOTFOUND")}
    # A file, because CMake would list these among the unused variables of a command line.
    script = Path("toolchain.cmake").resolve()
    script.write_text("".join(f'set({name} [=[{value}]=] CACHE STRING "")\n' for name, value in found.items()))
    generator = re.search(r"^CMAKE_GENERATOR:\w+=(.*)$", (BUILD / "CMakeCache.txt").read_text(), re.MULTILINE)[1]
    return ["-G", generator, "-C", script]


# The stand-in for Spack.


def numbers(version):
    return tuple(map(int, re.findall(r"\d+", version)))


def in_range(version, text):
    low, high = text.split(":") if ":" in text else (text, text)
    return numbers(low) <= numbers(version) and numbers(version)[: len(numbers(high))] <= numbers(high)


def terms(text):
    """One package's constraints, as pairs of a key and a value."""
    term = r'\s*(?:%cxx=([\w-]+)(?:@([\d.:]+))?|@([\d.:]+)|([+~])(\w+)|(\w+):?=("[^"]*"|\w+))'
    assert not re.sub(term, "", text).strip(), f"the stand-in cannot read {text}"
    for compiler, compiler_version, version, sign, switch, key, value in re.findall(term, text):
        pairs = [("cxx", compiler), ("cxx@", compiler_version), ("@", version), (switch, sign), (key, value.strip('"'))]
        yield from (pair for pair in pairs if pair[1])


def named(text):
    return re.fullmatch(r"([\w-]+)(.*)", text).groups()


class Prefix(str):
    def __getattr__(self, name):
        return Prefix(os.path.join(self, name))


class Spec:
    """A solved package. As in Spack, a variant that it lacks is neither on nor off."""

    def __init__(self, text="", **attributes):
        self.values, self.dependencies = dict(terms(text)), {}
        self.variants = {name: SimpleNamespace(value=value) for name, value in self.values.items()}
        vars(self).update(attributes)

    def __getitem__(self, name):
        return self.dependencies[name]

    def has(self, key, value):
        return in_range(self.values[key], value) if key.endswith("@") else self.values.get(key) == value

    def satisfies(self, text):
        own, *others = text.split("^")
        return all(self.has(*term) for term in terms(own)) and all(
            self[name].satisfies(rest) for name, rest in map(named, others)
        )


class CMakePackage:
    def __getitem__(self, name):
        return self.spec[name]

    def define(self, name, value):
        return f"-D{name}:BOOL={'ON' if value else 'OFF'}" if isinstance(value, bool) else f"-D{name}:STRING={value}"

    def define_from_variant(self, name, variant):
        return self.define(name, self.spec.values[variant] == "+")


@contextlib.contextmanager
def working_dir(path, create=False):
    if create:
        os.makedirs(path)
    before = os.getcwd()
    os.chdir(path)
    yield
    os.chdir(before)


def executable(path):
    return lambda *args, **options: call(path, *args, *(toolchain() if path == CMAKE and "--build" not in args else []))


def load_recipe():
    """The recipe's class, and the calls that it made of each directive."""
    calls, contexts = {}, []

    @contextlib.contextmanager
    def default_args(**options):
        contexts.append(options)
        yield
        contexts.pop()

    def directive(name):
        def record(*args, **options):
            given = [*contexts, options]
            merged = {key: value for each in given for key, value in each.items()}
            merged["when"] = " ".join(each.get("when", "") for each in given)
            entry = SimpleNamespace(args=args, **merged)
            calls[name].append(entry)
            return lambda method: setattr(entry, "method", method) or method

        calls[name] = []
        return record

    names = "license version variant conflicts requires depends_on resource run_before run_after".split()
    spack = SimpleNamespace(
        **{name: directive(name) for name in names},
        default_args=default_args,
        when=lambda condition: default_args(when=condition),
        join_path=os.path.join,
        working_dir=working_dir,
        install_tree=lambda source, target: shutil.copytree(source, target, dirs_exist_ok=True),
        cache_extra_test_sources=lambda package, folders: [
            shutil.copytree(ROOT / folder, package.test_suite.current_test_cache_dir / folder) for folder in folders
        ],
        Executable=executable,
        ctest=lambda *args: Path("listed").write_text(call(CTEST, "--show-only", *args)),
    )
    systems = {
        "cmake": {"CMakePackage": CMakePackage},
        "cuda": {"CudaPackage": type("Cuda", (), {"cuda_arch_values": ("80", "90")})},
        "rocm": {"ROCmPackage": type("Rocm", (), {"amdgpu_targets": ("gfx90a", "gfx942")})},
    }
    modules = {f"spack_repo.builtin.build_systems.{name}": SimpleNamespace(**members) for name, members in systems.items()}
    with mock.patch.dict(sys.modules, {"spack.package": spack, **modules}):
        kind = runpy.run_path(str(ROOT / "spack/spack_repo/trackgen/packages/trackgen/package.py"))["Trackgen"]
    return kind, SimpleNamespace(**calls)


Trackgen, DIRECTIVES = load_recipe()
SWITCHES = {each.args[0]: each.default for each in DIRECTIVES.variant if isinstance(each.default, bool)}
# As Spack would solve Kokkos 5.1, which has no variant openmptarget or cuda_lambda.
KOKKOS = "@5.1.1 %cxx=gcc@12 cxxstd=20 +serial +pic ~openmp ~threads ~cuda ~rocm ~sycl ~hpx ~wrapper ~cmake_lang"


def package(text="", tests=False):
    own, _, kokkos = text.partition("^kokkos")
    defaults = "".join("~+"[on] + name for name, on in SWITCHES.items())
    made = Trackgen()
    made.spec = Spec(f"{defaults} ~cuda ~rocm platform=linux %cxx=gcc@12 {own}")
    made.spec.dependencies = {
        "kokkos": Spec(f"{KOKKOS} {kokkos}", prefix=BUILT["Kokkos_DIR"], kokkos_cxx="nvcc_wrapper"),
        "kokkos-kernels": Spec(prefix=BUILT.get("KokkosKernels_DIR", "")),
        "hip": Spec(hipcc="hipcc"),
        "cmake": Spec(prefix=SimpleNamespace(bin=SimpleNamespace(cmake=CMAKE))),
    }
    made.run_tests, made.prefix = tests, Prefix(Path("prefix").resolve())
    made.stage = SimpleNamespace(source_path=Path("stage").resolve())
    made.test_suite = SimpleNamespace(current_test_cache_dir=Path("cache").resolve())
    return made


def active(directive, made):
    return [each for each in getattr(DIRECTIVES, directive) if made.spec.satisfies(each.when)]


def dependencies(made):
    """All that the recipe asks of each dependency."""
    asked = {}
    for each in active("depends_on", made):
        if made.run_tests or getattr(each, "type", None) != "test":
            name, rest = named(each.args[0])
            asked[name] = f"{asked.get(name, '')} {rest}"
    return asked


def allowed(made):
    return (
        made.spec["kokkos"].satisfies(dependencies(made)["kokkos"])
        and not any(made.spec.satisfies(each.args[0]) for each in active("conflicts", made))
        and all(any(map(made.spec.satisfies, each.args)) for each in active("requires", made))
    )


def stage(made):
    """Places the resource, with this build's NanoVDB for its archive, and does what comes before CMake."""
    for resource in active("resource", made):
        Path("archive/nanovdb").mkdir(parents=True)
        Path("archive/nanovdb/nanovdb").symlink_to(Path(BUILT["TRACKGEN_NANOVDB_INCLUDE_DIR"], "nanovdb"))
        Path("archive/LICENSE").touch()
        folder = made.stage.source_path / resource.destination
        folder.mkdir(parents=True)
        for source, target in resource.placement.items():
            (folder / target).symlink_to(Path("archive", source).resolve(strict=True))
    for hook in active("run_before", made):
        assert hook.args == ("cmake",)
        hook.method(made)
    # Spack deletes the stage, so the installed package must not need it.
    shutil.rmtree(made.stage.source_path, ignore_errors=True)


# The real build.


@pytest.fixture(scope="module")
def configure(tmp_path_factory):
    """One folder serves every variant, so that the compilers are probed once."""
    build = tmp_path_factory.mktemp("build")
    api = build / ".cmake/api/v1"
    (api / "query").mkdir(parents=True)
    (api / "query/codemodel-v2").touch()
    (build / "probe.cmake").write_text('cmake_language(DEFER CALL message STATUS "parallel HDF5: ${HDF5_IS_PARALLEL}")\n')

    def run(made):
        for variant in ("mpi", "volumes"):
            if made.spec.satisfies(f"+{variant}") and BUILT[f"TRACKGEN_ENABLE_{variant.upper()}"] != "ON":
                pytest.skip(f"this build has no {variant}")
        stage(made)
        made.build_directory = build
        forget = ["-UTRACKGEN_*", "-UBUILD_SHARED_LIBS", "-UCMAKE_CXX_STANDARD", "-UKokkos*"]
        probe = [f"-DCMAKE_PROJECT_trackgen_INCLUDE={build}/probe.cmake", "--trace-expand", "--trace-format=json-v1"]
        arguments = [*forget, *toolchain(), *probe, "--trace-redirect=trace", *made.cmake_args()]
        output = call(CMAKE, "-S", ROOT, "-B", build, *arguments)

        def reply(name):
            return json.loads((api / "reply" / name).read_text())

        model = reply(reply(max(api.glob("reply/index-*")))["reply"]["codemodel-v2"]["jsonFile"])
        own = re.compile(rf"{re.escape(str(ROOT))}/(CMakeLists\.txt$|cmake/|src/|tests/)")
        trace = map(json.loads, Path("trace").read_text().splitlines()[1:])
        return SimpleNamespace(
            output=output,
            commands=[(line["cmd"].lower(), line["args"]) for line in trace if own.match(line["file"])],
            targets={target["name"]: reply(target["jsonFile"]) for target in model["configurations"][0]["targets"]},
        )

    return run


# Spack's name for a CMake package, where it is not the same in lower case.
SPACK_NAMES = {
    "KokkosKernels": "kokkos-kernels",
    "ICU": "icu4c",
    "PNG": "libpng",
    "ZLIB": "zlib-api",
    "nlohmann_json": "nlohmann-json",
}
TARGETS = {
    "+io": ["trackgen_io", "trackgen_program"],
    "+c_api": ["trackgen_c"],
    "+mpi": ["trackgen_mpi", "trackgen_mpi_program"],
    "+volumes": ["trackgen_volumes"],
}


def spack_name(name):
    return SPACK_NAMES.get(name, name.lower())


def padded(version):
    return (*numbers(version), 0, 0)[:3]


def cmake_floors(commands):
    for command, args in commands:
        text = " ".join(args)
        if command == "cmake_minimum_required":
            yield "cmake", args[1].split("...")[0]
        elif command == "find_package" and (match := re.match(r"(\S+) (\d+(\.\d+)*)", text)):
            yield spack_name(match[1]), match[2]
        elif command in ("if", "elseif"):
            for name, floor in re.findall(r"(\w+?)(?:_CXX)?_VERSION VERSION_LESS ([\d.]+)", text):
                yield spack_name(name), floor


@pytest.mark.parametrize(
    "variants, tests",
    [
        ("", False),
        ("~io ~c_api ~shared ^kokkos@4.7.01 cxxstd=17", False),
        ("~io", False),
        ("~c_api +mpi", False),
        ("~io ~c_api +volumes", False),
        ("~io ~c_api", True),
        ("", True),
    ],
)
def test_the_options_and_dependencies_are_those_of_the_build(configure, variants, tests):
    made = package(variants, tests)
    assert allowed(made)
    build = configure(made)

    assert "Manually-specified variables were not used" not in build.output
    declaring = ("option", "cmake_dependent_option", "find_path")
    declared = {args[0] for command, args in build.commands if command in declaring}
    assert set(re.findall(r"-D(TRACKGEN\w+)", " ".join(made.cmake_args()))) <= declared
    for variant, targets in TARGETS.items():
        for target in targets:
            assert (target in build.targets) == made.spec.satisfies(variant), target
    assert ("trackgen_tests" in build.targets) == tests
    library = build.targets["trackgen"]
    assert library["type"] == ("SHARED_LIBRARY" if made.spec.satisfies("+shared") else "STATIC_LIBRARY")
    # The Kokkos of this build may raise the standard.
    assert int(library["compileGroups"][0]["languageStandard"]["standard"]) >= int(made.spec["kokkos"].values["cxxstd"])

    asked = dependencies(made)
    required = {spack_name(args[0]) for command, args in build.commands if command == "find_package" and "REQUIRED" in args}
    if "~mpi" in asked.get("hdf5", "") and re.search("parallel HDF5: (TRUE|ON|1)", build.output):
        required.discard("mpi")
    assert required - {"threads"} == set(asked) - {"c", "cxx", "cmake"}

    floors = [(name, floor) for name, floor in cmake_floors(build.commands) if name in asked]
    assert {"cmake", "kokkos"} <= dict(floors).keys()
    for name in dict(floors):
        theirs = max(padded(floor) for other, floor in floors if other == name)
        ours = max(map(padded, re.findall(r"@([\d.]+):", asked[name])), default=())
        # Spack's oldest Kokkos is newer than the oldest that CMake takes.
        assert ours == theirs or name == "kokkos" and ours > theirs, name

    if tests:
        made.check()
        listed = re.findall(r"#\d+: (\S+)", (made.build_directory / "listed").read_text())
        assert {"unit", "digest"} <= set(listed)
        assert not [name for name in listed if name.startswith(("program.", "package."))]


def test_every_variant_is_covered():
    assert set(SWITCHES) == {name[1:] for name in TARGETS} | {"shared", "serial", "openmp", "threads", "lean_kernels"}


CUDA = "+cuda cuda_arch=90"
ROCM = "+rocm amdgpu_target=gfx90a"


@pytest.mark.parametrize(
    "good, bad",
    [
        ("%cxx=gcc@11.1", "%cxx=gcc@10.5"),
        ("%cxx=llvm@14", '%cxx=llvm@19.1 cxxflags="-stdlib=libc++"'),
        ("%cxx=llvm@20 platform=darwin", "%cxx=llvm@19.1 platform=darwin"),
        ("%cxx=apple-clang@17 os=tahoe", "%cxx=apple-clang@17 os=sequoia"),
        ("%cxx=apple-clang@17 os=tahoe", "%cxx=apple-clang@16 os=sonoma"),
        ("+mpi", "+mpi ~io"),
        ("^kokkos@3.7.02 cxxstd=17", "^kokkos@3.7.02 cxxstd=14"),
        ("^kokkos@5.0.0 ~openmptarget", "^kokkos@5.0.0 +openmptarget"),
        ("", "^kokkos+sycl"),
        ("", "^kokkos+hpx"),
        ("", f"^kokkos{CUDA} +wrapper"),
        ("", f"^kokkos{ROCM}"),
        ("~shared ^kokkos~pic", "^kokkos~pic"),
        ("~serial ^kokkos~serial+openmp", "^kokkos~serial+openmp"),
        ("+openmp ^kokkos+openmp", "+openmp"),
        ("+threads ^kokkos+threads", "+threads ^kokkos+threads+openmp"),
        (f"{CUDA} ^kokkos{CUDA} +wrapper", f"{CUDA} ^kokkos+cuda cuda_arch=80 +wrapper"),
        (f"{ROCM} ^kokkos{ROCM}", f"{ROCM} ^kokkos+rocm amdgpu_target=gfx942"),
        (f"{CUDA} ^kokkos@4.7.01 {CUDA} +wrapper +cuda_lambda", f"{CUDA} ^kokkos@4.7.01 {CUDA} +wrapper ~cuda_lambda"),
        (f"{CUDA} %cxx=llvm@18 ^kokkos{CUDA} %cxx=llvm@18", f"{CUDA} %cxx=llvm@18 ^kokkos{CUDA}"),
        (f"{CUDA} %cxx=cce@18 ^kokkos{CUDA} %cxx=cce@18", f"{CUDA} %cxx=nvhpc@25 ^kokkos{CUDA} %cxx=nvhpc@25"),
    ],
)
def test_what_cannot_build_is_refused(good, bad):
    assert allowed(package(good))
    assert not allowed(package(bad))


def test_a_gpu_has_one_architecture_and_its_own_compiler():
    single = {each.args[0] for each in DIRECTIVES.variant if not getattr(each, "multi", True)}
    assert single == {"cuda_arch", "amdgpu_target"}
    for text, compiler in [(f"{CUDA} ^kokkos+wrapper", ["nvcc_wrapper"]), (ROCM, ["hipcc"]), (CUDA, []), ("", [])]:
        assert re.findall(r"CMAKE_CXX_COMPILER:STRING=(\S+)", " ".join(package(text).cmake_args())) == compiler
    assert "xsimd" not in dependencies(package(CUDA)) and "xsimd" not in dependencies(package(ROCM))


def test_nothing_needless_is_built():
    assert "~mpi" in dependencies(package())["hdf5"]
    assert "mpi" not in dependencies(package("+mpi"))["hdf5"]
    assert "~execspace_serial" in dependencies(package())["kokkos-kernels"]
    assert not dependencies(package("~lean_kernels"))["kokkos-kernels"].strip()


def test_the_source_is_this_checkout():
    assert Trackgen.git == ROOT.as_uri()


def test_an_installed_copy_finds_the_nanovdb_of_the_resource(configure):
    made = package("~io ~c_api +volumes")
    configure(made)
    call(CMAKE, "--install", BUILD, "--prefix", made.prefix)
    (config,) = Path(made.prefix).glob("**/trackgenConfig.cmake")
    shutil.copy(made.build_directory / config.name, config)
    Path("CMakeLists.txt").write_text(
        "cmake_minimum_required(VERSION 3.21)\nproject(user CXX)\nfind_package(trackgen REQUIRED COMPONENTS volumes)\n"
    )
    # Without the paths of this build, which have a NanoVDB too.
    hidden = f"-DCMAKE_IGNORE_PATH={BUILT['TRACKGEN_NANOVDB_INCLUDE_DIR']}"
    call(CMAKE, "-B", "user", *toolchain(), hidden, f"-Dtrackgen_DIR={config.parent}")
    assert cache(Path("user"))["TRACKGEN_NANOVDB_INCLUDE_DIR"] == made.prefix.include

    sources = [*ROOT.glob("include/**/*.hpp"), *ROOT.glob("src/**/*.?pp"), *Path(made.prefix.include).glob("nanovdb/**/*.h")]
    for header in {name for path in sources for name in re.findall(r"^#include <(nanovdb/.*)>", path.read_text(), re.M)}:
        assert Path(made.prefix.include, header).exists() == Path("archive/nanovdb", header).exists(), header


@pytest.mark.skipif("sanitize" in BUILT["CMAKE_CXX_FLAGS"], reason="a plain program cannot link this build")
def test_the_smoke_test_passes_on_an_installed_copy():
    made = package(f"^kokkos cxxstd={BUILT.get('CMAKE_CXX_STANDARD', 17)}")
    call(CMAKE, "--install", BUILD, "--prefix", made.prefix)
    for hook in active("run_after", made):
        hook.method(made)
    made.test_embed()
