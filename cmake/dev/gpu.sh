# shellcheck shell=bash
# GPU compilers and architectures. provide_cuda and provide_hip set GPU_ARCH, by Kokkos' name for it.

is_gpu() { [[ $1 == cuda || $1 == hip ]]; }

nvidia_capability() { nvidia-smi --query-gpu=compute_cap --format=csv,noheader 2>/dev/null | grep -xE '[0-9.]+' | sed -n 1p; }

amd_target() { PATH=$PATH:/opt/rocm/bin rocminfo 2>/dev/null | sed -nE 's/^ *Name: +gfx(\w+).*/\1/p' | sed -n 1p; }

# The back end for this machine's GPU, if it has one.
machine_backend() {
  if can_run cuda; then echo cuda; elif can_run hip; then echo hip; else echo openmp; fi
}

can_run() {
  case $1 in
    cuda) [[ -n $(nvidia_capability) ]] ;;
    hip) [[ -e /dev/kfd && -n $(amd_target) ]] ;;
  esac
}

provide_cuda() {
  [[ ! -x /usr/local/cuda/bin/nvcc ]] || PATH=$PATH:/usr/local/cuda/bin
  have nvcc || provide_conda nvcc cuda-version=12.8 cuda-nvcc=12.8.93 cuda-cudart-dev cuda-driver-dev cuda-cccl
  local capability
  capability=$(nvidia_capability) || true
  case ${TRACKGEN_GPU_ARCH:-$capability} in
    7.0) GPU_ARCH=VOLTA70 ;;
    7.5) GPU_ARCH=TURING75 ;;
    8.0) GPU_ARCH=AMPERE80 ;;
    8.?) GPU_ARCH=AMPERE86 ;;
    9.0 | "") GPU_ARCH=HOPPER90 ;;
    10.?) GPU_ARCH=BLACKWELL100 ;;
    12.?) GPU_ARCH=BLACKWELL120 ;;
    [A-Z]*) GPU_ARCH=$TRACKGEN_GPU_ARCH ;;
    *) die "set TRACKGEN_GPU_ARCH to Kokkos' name for this GPU, such as HOPPER90" ;;
  esac
  # nvcc only warns when a kernel calls a host function, and Kokkos 3.4's wrapper cannot pass this flag.
  # shellcheck disable=SC2034  # dev reads it
  [[ -z ${CI-} ]] || NVCC_CHECKS="-Werror all-warnings -Xptxas --warn-on-spills"
}

provide_hip() {
  [[ ! -x /opt/rocm/bin/hipcc ]] || PATH=$PATH:/opt/rocm/bin
  provide_commands hipcc=hipcc
  local target
  target=$(amd_target) || true
  target=${target:-908}
  case ${target^^} in
    90[68A]) GPU_ARCH=VEGA${target^^} ;; # names that Kokkos 3 knows too
    *) GPU_ARCH=AMD_GFX${target^^} ;;
  esac
  GPU_ARCH=${TRACKGEN_GPU_ARCH:-$GPU_ARCH}
  # Or hipcc looks for a GPU at every call.
  export HCC_AMDGPU_TARGET=${HCC_AMDGPU_TARGET:-gfx$(sed -E 's/^(VEGA|NAVI|AMD_GFX)//; s/_APU//' <<<"$GPU_ARCH" | tr A a)}
}

# patch_kokkos_for_cuda TREE VERSION. Kokkos predates nvcc 13 until 4.7.01, and compute capability 9.0 until 3.7.02.
patch_kokkos_for_cuda() {
  local patches=()
  case $2 in
    3.[45].*) patches=(kokkos3-{default-arch,hopper,hopper-option,half}) ;;
    3.6.*) patches=(kokkos3-{default-arch,hopper,hopper-option}) ;;
    3.7.0[01]) patches=(kokkos3-{default-arch,hopper} kokkos3.7-hopper-option) ;;
  esac
  if [[ $(nvcc --version) =~ release\ ([0-9]+) ]] && ((BASH_REMATCH[1] >= 13)); then
    case $2 in
      3.4.*) patches+=(kokkos3-cuda13) ;;
      4.6.*) patches+=(kokkos4-cuda13) ;;
      3.* | 4.[0-5].*) die "Kokkos $2 does not compile with CUDA 13; unset KOKKOS_SOURCE_DIR, or name a later Kokkos" ;;
    esac
  fi
  apply_patches "$1" "${patches[@]}"
}
