# shellcheck shell=bash
# Chooses the Kokkos and Kokkos Kernels for a preset, and builds them if need be.

TRILINOS_ARCHIVE=trilinos_13.2.0.orig.tar.gz
TRILINOS_SHA256=0ddb47784ba7b8a6b9a07a4822b33be508feb4ccd54301b2a5d10c9e54524b90

# apply_patches TREE NAME...: those of cmake/dev/patches. One that does not fit exactly ends the run.
# shellcheck disable=SC2153  # dev sets ROOT
apply_patches() {
  local name
  for name in "${@:2}"; do
    provide_commands patch=patch
    quietly patch patch --directory "$1" --strip 1 --force --fuzz 0 --no-backup-if-mismatch \
      --input "$ROOT/cmake/dev/patches/$name.patch" || die "cmake/dev/patches/$name.patch does not fit $1: see above"
  done
}

# kokkos_version TREE: prints a version such as 3.4.01.
kokkos_version() {
  sed -nE 's/^ *set *\(Kokkos_VERSION_(MAJOR|MINOR|PATCH) +([0-9]+).*/\2/Ip' "$1/CMakeLists.txt" | paste -sd .
}

# Debian 12 ships Kokkos 3.4 and Kokkos Kernels inside its Trilinos source package.
unpack_debian_kokkos() {
  if [[ ! -d $DEPS/trilinos ]]; then
    say "fetching the sources of Kokkos (166 MB)"
    debian_get deb-src bookworm "$DEPS/download" source --download-only trilinos ||
      give_up "found no Kokkos, and cannot fetch Debian 12's source package. Do one of these:
  - install Kokkos (3.4 or later) and Kokkos Kernels, and add their prefix to CMAKE_PREFIX_PATH
  - set KOKKOS_SOURCE_DIR and KOKKOS_KERNELS_SOURCE_DIR to checkouts of
    https://github.com/kokkos/kokkos and https://github.com/kokkos/kokkos-kernels
  - run ./dev fetch on a machine with a network, and copy build/sources here"
    sha256sum --check --quiet <<<"$TRILINOS_SHA256  $DEPS/download/$TRILINOS_ARCHIVE" ||
      die "$TRILINOS_ARCHIVE is not the expected file; delete $DEPS/download and try again"
    mkdir -p "$DEPS/download/trilinos"
    tar -xf "$DEPS/download/$TRILINOS_ARCHIVE" -C "$DEPS/download/trilinos" --strip-components=2 --wildcards \
      '*/packages/kokkos/*' '*/packages/kokkos-kernels/*'
    mv "$DEPS/download/trilinos" "$DEPS"
    rm -r "$DEPS/download"
  fi
  mkdir -p "$1"
  cp -r "$DEPS"/trilinos/{kokkos,kokkos-kernels} "$1"
}

# Debian unstable's binaries of Kokkos 4 or 5, run against its own loader and C library. For tests only.
provide_unstable_kokkos() {
  local root=$DEPS/kokkos-$1 packages=(libtrilinos-kokkos-dev '?name(^libtrilinos-kokkos-[0-9.]+$)')
  local lib=$root/usr/lib/x86_64-linux-gnu
  [[ $1 == kokkos4 ]] || packages=(libkokkos-dev '?name(^libkokkos5[0-9.]*$)')
  KOKKOS_PREFIX=$root/usr
  KOKKOS_OPTIONS=("-DCMAKE_EXE_LINKER_FLAGS=-Wl,--allow-shlib-undefined,--disable-new-dtags,-rpath,$lib:$lib/runtime,--dynamic-linker=$lib/ld-linux-x86-64.so.2")
  [[ ! -f $root/dev-stamp ]] || return 0
  say "fetching Kokkos ${1#kokkos} from Debian unstable"
  rm -rf "$root"
  debian_unpack sid "$root" libc6 libstdc++6 libgcc-s1 libgomp1 libtrilinos-kokkos-kernels-dev "${packages[@]}" ||
    give_up "cannot fetch Kokkos ${1#kokkos} from Debian unstable"
  grep -qs "set(PACKAGE_VERSION \"${1#kokkos}\." "$lib/cmake/Kokkos/KokkosConfigVersion.cmake" ||
    give_up "Debian unstable no longer has Kokkos ${1#kokkos} for x86-64 in ${packages[0]}"
  if [[ $1 == kokkos5 ]]; then
    # The loader finds libgomp here by the run path. CMake would warn that it hides the compiler's.
    mkdir "$lib/runtime"
    mv "$lib"/libgomp.so* "$lib/runtime"
    # Its CMake files name two libraries that it lacks.
    ar rc "$lib/libkokkosalgorithms.a"
    ar rc "$lib/libkokkossimd.a"
    apply_patches "$root" kokkos5-relocate kokkos5-strides
  fi
  # Only Kernels' headers are used, and its own CMake file would want all of Trilinos.
  printf '%s\n' 'if(NOT TARGET Kokkos::kokkoskernels)' 'add_library(Kokkos::kokkoskernels INTERFACE IMPORTED)' \
    "target_include_directories(Kokkos::kokkoskernels INTERFACE \"$root/usr/include/trilinos\")" 'endif()' \
    >"$lib/cmake/KokkosKernels/KokkosKernelsConfig.cmake"
  touch "$root/dev-stamp"
}

