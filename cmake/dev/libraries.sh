# shellcheck shell=bash
# The libraries besides Kokkos: taken from the system, else built from $SOURCES, else installed.

# By Debian package: the name of its source, and then the CMake package and target of a library of headers, ...
declare -A HEADERS_OF=(
  [libxsimd-dev]="xsimd xsimd xsimd"
  [nlohmann-json3-dev]="json nlohmann_json nlohmann_json::nlohmann_json"
  [libtomlplusplus-dev]="tomlplusplus tomlplusplus tomlplusplus::tomlplusplus"
  [libcli11-dev]="cli11 CLI11 CLI11::CLI11"
)
# ... or the CMake options of one that is compiled. Catch2 builds faster in large units, unoptimised.
declare -A SOURCE_OF=(
  [libcatch2-dev]="catch2 -DBUILD_TESTING=OFF -DCATCH_INSTALL_DOCS=OFF -DCMAKE_CXX_FLAGS_RELEASE=-DNDEBUG
    -DCMAKE_UNITY_BUILD=ON -DCMAKE_UNITY_BUILD_BATCH_SIZE=60"
  [libbenchmark-dev]="benchmark -DBENCHMARK_ENABLE_TESTING=OFF -DBENCHMARK_ENABLE_WERROR=OFF"
  [libpugixml-dev]="pugixml"
  [libyaml-cpp-dev]="yaml-cpp -DYAML_CPP_BUILD_TESTS=OFF -DYAML_CPP_BUILD_TOOLS=OFF"
  [zlib1g-dev]="zlib -DZLIB_BUILD_EXAMPLES=OFF"
)

# declare_headers PREFIX PACKAGE TARGET FOLDER: a CMake package for a folder of headers.
declare_headers() {
  mkdir -p "$1/share/$2"
  printf '%s\n' "if(NOT TARGET $3)" "add_library($3 INTERFACE IMPORTED)" "target_include_directories($3 INTERFACE \"$4\")" \
    'endif()' >"$1/share/$2/$2Config.cmake"
}

