# shellcheck shell=bash
# The pinned sources of what ./dev builds. Each comes from $SOURCES, else from its makers, else from Debian.

DOWNLOADED=$DEPS/sources

# By folder: the archive's name, its SHA-256, and its place on GitHub.
declare -A RELEASE_OF=(
  [kokkos]="kokkos-4.6.01.tar.gz b9d70e4653b87a06dbb48d63291bf248058c7c7db4bd91979676ad5609bb1a3a
    kokkos/kokkos/releases/download/4.6.01/kokkos-4.6.01.tar.gz"
  [kokkos-kernels]="kokkos-kernels-4.6.01.tar.gz 95b9357f37ab3b9c3913c00741acb2501831c28ea8664de67818ae79c69c5908
    kokkos/kokkos-kernels/releases/download/4.6.01/kokkos-kernels-4.6.01.tar.gz"
  [kokkos5]="kokkos-5.1.1.tar.gz 8bdbee0f0ac383436743ad8a9e3e928705b34b31a25a92dc5179c52a3aa98519
    kokkos/kokkos/releases/download/5.1.1/kokkos-5.1.1.tar.gz"
  [kokkos5-kernels]="kokkos-kernels-5.1.1.tar.gz 4415c2a6e14e2bba9aa978917d2ffbcbe32760d3aba3a33bf7a267d50e7e20c9
    kokkos/kokkos-kernels/releases/download/5.1.1/kokkos-kernels-5.1.1.tar.gz"
  [nanovdb]="openvdb-13.0.0.tar.gz 4d6a91df5f347017496fe8d22c3dbb7c4b5d7289499d4eb4d53dd2c75bb454e1
    AcademySoftwareFoundation/openvdb/archive/refs/tags/v13.0.0.tar.gz"
  [benchmark]="benchmark-1.7.1.tar.gz 6430e4092653380d9dc4ccb45a1e2dc9259d581f4866dc0759713126056bc1d7
    google/benchmark/archive/v1.7.1.tar.gz"
  [catch2]="Catch2-3.7.1.tar.gz c991b247a1a0d7bb9c39aa35faf0fe9e19764213f28ffba3109388e62ee0269c
    catchorg/Catch2/archive/refs/tags/v3.7.1.tar.gz"
  [cli11]="CLI11-2.1.2.tar.gz 26291377e892ba0e5b4972cdfd4a2ab3bf53af8dac1f4ea8fe0d1376b625c8cb
    CLIUtils/CLI11/archive/v2.1.2.tar.gz"
  [json]="json-3.11.2.tar.gz d69f9deb6a75e2580465c6c4c5111b89c4dc2fa94e3a85fcd2ffcd9a143d9273
    nlohmann/json/archive/v3.11.2.tar.gz"
  [pugixml]="pugixml-1.13.tar.gz 40c0b3914ec131485640fa57e55bf1136446026b41db91c1bef678186a12abbe
    zeux/pugixml/releases/download/v1.13/pugixml-1.13.tar.gz"
  [tomlplusplus]="tomlplusplus-3.4.0.tar.gz 8517f65938a4faae9ccf8ebb36631a38c1cadfb5efa85d9a72e15b9e97d25155
    marzer/tomlplusplus/archive/refs/tags/v3.4.0.tar.gz"
  [xsimd]="xsimd-14.3.0.tar.gz b3d50e7a73fbf4642ceef30131c93414901d69eee41c2a5302db650b03e2c792
    xtensor-stack/xsimd/archive/refs/tags/14.3.0.tar.gz"
  [yaml-cpp]="yaml-cpp-0.7.0.tar.gz 43e6a9fcb146ad871515f0d0873947e5d497a1c9c60c58cb102a97b47208b7c3
    jbeder/yaml-cpp/archive/yaml-cpp-0.7.0.tar.gz"
  [zlib]="zlib-1.3.1.tar.gz 9a93b2b7dfdac77ceba5a558a580e74667dd6fede4585b91eefb60f03b72df23
    madler/zlib/releases/download/v1.3.1/zlib-1.3.1.tar.gz"
)

# Where that cannot be reached: a source archive in Debian's pool with its SHA-256, ...
declare -A DEBIAN_ARCHIVE_OF=(
  [benchmark]="b/benchmark/benchmark_1.7.1.orig.tar.gz 6430e4092653380d9dc4ccb45a1e2dc9259d581f4866dc0759713126056bc1d7"
  [catch2]="c/catch2/catch2_3.7.1.orig.tar.gz c991b247a1a0d7bb9c39aa35faf0fe9e19764213f28ffba3109388e62ee0269c"
  [pugixml]="p/pugixml/pugixml_1.13.orig.tar.gz 5c5ad5d7caeb791420408042a7d88c2c6180781bf218feca259fd9d840a888e1"
  [trilinos]="t/trilinos/trilinos_13.2.0.orig.tar.gz 0ddb47784ba7b8a6b9a07a4822b33be508feb4ccd54301b2a5d10c9e54524b90"
  [yaml-cpp]="y/yaml-cpp/yaml-cpp_0.7.0+dfsg.orig.tar.xz dc63708605404e0b963e0ca3a9619d1c8270eda2839603e6fa0384e5e51e5312"
  [zlib]="z/zlib/zlib_1.2.13.dfsg.orig.tar.bz2 71feb7947e3c00ef125f83b79a4e529bde31171e5babe48b391f06758d1ab0a1"
)
# ... or the suite and version of a package of headers, which apt checks against Debian's signature.
declare -A DEBIAN_HEADERS_OF=(
  [cli11]="bookworm libcli11-dev=2.1.2*"
  [json]="bookworm nlohmann-json3-dev=3.11.2-*"
  [nanovdb]="sid libnanovdb-dev=13.0.*"
  [tomlplusplus]="bookworm libtomlplusplus-dev=3.3.0*"
  [xsimd]="sid libxsimd-dev=14.*"
)

