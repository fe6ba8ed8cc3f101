# SPDX-License-Identifier: Apache-2.0

from pathlib import Path
from typing import List

from spack_repo.builtin.build_systems.cmake import CMakePackage
from spack_repo.builtin.build_systems.cuda import CudaPackage
from spack_repo.builtin.build_systems.rocm import ROCmPackage

from spack.package import *

# Spack's openvdb does not install NanoVDB. dev-build unpacks a resource in the checkout, where git ignores build/.
NANOVDB_FOLDER = "build/spack/openvdb-13.0.0/nanovdb"
NANOVDB_HEADERS = ("CNanoVDB.h", "GridHandle.h", "HostBuffer.h", "NanoVDB.h", "NodeManager.h", "PNanoVDB.h")
NANOVDB_PARTS = (*NANOVDB_HEADERS, "cuda", "io", "math", "tools", "util")


class Trackgen(CMakePackage, CudaPackage, ROCmPackage):
    """Closed race tracks for batched simulators, written once on Kokkos."""

    # The checkout that this recipe is in. `spack dev-build` takes the files as they are, and needs no git.
    git = Path(__file__).resolve().parents[5].as_uri()

    license("Apache-2.0")

    test_requires_compiler = True

    version("main", branch="main")

    variant("serial", default=True, description="Ask Kokkos for the Serial back end")
    variant("openmp", default=False, description="Ask Kokkos for the OpenMP back end")
    variant("threads", default=False, description="Ask Kokkos for the Threads back end")
    variant("io", default=True, description="Build track files and the program")
    variant("mpi", default=False, description="Build the MPI library and trackgen-mpi")
    variant("c_api", default=True, description="Build the C interface")
    variant("volumes", default=False, description="Build sparse volumes, and install NanoVDB's headers")
    variant("shared", default=True, description="Build shared libraries")
    variant("lean_kernels", default=True, description="Ask for a Kokkos Kernels without precompiled kernels")

    # The base classes allow several architectures, and Kokkos one.
    with default_args(default="none", multi=False, sticky=True):
        variant("cuda_arch", values=("none", *CudaPackage.cuda_arch_values), when="+cuda", description="The NVIDIA GPU")
        variant("amdgpu_target", values=("none", *ROCmPackage.amdgpu_targets), when="+rocm", description="The AMD GPU")

    conflicts("+openmp+threads", msg="Kokkos has one parallel host back end at a time")
    conflicts("+cuda+rocm", msg="Kokkos has one GPU back end at a time")
    conflicts("+mpi~io", msg="the MPI library writes track files")
    conflicts("cuda_arch=none", when="+cuda", msg="Kokkos needs a cuda_arch")
    conflicts("amdgpu_target=none", when="+rocm", msg="Kokkos needs an amdgpu_target")

    # Older standard libraries have no std::from_chars for a double.
    conflicts("%cxx=gcc@:10", msg="trackgen needs g++ 11 or later")
    for uses_libcxx in ('cxxflags="-stdlib=libc++"', "platform=darwin", "platform=freebsd"):
        conflicts("%cxx=llvm@:19", when=uses_libcxx, msg="trackgen needs libc++ 20 or later")
    conflicts("%cxx=apple-clang@:16", msg="Apple's clang needs Xcode 26 and macOS 26")
    # Xcode 16.3 already calls its clang 17.
    conflicts("%cxx=apple-clang", when="os=sequoia", msg="Apple's clang needs Xcode 26 and macOS 26")

    depends_on("cxx", type="build")
    depends_on("c", type="build")
    depends_on("cmake@3.21:", type="build")

    # Spack has no older Kokkos.
    depends_on("kokkos@3.7.02: ~cmake_lang ~hpx ~sycl")
    # Kokkos 5.1 dropped this variant, so asking for ~openmptarget would rule that version out.
    conflicts("^kokkos+openmptarget", msg="trackgen does not support OpenMPTarget")
    conflicts("^kokkos cxxstd=14", msg="trackgen needs C++17, and takes Kokkos' standard")
    depends_on("kokkos+pic", when="+shared")
    depends_on("kokkos+serial", when="+serial")
    depends_on("kokkos+openmp~threads", when="+openmp")
    depends_on("kokkos+threads~openmp", when="+threads")
    # trackgen compiles its kernels for every back end that Kokkos has.
    for gpu in ("cuda", "rocm"):
        depends_on(f"kokkos~{gpu}", when=f"~{gpu}")
    for arch in CudaPackage.cuda_arch_values:
        depends_on(f"kokkos+cuda cuda_arch={arch}", when=f"+cuda cuda_arch={arch}")
    for arch in ROCmPackage.amdgpu_targets:
        depends_on(f"kokkos+rocm amdgpu_target={arch}", when=f"+rocm amdgpu_target={arch}")
    requires("^kokkos+cuda_lambda", when="+cuda ^kokkos@:4")
    requires(
        "^kokkos+wrapper",
        "%cxx=llvm ^kokkos %cxx=llvm",
        "%cxx=cce ^kokkos %cxx=cce",
        policy="any_of",
        when="+cuda",
        msg="only clang and cce compile CUDA without Kokkos' wrapper",
    )

    # trackgen uses only a header's LU. As a variant, this can give way to a package that needs the kernels.
    depends_on("kokkos-kernels")
    with when("+lean_kernels"):
        depends_on("kokkos-kernels ~execspace_serial ~execspace_openmp ~execspace_threads ~execspace_cuda")
        depends_on("kokkos-kernels ~memspace_cudaspace ~memspace_cudauvmspace")
        # Its recipe cannot turn HIP's kernels off, but can do with one type of offset.
        depends_on("kokkos-kernels offsets:=int", when="+rocm")

    depends_on("xsimd@8.1:14", when="~cuda~rocm")
    for reads_settings in ("+c_api", "+io"):
        depends_on("icu4c@60:", when=reads_settings)
        depends_on("tomlplusplus@3:", type="build", when=reads_settings)
    depends_on("mpi@3:", when="+mpi")
    with when("+io"):
        depends_on("hdf5@1.10.7:")
        # Spack's default is a parallel HDF5, which would bring an MPI.
        depends_on("hdf5~mpi", when="~mpi")
        depends_on("libpng")
        depends_on("pugixml@1.11:")
        depends_on("yaml-cpp@0.7:")
        depends_on("cli11@2.1:", type="build")
        depends_on("nlohmann-json@3.9:", type="build")
    depends_on("zlib-api", when="+volumes")
    depends_on("catch2@3.3:3", type="test")
    depends_on("nlohmann-json@3.9:", type="test")

    resource(
        name="openvdb",
        url="https://github.com/AcademySoftwareFoundation/openvdb/archive/refs/tags/v13.0.0.tar.gz",
        sha256="4d6a91df5f347017496fe8d22c3dbb7c4b5d7289499d4eb4d53dd2c75bb454e1",
        destination=NANOVDB_FOLDER,
        placement={"LICENSE": "LICENSE", **{f"nanovdb/nanovdb/{part}": part for part in NANOVDB_PARTS}},
        when="+volumes",
    )

    # trackgen's headers include these, and its CMake package looks for them where the build had them.
    @run_before("cmake", when="+volumes")
    def install_nanovdb(self) -> None:
        install_tree(join_path(self.stage.source_path, NANOVDB_FOLDER), self.prefix.include.nanovdb)

    def compiler_args(self) -> List[str]:
        args = [self.define("CMAKE_CXX_STANDARD", self.spec["kokkos"].variants["cxxstd"].value)]
        if self.spec.satisfies("+rocm"):
            args.append(self.define("CMAKE_CXX_COMPILER", self.spec["hip"].hipcc))
        elif self.spec.satisfies("+cuda ^kokkos+wrapper"):
            args.append(self.define("CMAKE_CXX_COMPILER", self["kokkos"].kokkos_cxx))
        return args

    def cmake_args(self) -> List[str]:
        args = [
            self.define("Kokkos_ROOT", self.spec["kokkos"].prefix),
            self.define("KokkosKernels_ROOT", self.spec["kokkos-kernels"].prefix),
            self.define_from_variant("BUILD_SHARED_LIBS", "shared"),
            self.define_from_variant("TRACKGEN_ENABLE_IO", "io"),
            self.define_from_variant("TRACKGEN_BUILD_PROGRAM", "io"),
            self.define_from_variant("TRACKGEN_ENABLE_MPI", "mpi"),
            self.define_from_variant("TRACKGEN_ENABLE_C", "c_api"),
            self.define_from_variant("TRACKGEN_ENABLE_VOLUMES", "volumes"),
            self.define("TRACKGEN_BUILD_TESTS", self.run_tests),
            *self.compiler_args(),
        ]
        if self.spec.satisfies("+volumes"):
            args.append(self.define("TRACKGEN_NANOVDB_INCLUDE_DIR", self.prefix.include))
        if self.run_tests:
            # The other tests need Python and its scientific packages.
            args.append(self.define("TRACKGEN_TEST_ALL", False))
        return args

    def check(self) -> None:
        # The package tests need git and compile the library twice more. test_embed covers the installed copy.
        with working_dir(self.build_directory):
            ctest("--output-on-failure", "--no-tests=error", "--exclude-regex", "^package[.]")

    @run_after("install")
    def keep_example(self) -> None:
        cache_extra_test_sources(self, [join_path("examples", "embed")])

    def test_embed(self) -> None:
        """build and run examples/embed against the installed package"""
        source = join_path(self.test_suite.current_test_cache_dir, "examples", "embed")
        cmake = Executable(self.spec["cmake"].prefix.bin.cmake)
        with working_dir(join_path(source, "build"), create=True):
            cmake(source, self.define("trackgen_ROOT", self.prefix), *self.compiler_args())
            cmake("--build", ".")
            output = Executable("./embed")(output=str, error=str)
        assert "256 of 256 tracks are sound" in output, output