# from_source CAN_HAVE PACKAGE...: builds those whose source the first command can have.
from_source() {
  local package words
  for package in "${@:2}"; do
    read -rd '' -a words <<<"${HEADERS_OF[$package]-${SOURCE_OF[$package]-}}" || true
    { ((${#words[@]} > 0)) && "$1" "${words[0]}" && find_source "${words[0]}"; } || continue
    if [[ -v HEADERS_OF[$package] ]]; then
      declare_headers "$LIBRARY_PREFIX" "${words[@]:1}" "$TREE/include"
    else
      install_project "${words[0]}" "$TREE" "$LIBRARY_PREFIX" -DCMAKE_CXX_STANDARD=17 "${words[@]:1}"
    fi
  done
}

# No package manager has the NanoVDB that the volumes need. Its source is OpenVDB's tree, or a prefix.
provide_nanovdb() {
  local headers
  need_source nanovdb
  for headers in "$TREE"/{include/nanovdb,nanovdb/nanovdb,nanovdb,.} ""; do [[ ! -f $headers/NanoVDB.h ]] || break; done
  [[ -n $headers ]] || die "$TREE has no NanoVDB.h"
  mkdir -p "$LIBRARY_PREFIX/include"
  cp -rT "$headers" "$LIBRARY_PREFIX/include/nanovdb"
}

# Sets PREFIXES, for CMake to search, and FIND_OPTIONS, which keep it out of the folder that it may have come from.
# conda-forge's libraries need its C++ library, which is newer than most systems' and also serves their compilers.
# Its Fortran compiler knows only an old C library.
update_prefixes() {
  PREFIXES=$LIBRARY_PREFIX
  FIND_OPTIONS=("-DCMAKE_IGNORE_PREFIX_PATH=$CONDA_PROGRAMS" "${TOOLCHAIN_OPTIONS[@]}")
  [[ -d $CONDA_LIBRARIES/lib && ${#TOOLCHAIN_OPTIONS[@]} == 0 ]] || return 0
  PREFIXES+=";$CONDA_LIBRARIES"
  local flags="\"-L$CONDA_LIBRARIES/lib\" \"-Wl,-rpath,$CONDA_LIBRARIES/lib,--allow-shlib-undefined\""
  [[ ${LDFLAGS-} == *"$flags"* ]] || export LDFLAGS="$flags ${LDFLAGS-}"
}

# find_missing PARTS: sets MISSING to the Debian package of each library that CMake cannot find for these parts.
find_missing() {
  update_prefixes
  rm -rf "$DEPS/probe"
  quietly probe cmake -S "$ROOT/cmake/dev/probe" -B "$DEPS/probe" -G Ninja "-DPARTS=${1// /;}" \
    "-DCMAKE_PREFIX_PATH=$PREFIXES" "-DSEES_SYSTEM=$SEES_SYSTEM" "-DDEPS=$DEPS" "${FIND_OPTIONS[@]}" ||
    die "CMake cannot configure a small C++ project: see above"
  read -ra MISSING <"$DEPS/probe/missing.txt" || true
}

# try_missing PARTS COMMAND...: runs the command on what is missing, and looks again.
try_missing() {
  ((${#MISSING[@]} > 0)) || return 0
  "${@:2}" "${MISSING[@]}"
  find_missing "$1"
}

# Sets POSSIBLE_PARTS to these parts, less those that a GPU node without a network may have to do without.
leave_out_parts() {
  local missing=${MISSING[*]}
  if lists "$missing" libhdf5-dev || lists "$missing" libpng-dev; then
    say "HDF5 or libpng is missing, so this build has no track files and no program"
    POSSIBLE_PARTS=$(tr ' ' '\n' <<<"$POSSIBLE_PARTS" | grep -vxE 'io|program|mpi' | xargs)
  fi
  if lists "$missing" libicu-dev; then
    say "ICU is missing, so this build has no track files, no program and no C interface"
    POSSIBLE_PARTS=$(tr ' ' '\n' <<<"$POSSIBLE_PARTS" | grep -vxE 'io|program|mpi|c' | xargs)
  fi
  if lists "$missing" zlib1g-dev; then
    say "zlib is missing, so this build has no volumes"
    POSSIBLE_PARTS=${POSSIBLE_PARTS/volumes/}
  fi
}

# provide_libraries PRESET PARTS. Sets POSSIBLE_PARTS and PREFIXES.
provide_libraries() {
  local compiler target parts=$2
  read -ra compiler <<<"${CXX:-c++}"
  target=$("${compiler[@]}" -dumpmachine)
  LIBRARY_PREFIX=$DEPS/libraries/$target-$("${compiler[@]}" -dumpversion)
  # conda-forge's compilers, and those for another processor, have a C library of their own.
  SEES_SYSTEM=true
  [[ $target != *conda* && ${#TOOLCHAIN_OPTIONS[@]} == 0 ]] || SEES_SYSTEM=false
  is_gpu "$1" || parts+=" simd"
  ! lists "release sanitize kokkos5" "$1" || parts+=" openmp"
  if [[ $1 == serial ]] || lists "$parts" python; then parts+=" shared"; fi
  POSSIBLE_PARTS=$2

  find_missing "$parts"
  ! lists "${MISSING[*]}" libnanovdb-dev || { provide_nanovdb && find_missing "$parts"; }
  [[ ! -d $SOURCES ]] || try_missing "$parts" from_source has_local_source
  if $SEES_SYSTEM && uses_apt; then
    try_missing "$parts" from_apt
    try_missing "$parts" from_source true
  fi
  ((${#TOOLCHAIN_OPTIONS[@]} > 0)) || try_missing "$parts" from_conda
  try_missing "$parts" from_source true
  if is_gpu "$1" && [[ -d $SOURCES && -z ${CI-} ]]; then
    leave_out_parts
    find_missing "$POSSIBLE_PARTS"
  fi
  # conda-forge has no SUMO. The tests say which exports they could then not check.
  [[ ${MISSING[*]} != sumo ]] || MISSING=()
  ((${#MISSING[@]} == 0)) || ask_for "${MISSING[@]}"
}