# The mirror that this system takes Debian from, whatever its release.
debian_mirror() {
  # shellcheck disable=SC2016  # apt expands this
  have apt-get && apt-get indextargets --format '$(REPO_URI)' 'Origin: Debian' 'Label: Debian' | sed -n 1p | grep .
}

# debian_unpack SUITE FOLDER PACKAGE...: the files of binary packages, without installing them. The package lists are
# private, so this needs no root and leaves the system's sources as they are.
debian_unpack() (
  mirror=$(debian_mirror) || exit 1
  state=$(mktemp -d)
  trap 'rm -rf "$state"' EXIT
  mkdir -p "$state"/{lists/partial,cache,none} "$2"
  echo "deb $mirror $1 main" >"$state/list"
  apt=(apt-get -o "Dir::Etc::SourceList=$state/list" -o "Dir::Etc::SourceParts=$state/none"
    -o "Dir::State::Lists=$state/lists" -o "Dir::Cache=$state/cache")
  cd "$state" && quietly apt "${apt[@]}" update && quietly apt "${apt[@]}" download "${@:3}" || exit 1
  for package in ./*.deb; do dpkg-deb -x "$package" "$2" || exit 1; done
)

# unpack ARCHIVE SHA256 FOLDER [TAR OPTIONS]. An archive that differs ends the run: it is never a reason to look elsewhere.
unpack() {
  [[ $(sha256sum <"$1") == "$2 "* ]] || die "$1 is not the pinned file, whose SHA-256 is $2; delete it and try again"
  rm -rf "$3.part"
  mkdir -p "$3.part"
  { tar -xf "$1" -C "$3.part" --no-same-owner --strip-components=1 "${@:4}" && mv -T "$3.part" "$3"; } ||
    die "cannot unpack $1"
}

# from_release NAME FOLDER
from_release() {
  local archive sha256 place file
  read -r archive sha256 place <<<"${RELEASE_OF[$1]//$'\n'/}"
  file=$SOURCES/$archive
  if [[ ! -f $file ]]; then
    [[ -z ${IS_OFFLINE-} ]] || return 1
    file=$DOWNLOADED/$archive
    place=https://github.com/$place
    [[ -z ${TRACKGEN_MIRROR-} ]] || place=$TRACKGEN_MIRROR/$archive
    provide_commands curl=curl
    mkdir -p "$DOWNLOADED"
    say "fetching $archive"
    logged curl curl --fail --silent --show-error --location --connect-timeout 20 --speed-time 60 --speed-limit 100 \
      --output "$file" "$place" || {
      # Behind a firewall, each further try would wait as long.
      ! lists "6 7 28" $? || IS_OFFLINE=true
      say "cannot reach it: $(tail -n 1 "$DEPS/curl.log")"
      return 1
    }
  fi
  unpack "$file" "$sha256" "$2"
}

# from_debian NAME FOLDER [TAR OPTIONS]
from_debian() {
  local mirror words file
  mirror=$(debian_mirror) || return 1
  read -ra words <<<"${DEBIAN_ARCHIVE_OF[$1]-${DEBIAN_HEADERS_OF[$1]-}}"
  ((${#words[@]} > 0)) || return 1
  say "fetching $1 from Debian"
  mkdir -p "$DOWNLOADED" "${2%/*}"
  if [[ -v DEBIAN_HEADERS_OF[$1] ]]; then
    debian_unpack "${words[0]}" "$2.part" "${words[1]}" && mv -T "$2.part/usr" "$2" && rm -r "$2.part"
  else
    file=$DOWNLOADED/${words[0]##*/}
    quietly apt /usr/lib/apt/apt-helper download-file "${mirror}pool/main/${words[0]}" "$file" &&
      unpack "$file" "${words[1]}" "$2" "${@:3}" && rm "$file" || return 1
    # Debian drops this file for Windows, which zlib's build still names.
    [[ $1 != zlib ]] || install -D -m 644 /dev/null "$2/win32/zlib1.rc"
  fi
}

# find_source NAME [FOLDER]: sets TREE to that source, which it first fetches into the folder if need be.
find_source() {
  TREE=$SOURCES/$1
  [[ ! -d $TREE ]] || return 0
  TREE=${2:-$DOWNLOADED}/$1
  [[ -d $TREE ]] || from_release "$1" "$TREE" || from_debian "$1" "$TREE"
}

has_local_source() { [[ -d $SOURCES/$1 || -f $SOURCES/${RELEASE_OF[$1]%% *} ]]; }

need_source() {
  find_source "$@" || give_up "cannot fetch $1; download ${RELEASE_OF[$1]%% *} elsewhere, and put it in $SOURCES. It is at
    https://github.com/${RELEASE_OF[$1]##* }"
}

fetch_sources() {
  local name
  for name in "${!RELEASE_OF[@]}"; do [[ $name == kokkos* ]] || need_source "$name" "$SOURCES"; done
  find_kokkos_sources
  [[ -d $SOURCES/kokkos ]] || cp -r "$CORE" "$SOURCES/kokkos"
  [[ -d $SOURCES/kokkos-kernels ]] || cp -r "$KERNELS" "$SOURCES/kokkos-kernels"
  say "the sources are in $SOURCES"
}
