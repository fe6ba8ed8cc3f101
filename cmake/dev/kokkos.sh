# shellcheck shell=bash
# Chooses the Kokkos and Kokkos Kernels for a preset, and builds them if need be.

TRILINOS_ARCHIVE=trilinos_13.2.0.orig.tar.gz
TRILINOS_SHA256=0ddb47784ba7b8a6b9a07a4822b33be508feb4ccd54301b2a5d10c9e54524b90

# Kokkos 3.4 predates today's nvcc and compute capability 9.0.
patch_kokkos_for_cuda() {
  local cuda=$1/core/src/Cuda
  sed -i 's/^default_arch="sm_35"/default_arch="sm_80"/' "$1/bin/nvcc_wrapper"
  sed -i 's/^#if (CUDA_VERSION < 11100)/#if 1/' "$cuda/Kokkos_Cuda_Half.hpp"
  sed -i -E '/\(AMPERE86 /{p;s/AMPERE86/HOPPER90/;s/sm_86/sm_90/}' "$1/cmake/kokkos_arch.cmake"
  sed -i 's/case 86: return 8;/case 86: case 90: return 8;/' "$cuda/Kokkos_Cuda_BlockSize_Deduction.hpp"
  if [[ $(nvcc --version) =~ release\ ([0-9]+) ]] && ((BASH_REMATCH[1] >= 13)); then
    sed -i 's/\(PrefetchAsync(ptr, bytes, \)space.cuda_device(),/\1cudaMemLocation{cudaMemLocationTypeDevice, space.cuda_device()}, 0,/' \
      "$cuda/Kokkos_CudaSpace.cpp"
  fi
}

# Debian 12 ships Kokkos 3.4 and Kokkos Kernels inside its Trilinos source package.
unpack_debian_kokkos() {
  if [[ ! -f $DEPS/$TRILINOS_ARCHIVE ]]; then
    say "fetching the sources of Kokkos (166 MB)"
    debian_get deb-src bookworm "$DEPS/download" source --download-only trilinos ||
      die "found no Kokkos, and cannot fetch Debian 12's source package. Do one of these:
  - install Kokkos (3.4 or later) and Kokkos Kernels, and add their prefix to CMAKE_PREFIX_PATH
  - set KOKKOS_SOURCE_DIR and KOKKOS_KERNELS_SOURCE_DIR to checkouts of
    https://github.com/kokkos/kokkos and https://github.com/kokkos/kokkos-kernels"
    sha256sum --check --quiet <<<"$TRILINOS_SHA256  $DEPS/download/$TRILINOS_ARCHIVE" ||
      die "$TRILINOS_ARCHIVE is not the expected file; delete $DEPS/download and try again"
    mv "$DEPS/download/$TRILINOS_ARCHIVE" "$DEPS"
  fi
  mkdir -p "$1"
  tar -xf "$DEPS/$TRILINOS_ARCHIVE" -C "$1" --strip-components=2 --wildcards \
    '*/packages/kokkos/*' '*/packages/kokkos-kernels/*'
}

# install_project NAME SOURCE OPTIONS...
install_project() {
  local binary=$KOKKOS_PREFIX/build-$1
  say "building $1"
  {
    quietly "$1" cmake -S "$2" -B "$binary" -G Ninja -DCMAKE_BUILD_TYPE=Release -DCMAKE_CXX_EXTENSIONS=OFF \
      "-DCMAKE_INSTALL_PREFIX=$KOKKOS_PREFIX" "-DCMAKE_PREFIX_PATH=$KOKKOS_PREFIX" \
      -DCMAKE_POSITION_INDEPENDENT_CODE=ON "${@:3}" &&
      quietly "$1" cmake --build "$binary" --parallel "$JOBS" --target install
  } || die "$1 did not build from $2: see above"
}

# Sets KOKKOS_PREFIX, or leaves it empty for an installed Kokkos. Only the release preset can use
# one: the others need options of their own. Sources that the user names come first.
provide_kokkos() {
  local preset=$1 core=${KOKKOS_SOURCE_DIR-} kernels=${KOKKOS_KERNELS_SOURCE_DIR-} tree
  KOKKOS_PREFIX=
  for tree in "$core" "$kernels"; do
    [[ -z $tree || -f $tree/CMakeLists.txt ]] || die "$tree is not a source tree: it has no CMakeLists.txt"
  done
  if [[ $preset == release && -z $core && -f $DEPS/probe/kokkos-found ]]; then
    say "using the Kokkos in $(<"$DEPS/probe/kokkos-found")"
    return
  elif [[ $preset == release && -z $core && -f $DEPS/probe/kokkos-without-kernels ]]; then
    say "the Kokkos in $(<"$DEPS/probe/kokkos-without-kernels") comes without Kokkos Kernels, so both are built here"
  fi

  KOKKOS_PREFIX=$DEPS/kokkos-$preset
  local stamp=$KOKKOS_PREFIX/dev-stamp choice="$core|$kernels|${CXX-}"
  [[ ! -f $stamp || $(<"$stamp") != "$choice" ]] || return 0
  rm -rf "$KOKKOS_PREFIX"
  [[ -n $core && -n $kernels ]] || unpack_debian_kokkos "$KOKKOS_PREFIX/source"
  if [[ -z $core ]]; then
    core=$KOKKOS_PREFIX/source/kokkos
    [[ $preset != cuda ]] || patch_kokkos_for_cuda "$core"
  fi

  local common=(-DCMAKE_CXX_STANDARD=17) options=(-DKokkos_ENABLE_SERIAL=ON)
  if grep -qiE 'Kokkos_VERSION_MAJOR +[5-9]' "$core/CMakeLists.txt"; then common=(-DCMAKE_CXX_STANDARD=20); fi
  case $preset in
    release) options+=(-DKokkos_ENABLE_OPENMP=ON) ;;
    sanitize) options+=(-DKokkos_ENABLE_OPENMP=ON -DKokkos_ENABLE_DEBUG_BOUNDS_CHECK=ON) ;;
    cuda)
      common+=("-DCMAKE_CXX_COMPILER=$(realpath "$core")/bin/nvcc_wrapper")
      options+=(-DKokkos_ENABLE_CUDA=ON -DKokkos_ENABLE_CUDA_LAMBDA=ON -DKokkos_ARCH_HOPPER90=ON)
      ;;
  esac
  install_project kokkos "$core" "${common[@]}" "${options[@]}"
  install_project kokkos-kernels "${kernels:-$KOKKOS_PREFIX/source/kokkos-kernels}" "${common[@]}" \
    -DKokkosKernels_ADD_DEFAULT_ETI=OFF -DKokkosKernels_ENABLE_TPL_CUBLAS=OFF -DKokkosKernels_ENABLE_TPL_CUSPARSE=OFF
  echo "$choice" >"$stamp"
}
