# shellcheck shell=bash
# Installs or unpacks packages from Debian and conda-forge, or says what to install.

say() { echo "dev: $*" >&2; }

die() {
  say "$@"
  exit 1
}

# For what cannot be had, as opposed to what is broken.
give_up() {
  say "$@"
  exit 77
}

have() { command -v "$1" >/dev/null; }

# lists WORDS WORD
lists() { [[ " $1 " == *" $2 "* ]]; }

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
  have apt-get || give_up "$advice"
  if ((EUID != 0)); then
    { have sudo && { [[ -t 0 ]] || sudo -n true 2>/dev/null; }; } || give_up "$advice"
    as_root=(sudo "${as_root[@]}")
  fi
  say "installing $*"
  # One unreachable third-party source fails the update, yet need not fail the installation.
  quietly apt "${as_root[@]}" apt-get update || true
  quietly apt "${as_root[@]}" apt-get install -y --no-install-recommends "$@" || give_up "$advice"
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

# debian_unpack SUITE FOLDER PACKAGE...: the files of binary packages, without installing them.
debian_unpack() {
  local package
  rm -rf "$2/debs"
  debian_get deb "$1" "$2/debs" download "${@:3}" || return 1
  for package in "$2"/debs/*.deb; do dpkg-deb -x "$package" "$2" || return 1; done
  rm -r "$2/debs"
}

# provide_conda NAME PACKAGE...: puts conda-forge programs that Debian 12 lacks on the PATH.
provide_conda() {
  local prefix=$DEPS/$1
  if [[ ! -x $prefix/bin/$1 ]]; then
    have micromamba || give_up "please put $1 on the PATH, or install micromamba so that it can be fetched"
    say "fetching $1"
    quietly "$1" micromamba create -y -p "$prefix" -c conda-forge "${@:2}" || give_up "please put $1 on the PATH"
  fi
  PATH=$prefix/bin:$PATH
}

# install_project NAME SOURCE PREFIX OPTIONS...
install_project() {
  local binary=$3/build-$1
  say "building $1"
  rm -rf "$binary"
  {
    quietly "$1" cmake -S "$2" -B "$binary" -G Ninja -DCMAKE_BUILD_TYPE=Release -DCMAKE_CXX_EXTENSIONS=OFF \
      "-DCMAKE_INSTALL_PREFIX=$3" "-DCMAKE_PREFIX_PATH=$3" -DCMAKE_POSITION_INDEPENDENT_CODE=ON "${@:4}" &&
      quietly "$1" cmake --build "$binary" --parallel "$JOBS" --target install
  } || die "$1 did not build from $2: see above"
}
