# shellcheck shell=bash
# Messages and small helpers.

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

# logged LOG COMMAND...: sends the command's output to that log.
logged() {
  mkdir -p "$DEPS"
  "${@:2}" >"$DEPS/$1.log" 2>&1
}

# quietly LOG COMMAND...: the same, but shows the log's end if the command fails.
quietly() {
  logged "$@" || {
    tail -n 30 "$DEPS/$1.log" >&2
    return 1
  }
}

# configure_project NAME SOURCE PREFIX OPTIONS...: into PREFIX/build-NAME.
configure_project() {
  rm -rf "$3/build-$1"
  # The last of these lets CMake 4 read older projects.
  quietly "$1" cmake -S "$2" -B "$3/build-$1" -G Ninja -DCMAKE_BUILD_TYPE=Release -DCMAKE_CXX_EXTENSIONS=OFF \
    "-DCMAKE_INSTALL_PREFIX=$3" -DCMAKE_INSTALL_LIBDIR=lib "-DCMAKE_PREFIX_PATH=$3" -DCMAKE_POSITION_INDEPENDENT_CODE=ON \
    -DCMAKE_POLICY_VERSION_MINIMUM=3.5 "${TOOLCHAIN_OPTIONS[@]}" "${@:4}"
}

# install_project NAME SOURCE PREFIX OPTIONS...
install_project() {
  say "building $1"
  { configure_project "$@" && quietly "$1" cmake --build "$3/build-$1" --parallel "$JOBS" --target install; } ||
    die "$1 did not build from $2: see above"
}
