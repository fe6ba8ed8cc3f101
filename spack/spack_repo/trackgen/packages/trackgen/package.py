# SPDX-License-Identifier: Apache-2.0

from pathlib import Path
from typing import List

from spack_repo.builtin.build_systems.cmake import CMakePackage
from spack_repo.builtin.build_systems.cuda import CudaPackage
from spack_repo.builtin.build_systems.rocm import ROCmPackage

from spack.package import *


class Trackgen(CMakePackage, CudaPackage, ROCmPackage):
    """Closed race tracks for batched simulators, written once on Kokkos."""

    # The checkout that this recipe is in.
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
    variant("shared", default=True, description="Build shared libraries")

    conflicts("+openmp+threads", msg="Kokkos has one parallel host back end at a time")
    conflicts("+cuda+rocm", msg="Kokkos has one GPU back end at a time")
    conflicts("+mpi~io", msg="the MPI library writes track files")
    conflicts("cuda_arch=none", when="+cuda", msg="Kokkos needs a cuda_arch")
    conflicts("amdgpu_target=none", when="+rocm", msg="Kokkos needs an amdgpu_target")

    depends_on("cxx", type="build")
    depends_on("c", type="build")
    depends_on("cmake@3.21:", type="build")

    depends_on("kokkos@3.4:")
    depends_on("kokkos+pic", when="+shared")
    depends_on("kokkos-kernels")
    for backend in ("serial", "openmp", "threads"):
        depends_on(f"kokkos+{backend}", when=f"+{backend}")
    # trackgen compiles its kernels for every back end that Kokkos has.
    for gpu in ("cuda", "rocm"):
        depends_on(f"kokkos~{gpu}", when=f"~{gpu}")
    for arch in CudaPackage.cuda_arch_values:
        depends_on(f"kokkos+cuda cuda_arch={arch}", when=f"+cuda cuda_arch={arch}")
    for arch in ROCmPackage.amdgpu_targets:
        depends_on(f"kokkos+rocm amdgpu_target={arch}", when=f"+rocm amdgpu_target={arch}")
    depends_on("kokkos~cmake_lang")
    requires("^kokkos+cuda_lambda", when="+cuda ^kokkos@:4")
    requires("^kokkos+wrapper", when="+cuda %cxx=gcc")

    depends_on("xsimd@8.1:", when="~cuda~rocm")
    for reads_settings in ("+c_api", "+io"):
        depends_on("icu4c@60:", when=reads_settings)
        depends_on("tomlplusplus@3:", when=reads_settings)
    depends_on("mpi", when="+mpi")
    with when("+io"):
        depends_on("hdf5@1.10.7:")
        depends_on("libpng")
        depends_on("pugixml@1.11:")
        depends_on("yaml-cpp@0.7:")
        depends_on("cli11@2.1:")
        depends_on("nlohmann-json@3.9:")

    def compiler_args(self) -> List[str]:
        if self.spec.satisfies("+rocm"):
            return [self.define("CMAKE_CXX_COMPILER", self.spec["hip"].hipcc)]
        if self.spec.satisfies("+cuda ^kokkos+wrapper"):
            return [self.define("CMAKE_CXX_COMPILER", self["kokkos"].kokkos_cxx)]
        return []

    def cmake_args(self) -> List[str]:
        return [
            self.define("Kokkos_ROOT", self.spec["kokkos"].prefix),
            self.define("KokkosKernels_ROOT", self.spec["kokkos-kernels"].prefix),
            self.define_from_variant("BUILD_SHARED_LIBS", "shared"),
            self.define_from_variant("TRACKGEN_ENABLE_IO", "io"),
            self.define_from_variant("TRACKGEN_BUILD_PROGRAM", "io"),
            self.define_from_variant("TRACKGEN_ENABLE_MPI", "mpi"),
            self.define_from_variant("TRACKGEN_ENABLE_C", "c_api"),
            *self.compiler_args(),
        ]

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