# build_kokkos PRESET CORE KERNELS, where an empty source tree stands for Debian's.
build_kokkos() {
  local preset=$1 source=$KOKKOS_PREFIX/source version major
  [[ -n $2 && -n $3 ]] || unpack_debian_kokkos "$source"
  local core=${2:-$source/kokkos} kernels=${3:-$source/kokkos-kernels}
  version=$(kokkos_version "$core")
  major=${version%%.*}
  local common=("-DCMAKE_CXX_STANDARD=$((major >= 5 ? 20 : 17))") options=(-DKokkos_ENABLE_SERIAL=ON)
  case $preset in
    release) options+=(-DKokkos_ENABLE_OPENMP=ON) ;;
    sanitize) options=(-DKokkos_ENABLE_OPENMP=ON -DKokkos_ENABLE_DEBUG_BOUNDS_CHECK=ON) ;;
    threads) options=("-DKokkos_ENABLE_$( ((major >= 4)) && echo THREADS || echo PTHREAD)=ON") ;;
    hip)
      common+=(-DCMAKE_CXX_COMPILER=hipcc)
      options+=(-DKokkos_ENABLE_HIP=ON "-DKokkos_ARCH_$GPU_ARCH=ON")
      ;;
    cuda)
      if ((major < 4)); then
        mkdir -p "$source"
        cp -rL "$core" "$source/patched"
        core=$source/patched
        patch_kokkos_for_cuda "$core" "$version"
        options+=(-DKokkos_ENABLE_CUDA_LAMBDA=ON)
      fi
      common+=("-DCMAKE_CXX_COMPILER=$(realpath "$core")/bin/nvcc_wrapper")
      options+=(-DKokkos_ENABLE_CUDA=ON "-DKokkos_ARCH_$GPU_ARCH=ON")
      ;;
  esac
  if is_gpu "$preset" && ! grep -qi "$GPU_ARCH" "$core/cmake/kokkos_arch.cmake"; then
    die "this Kokkos does not know the GPU architecture $GPU_ARCH; set KOKKOS_SOURCE_DIR to a later one"
  fi
  install_project kokkos "$core" "$KOKKOS_PREFIX" "${common[@]}" "${options[@]}"
  install_project kokkos-kernels "$kernels" "$KOKKOS_PREFIX" "${common[@]}" -DKokkosKernels_ADD_DEFAULT_ETI=OFF \
    -DKokkosKernels_ENABLE_TPL_{CUBLAS,CUSPARSE,CUSOLVER}=OFF
}

# Sets KOKKOS_PREFIX, which is empty for an installed Kokkos, and the KOKKOS_OPTIONS that trackgen then
# needs. Only the release preset can use an installed one: the others need options of their own.
provide_kokkos() {
  local preset=$1 core=${KOKKOS_SOURCE_DIR-} kernels=${KOKKOS_KERNELS_SOURCE_DIR-} tree
  # shellcheck disable=SC2034  # dev reads it
  KOKKOS_PREFIX='' KOKKOS_OPTIONS=()
  if [[ $preset == kokkos[45] ]]; then
    provide_unstable_kokkos "$preset"
    return
  fi
  if [[ $preset == release && -z $core && -f $DEPS/probe/kokkos-found ]]; then
    say "using the Kokkos in $(<"$DEPS/probe/kokkos-found")"
    return
  elif [[ $preset == release && -z $core && -f $DEPS/probe/kokkos-without-kernels ]]; then
    say "the Kokkos in $(<"$DEPS/probe/kokkos-without-kernels") comes without Kokkos Kernels, so both are built here"
  fi
  [[ -n $core || ! -d $SOURCES/kokkos ]] || core=$SOURCES/kokkos
  [[ -n $kernels || ! -d $SOURCES/kokkos-kernels ]] || kernels=$SOURCES/kokkos-kernels
  for tree in "$core" "$kernels"; do
    [[ -z $tree || -f $tree/CMakeLists.txt ]] || die "$tree is not a source tree: it has no CMakeLists.txt"
  done

  KOKKOS_PREFIX=$DEPS/kokkos-$preset
  local stamp=$KOKKOS_PREFIX/dev-stamp choice="$core|$kernels|${CXX-}${GPU_ARCH-}"
  [[ ! -f $stamp || $(<"$stamp") != "$choice" ]] || return 0
  rm -rf "$KOKKOS_PREFIX"
  build_kokkos "$preset" "$core" "$kernels"
  echo "$choice" >"$stamp"
}
