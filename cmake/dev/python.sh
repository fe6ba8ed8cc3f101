# shellcheck shell=bash
# The Pythons that build, test and use the package. Debian 12 lacks nanobind and Gymnasium, so they are conda-forge's.

PACKAGE_MODULES="gymnasium, matplotlib, mypy, nanobind, numpy, pip, pytest, scikit_build_core"
PACKAGE_NEEDS=(gymnasium=1.2.3 matplotlib-base mypy=1.20 nanobind=2.12 numpy pip pytest scikit-build-core)

# imports PYTHON MODULES
imports() {
  "$1" -c 'import importlib.util, sys
sys.exit(sys.version_info < (3, 10) or not all(map(importlib.util.find_spec, sys.argv[1].split(", "))))' "$2" 2>/dev/null
}

# Sets PYTHON to the one that the package is built for: the user's if it has all that is needed.
find_python() {
  PYTHON=$(command -v "${TRACKGEN_PYTHON:-python3}") && imports "$PYTHON" "$PACKAGE_MODULES" && return
  [[ -z ${TRACKGEN_PYTHON-} ]] || die "TRACKGEN_PYTHON must be Python 3.10 or later, with $PACKAGE_MODULES"
  PYTHON=$DEPS/python/bin/python
  imports "$PYTHON" "$PACKAGE_MODULES" || conda_install "$DEPS/python" python=3.12 "${PACKAGE_NEEDS[@]}"
}

ask_for_python() {
  give_up "please put a python3 with $1 on the PATH, or else micromamba, mamba or conda so that they can be fetched"
}

provide_python() { find_python || ask_for_python "$PACKAGE_MODULES"; }

# provide_frameworks MODULES PACKAGE...: sets PYTHON to one that also has these, and can load the package. It is kept
# apart, because conda-forge's PyTorch brings another OpenMP, which would hide faults from ./dev test.
provide_frameworks() {
  provide_python
  ! imports "$PYTHON" "$1" || return 0
  local version
  version=$("$PYTHON" -c 'import sys; print("%d.%d" % sys.version_info[:2])')
  PYTHON=$DEPS/python-$version-frameworks/bin/python
  imports "$PYTHON" "$1" || conda_install "${PYTHON%/bin/*}" "python=$version" "${PACKAGE_NEEDS[@]}" "${@:2}" ||
    ask_for_python "$1"
}

# in_package PRESET ARGS...: runs PYTHON with that build's package.
in_package() { PYTHONPATH=$ROOT/build/$1/python${PYTHONPATH:+:$PYTHONPATH} exec "$PYTHON" -B "${@:2}"; }

# What cmake/TrackgenPip.cmake reads.
print_dependencies() {
  printf '%s\n' "list(PREPEND CMAKE_PREFIX_PATH [=[$KOKKOS_PREFIX;$PREFIXES]=])" \
    "list(APPEND CMAKE_IGNORE_PREFIX_PATH [=[$CONDA_PROGRAMS]=])" "set(ENV{PATH} [=[$PATH]=])" \
    "string(APPEND CMAKE_EXE_LINKER_FLAGS [=[ ${LDFLAGS-}]=])" "string(APPEND CMAKE_MODULE_LINKER_FLAGS [=[ ${LDFLAGS-}]=])"
}
