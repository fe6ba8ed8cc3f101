# shellcheck shell=bash
# Chooses the Kokkos and Kokkos Kernels for a preset, and builds them if need be.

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

# find_kernels_for VERSION: sets KERNELS to the user's Kokkos Kernels, else to the pinned one for that Kokkos.
find_kernels_for() {
  KERNELS=${KOKKOS_KERNELS_SOURCE_DIR-}
  [[ -n $KERNELS || ! -d $SOURCES/kokkos-kernels ]] || KERNELS=$SOURCES/kokkos-kernels
  [[ -z $KERNELS ]] || return 0
  case $1 in
    3.*) return 1 ;;
    4.*) find_source kokkos-kernels ;;
    *) find_source kokkos5-kernels ;;
  esac && KERNELS=$TREE
}

# Sets CORE and KERNELS to source trees: the user's, else the pinned release's, else those of Kokkos 3.4 in Debian's Trilinos.
find_kokkos_sources() {
  CORE=${KOKKOS_SOURCE_DIR-} KERNELS=${KOKKOS_KERNELS_SOURCE_DIR-}
  [[ -n $CORE ]] || ! find_source kokkos || CORE=$TREE
  [[ -z $CORE || -f $CORE/CMakeLists.txt ]] || die "$CORE is not a source tree: it has no CMakeLists.txt"
  [[ -z $CORE ]] || find_kernels_for "$(kokkos_version "$CORE")" || true
  if [[ -z $KERNELS && -n $CORE && $(kokkos_version "$CORE") != 3.* ]]; then
    # Debian's Kokkos Kernels suits only Kokkos 3.
    [[ $CORE == "$DOWNLOADED"/* ]] ||
      give_up "cannot fetch Kokkos Kernels for the Kokkos in $CORE; set KOKKOS_KERNELS_SOURCE_DIR to that of the same release"
    CORE=''
  fi
  if [[ -z $CORE || -z $KERNELS ]]; then
    say "falling back on Kokkos 3.4, from Debian's Trilinos (166 MB)"
    [[ -d $DOWNLOADED/trilinos ]] ||
      from_debian trilinos "$DOWNLOADED/trilinos" --strip-components=2 --wildcards '*/packages/kokkos'{,-kernels}'/*' ||
      give_up "found no Kokkos, and cannot fetch one. Do one of these:
  - install Kokkos (3.4 or later) and Kokkos Kernels, and add their prefix to CMAKE_PREFIX_PATH
  - put ${RELEASE_OF[kokkos]%% *} and ${RELEASE_OF[kokkos-kernels]%% *} in $SOURCES
  - run ./dev fetch on a machine with a network, and copy build/sources here"
    CORE=${CORE:-$DOWNLOADED/trilinos/kokkos} KERNELS=${KERNELS:-$DOWNLOADED/trilinos/kokkos-kernels}
  fi
  [[ -f $KERNELS/CMakeLists.txt ]] || die "$KERNELS is not a source tree: it has no CMakeLists.txt"
}

# Debian unstable's binaries of Kokkos 4 or 5, run against its own loader and C library. For tests only.
provide_unstable_kokkos() {
  local root=$DEPS/unstable-$1 packages=('libtrilinos-kokkos-dev=16.*' '?name(^libtrilinos-kokkos-[0-9.]+$)')
  local lib loader=ld-linux-x86-64.so.2
  lib=$root/usr/lib/$(uname -m)-linux-gnu
  [[ $(uname -m) != aarch64 ]] || loader=ld-linux-aarch64.so.1
  [[ $1 == kokkos4 ]] || packages=('libkokkos-dev=5.*' '?name(^libkokkos5[0-9.]*$)')
  KOKKOS_PREFIX=$root/usr
  KOKKOS_OPTIONS=("-DCMAKE_EXE_LINKER_FLAGS=-Wl,--allow-shlib-undefined,--disable-new-dtags,-rpath,$lib:$lib/runtime,--dynamic-linker=$lib/$loader")
  [[ ! -f $root/dev-stamp ]] || return 0
  say "fetching Kokkos ${1#kokkos} from Debian unstable"
  rm -rf "$root"
  debian_unpack sid "$root" libc6 libstdc++6 libgcc-s1 libgomp1 'libtrilinos-kokkos-kernels-dev=16.*' \
    "${packages[@]}" ||
    give_up "cannot fetch Kokkos ${1#kokkos}, from its makers or from Debian unstable"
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
  rm -r "$lib/cmake/KokkosKernels"
  declare_headers "$root/usr" KokkosKernels Kokkos::kokkoskernels "$root/usr/include/trilinos"
  touch "$root/dev-stamp"
}

# install_kernels OPTIONS...: trackgen needs only headers of Kokkos Kernels, so it is configured and not compiled.
install_kernels() {
  local headers=$KOKKOS_PREFIX/include/kokkos-kernels binary=$KOKKOS_PREFIX/build-kokkos-kernels
  configure_project kokkos-kernels "$KERNELS" "$KOKKOS_PREFIX" "$@" -DKokkosKernels_ADD_DEFAULT_ETI=OFF \
    -DKokkosKernels_ENABLE_TPL_{CUBLAS,CUSPARSE,CUSOLVER}=OFF || return 1
  mkdir -p "$headers"
  find -L "$KERNELS" "$binary" \( -name '*_test' -o -name example -o -name .git \) -prune -o \
    \( -name 'Kokkos*.hpp' -o -name 'Kokkos*.h' \) -exec cp --backup=simple --target-directory "$headers" {} +
  declare_headers "$KOKKOS_PREFIX" KokkosKernels Kokkos::kokkoskernels "$headers"
}

# build_kokkos PRESET: from CORE and KERNELS.
build_kokkos() {
  local preset=$1 core=$CORE version major
  version=$(kokkos_version "$core")
  major=${version%%.*}
  if ((major < 4)) || [[ $preset == cuda ]]; then
    core=$KOKKOS_PREFIX/source
    mkdir -p "$KOKKOS_PREFIX"
    cp -rL "$CORE" "$core"
    chmod -R u+w "$core"
    [[ $version != 3.4.* ]] || apply_patches "$core" kokkos3-cstdint
  fi
  local common=("-DCMAKE_CXX_STANDARD=$((major >= 5 ? 20 : 17))") options=(-DKokkos_ENABLE_SERIAL=ON)
  case $preset in
    release) options+=(-DKokkos_ENABLE_OPENMP=ON) ;;
    kokkos5) options=(-DKokkos_ENABLE_OPENMP=ON) ;;
    arm64) options=(-DKokkos_ENABLE_OPENMP=ON -DKokkos_ENABLE_LIBDL=OFF) ;;
    sanitize) options=(-DKokkos_ENABLE_OPENMP=ON -DKokkos_ENABLE_DEBUG_BOUNDS_CHECK=ON) ;;
    threads) options=("-DKokkos_ENABLE_$( ((major >= 4)) && echo THREADS || echo PTHREAD)=ON") ;;
    hip)
      common+=(-DCMAKE_CXX_COMPILER=hipcc)
      options+=(-DKokkos_ENABLE_HIP=ON "-DKokkos_ARCH_$GPU_ARCH=ON")
      ;;
    cuda)
      patch_kokkos_for_cuda "$core" "$version"
      ((major >= 4)) || options+=(-DKokkos_ENABLE_CUDA_LAMBDA=ON)
      common+=("-DCMAKE_CXX_COMPILER=$core/bin/nvcc_wrapper")
      options+=(-DKokkos_ENABLE_CUDA=ON "-DKokkos_ARCH_$GPU_ARCH=ON")
      ;;
  esac
  if is_gpu "$preset" && ! grep -qi "$GPU_ARCH" "$core/cmake/kokkos_arch.cmake"; then
    die "this Kokkos does not know the GPU architecture $GPU_ARCH; set KOKKOS_SOURCE_DIR to a later one"
  fi
  say "using Kokkos $version from $CORE"
  install_project kokkos "$core" "$KOKKOS_PREFIX" "${common[@]}" "${options[@]}"
  install_kernels "${common[@]}" || die "Kokkos Kernels did not configure from $KERNELS: see above"
}

# suits PRESET VERSION DEVICES: whether an installed Kokkos serves. The other presets need options of their own.
suits() {
  case $1 in
    release) [[ $3 =~ ^((SERIAL|OPENMP|THREADS|PTHREAD)\ ?)+$ ]] ;;
    kokkos[45]) [[ $2 == "${1#kokkos}".* ]] ;;
    serial) [[ $3 == SERIAL ]] ;;
    threads) lists "$3" THREADS || lists "$3" PTHREAD ;;
    cuda | hip) lists "$3" "${1^^}" ;;
    *) false ;;
  esac
}

# use_installed_kokkos PRESET: what the probe found, with the pinned Kokkos Kernels of its generation if it has none.
use_installed_kokkos() {
  local found
  [[ -z ${KOKKOS_SOURCE_DIR-} && -f $DEPS/probe/kokkos.txt ]] || return 1
  mapfile -t found <"$DEPS/probe/kokkos.txt"
  local folder=${found[0]} version=${found[1]} devices=${found[2]} has_kernels=${found[3]} links_shared=${found[4]}
  [[ $(realpath -m "$folder") != "$(realpath -m "$KOKKOS_PREFIX")"/* ]] && suits "$1" "$version" "$devices" || return 1
  if ! $links_shared; then
    say "the Kokkos in $folder cannot go into a shared library, so one that is position-independent is built here"
    return 1
  fi
  rm -rf "$KOKKOS_PREFIX"
  if ! $has_kernels; then
    if ! { find_kernels_for "$version" && install_kernels "-DKokkos_DIR=$folder"; }; then
      say "found no Kokkos Kernels for the Kokkos $version in $folder, so both are built here"
      return 1
    fi
  fi
  say "using the Kokkos $version in $folder"
}

# Sets KOKKOS_PREFIX, and the KOKKOS_OPTIONS that trackgen then needs.
provide_kokkos() {
  local preset=$1
  # shellcheck disable=SC2034  # dev reads it
  KOKKOS_PREFIX=$DEPS/kokkos-$preset KOKKOS_OPTIONS=()
  ! use_installed_kokkos "$preset" || return 0
  if [[ $preset == kokkos[45] && -z ${KOKKOS_SOURCE_DIR-} ]]; then
    if ! { find_source "${preset%4}" && CORE=$TREE && find_source "${preset%4}-kernels" && KERNELS=$TREE; } ||
      [[ $(kokkos_version "$CORE") != "${preset#kokkos}".* ]]; then
      provide_unstable_kokkos "$preset"
      return
    fi
  else
    find_kokkos_sources
  fi
  local stamp=$KOKKOS_PREFIX/dev-stamp choice="$CORE|$KERNELS|$LIBRARY_PREFIX|${CXX-}${GPU_ARCH-}"
  [[ ! -f $stamp || $(<"$stamp") != "$choice" ]] || return 0
  rm -rf "$KOKKOS_PREFIX"
  build_kokkos "$preset"
  echo "$choice" >"$stamp"
}
