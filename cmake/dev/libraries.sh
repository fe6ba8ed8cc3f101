# shellcheck shell=bash
# The libraries besides Kokkos: taken from the system, else built from $SOURCES, else installed.

LIBRARY_PREFIX=$DEPS/libraries/usr

# By Debian package: the folder in $SOURCES, and then the CMake package and target of a library of headers, ...
declare -A HEADERS_OF=(
  [libxsimd-dev]="xsimd xsimd xsimd"
  [nlohmann-json3-dev]="json nlohmann_json nlohmann_json::nlohmann_json"
  [libtomlplusplus-dev]="tomlplusplus tomlplusplus tomlplusplus::tomlplusplus"
  [libcli11-dev]="cli11 CLI11 CLI11::CLI11"
)
# ... or the Debian suite and the CMake options of one that is compiled.
declare -A SOURCE_OF=(
  [libcatch2-dev]="catch2 bookworm-backports -DBUILD_TESTING=OFF -DCATCH_INSTALL_DOCS=OFF"
  [libbenchmark-dev]="benchmark bookworm -DBENCHMARK_ENABLE_TESTING=OFF -DBENCHMARK_ENABLE_WERROR=OFF"
  [libpugixml-dev]="pugixml bookworm"
  [libyaml-cpp-dev]="yaml-cpp bookworm -DYAML_CPP_BUILD_TESTS=OFF -DYAML_CPP_BUILD_TOOLS=OFF"
)

# Debian 12's own NanoVDB has no OnIndex grid.
unpack_nanovdb() {
  say "fetching NanoVDB from Debian unstable"
  debian_unpack sid "$1" libnanovdb-dev ||
    give_up "cannot fetch NanoVDB; copy the folder nanovdb/nanovdb of OpenVDB 13 to $SOURCES/nanovdb/include/nanovdb"
}

fetch_sources() {
  local package name suite download=$DEPS/download/library
  for package in "${!HEADERS_OF[@]}" "${!SOURCE_OF[@]}"; do
    read -r name suite _ <<<"${HEADERS_OF[$package]-${SOURCE_OF[$package]-}}"
    [[ ! -d $SOURCES/$name ]] || continue
    say "fetching $name"
    rm -rf "$download"
    mkdir -p "$download/usr" "$SOURCES"
    if [[ -v HEADERS_OF[$package] ]]; then
      debian_unpack bookworm "$download" "$package"
    else
      debian_get deb-src "$suite" "$download" source --download-only --only-source "$name" &&
        tar -xf "$download"/*.orig.tar.?z -C "$download/usr" --strip-components=1
    fi || give_up "cannot fetch $name from Debian 12; docs/building.md says how to fill $SOURCES by hand"
    mv -T "$download/usr" "$SOURCES/$name"
  done
  if [[ ! -d $SOURCES/nanovdb ]]; then
    rm -rf "$download"
    unpack_nanovdb "$download"
    mv -T "$download/usr" "$SOURCES/nanovdb"
  fi
  [[ -d $SOURCES/kokkos ]] || unpack_debian_kokkos "$SOURCES"
  say "the sources are in $SOURCES"
}

# use_headers FOLDER PACKAGE TARGET
use_headers() {
  mkdir -p "$LIBRARY_PREFIX/share/$2"
  printf '%s\n' "if(NOT TARGET $3)" "add_library($3 INTERFACE IMPORTED)" \
    "target_include_directories($3 INTERFACE \"$SOURCES/$1/include\")" 'endif()' >"$LIBRARY_PREFIX/share/$2/$2Config.cmake"
}

# Prints the Debian package of each library that CMake cannot find for these parts.
missing_libraries() {
  rm -rf "$DEPS/probe"
  quietly probe cmake -S "$ROOT/cmake/dev/probe" -B "$DEPS/probe" -G Ninja "-DPARTS=${1// /;}" \
    "-DCMAKE_PREFIX_PATH=$LIBRARY_PREFIX" || die "CMake cannot configure a small C++ project: see above"
  cat "$DEPS/probe/missing.txt"
}

# provide_libraries PRESET PARTS. Sets POSSIBLE_PARTS, which leaves out only what a GPU node may lack.
provide_libraries() {
  local missing package packages=() source
  POSSIBLE_PARTS=$2
  case ${CXX:-g++} in
    clang++) provide_commands clang++=clang ;;
    *) provide_commands "${CXX:-g++}=g++" ;;
  esac
  provide_commands "${CC:-gcc}=gcc" cmake=cmake ninja=ninja-build
  if is_gpu "$1"; then
    local may_leave_out=false
    [[ ! -d $SOURCES || -n ${CI-} ]] || may_leave_out=true
    missing=$(missing_libraries "$2" | xargs)
    if $may_leave_out && { lists "$missing" libhdf5-dev || lists "$missing" libpng-dev; }; then
      say "HDF5 or libpng is missing, so this build has no track files and no program"
      POSSIBLE_PARTS=$(tr ' ' '\n' <<<"$2" | grep -vxE 'io|program|mpi' | xargs)
    fi
    if $may_leave_out && lists "$missing" libicu-dev; then
      say "ICU is missing, so this build has no track files, no program and no C interface"
      POSSIBLE_PARTS=$(tr ' ' '\n' <<<"$2" | grep -vxE 'io|program|mpi|c' | xargs)
    fi
    if $may_leave_out && lists "$missing" zlib1g-dev; then
      say "zlib is missing, so this build has no volumes"
      POSSIBLE_PARTS=${POSSIBLE_PARTS/volumes/}
    fi
    missing=$(missing_libraries "$POSSIBLE_PARTS")
  else
    missing=$(missing_libraries "simd $2")
  fi

  for package in $missing; do
    read -ra source <<<"${HEADERS_OF[$package]-${SOURCE_OF[$package]-none}}"
    if [[ -v HEADERS_OF[$package] && -d $SOURCES/${source[0]}/include ]]; then
      use_headers "${source[@]}"
    elif [[ -d $SOURCES/${source[0]} ]]; then
      install_project "${source[0]}" "$SOURCES/${source[0]}" "$LIBRARY_PREFIX" -DCMAKE_CXX_STANDARD=17 "${source[@]:2}"
    elif [[ $package == libnanovdb-dev && -d $SOURCES/nanovdb/include ]]; then
      mkdir -p "$LIBRARY_PREFIX/include"
      cp -r "$SOURCES/nanovdb/include/nanovdb" "$LIBRARY_PREFIX/include"
    elif [[ $package == libnanovdb-dev ]]; then
      unpack_nanovdb "$DEPS/libraries"
    elif [[ $package == libcatch2-dev ]]; then
      say "fetching Catch2 3" # Debian 12 has it only in its backports
      debian_unpack bookworm-backports "$DEPS/libraries" libcatch2-dev/bookworm-backports || packages+=("$package")
    else
      packages+=("$package")
    fi
  done
  apt_install "${packages[@]}"
}
