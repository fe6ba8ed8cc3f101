# shellcheck shell=bash
# Finds what a build lacks and installs it from the distribution, or says what to install.

say() { echo "dev: $*" >&2; }

die() {
  say "$@"
  exit 1
}

have() { command -v "$1" >/dev/null; }

# quietly LOG COMMAND...: shows the command's output only if it fails.
quietly() {
  local log=$DEPS/$1.log
  mkdir -p "$DEPS"
  "${@:2}" >"$log" 2>&1 || {
    tail -n 30 "$log" >&2
    return 1
  }
}

apt_install() {
  (($# > 0)) || return 0
  local advice="please install these packages (Debian's names), then try again:
    sudo apt-get install $*"
  local as_root=(env DEBIAN_FRONTEND=noninteractive)
  have apt-get || die "$advice"
  if ((EUID != 0)); then
    { have sudo && { [[ -t 0 ]] || sudo -n true 2>/dev/null; }; } || die "$advice"
    as_root=(sudo "${as_root[@]}")
  fi
  say "installing $*"
  # One unreachable third-party source fails the update, yet need not fail the installation.
  quietly apt "${as_root[@]}" apt-get update || true
  quietly apt "${as_root[@]}" apt-get install -y --no-install-recommends "$@" || die "$advice"
}

# provide_commands COMMAND=PACKAGE...
provide_commands() {
  local pair missing=()
  for pair in "$@"; do have "${pair%=*}" || missing+=("${pair#*=}"); done
  apt_install "${missing[@]}"
}

# debian_get TYPE SUITE FOLDER ARGS...: runs `apt-get ARGS` in FOLDER against one Debian suite. The
# package lists are private, so this needs no root and leaves the system's sources as they are.
debian_get() (
  have apt-get || exit 1
  # shellcheck disable=SC2016  # apt expands these
  mirror=$(apt-get indextargets --no-release-info --format '$(REPO_URI) $(RELEASE)' 'Created-By: Packages' |
    awk '$2 == "bookworm" && !seen++ { print $1 }')
  [[ -n $mirror ]] || exit 1
  state=$(mktemp -d)
  trap 'rm -rf "$state"' EXIT
  mkdir -p "$state"/{lists/partial,cache,none} "$3"
  echo "$1 $mirror $2 main" >"$state/list"
  apt=(apt-get -o "Dir::Etc::SourceList=$state/list" -o "Dir::Etc::SourceParts=$state/none"
    -o "Dir::State::Lists=$state/lists" -o "Dir::Cache=$state/cache")
  cd "$3" && quietly apt "${apt[@]}" update && quietly apt "${apt[@]}" "${@:4}"
)

# Prints the Debian package of each library that CMake cannot find for this scope.
missing_libraries() {
  rm -rf "$DEPS/probe"
  quietly probe cmake -S "$ROOT/cmake/dev/probe" -B "$DEPS/probe" -G Ninja "-DSCOPE=$1" \
    "-DCMAKE_PREFIX_PATH=$DEPS/catch2/usr" || die "CMake cannot configure a small C++ project: see above"
  cat "$DEPS/probe/missing.txt"
}

# Debian 12 has Catch2 3 only in its backports.
provide_catch2() {
  say "fetching Catch2 3"
  debian_get deb bookworm-backports "$DEPS/catch2" download libcatch2-dev/bookworm-backports ||
    { apt_install libcatch2-dev && return; }
  dpkg-deb -x "$DEPS"/catch2/libcatch2-dev_*.deb "$DEPS/catch2"
}

provide_packages() {
  provide_commands "${CXX:-g++}=g++" "${CC:-gcc}=gcc" cmake=cmake ninja=ninja-build
  local missing package packages=()
  missing=$(missing_libraries "$1")
  for package in $missing; do
    if [[ $package == libcatch2-dev ]]; then provide_catch2; else packages+=("$package"); fi
  done
  apt_install "${packages[@]}"
}

# provide_conda NAME PACKAGE...: puts conda-forge programs that Debian 12 lacks on the PATH.
provide_conda() {
  local prefix=$DEPS/$1
  if [[ ! -x $prefix/bin/$1 ]]; then
    have micromamba || die "please put $1 on the PATH, or install micromamba so that it can be fetched"
    say "fetching $1"
    quietly "$1" micromamba create -y -p "$prefix" -c conda-forge "${@:2}" || die "please put $1 on the PATH"
  fi
  PATH=$prefix/bin:$PATH
}

provide_nvcc() {
  [[ ! -x /usr/local/cuda/bin/nvcc ]] || PATH=$PATH:/usr/local/cuda/bin
  have nvcc || provide_conda nvcc cuda-version=12.1 cuda-nvcc=12.1 cuda-cudart-dev cuda-driver-dev cuda-cccl
}
