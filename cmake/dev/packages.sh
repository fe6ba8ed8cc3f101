# shellcheck shell=bash
# Installs what the system lacks: with apt for root, and otherwise from conda-forge into $DEPS. A package goes by
# Debian's name for it.

# Compilers and libraries share one conda environment, which CMake searches. Programs bring libraries of their own, so
# they have another.
CONDA_LIBRARIES=$DEPS/conda/libraries
CONDA_PROGRAMS=$DEPS/conda/programs
# Links to the commands that were fetched. Only this folder is on the PATH, so that nothing else hides the system's.
# CMake searches its parent for packages.
FETCHED_COMMANDS=$DEPS/commands/bin

# By package: the commands to link, separated by commas, and then conda-forge's packages.
# shellcheck disable=SC2034  # conda_provide reads it
declare -A CONDA_LIBRARY_OF=(
  [g++]="c++,g++,cc,gcc,ar,ranlib,ld gxx=14.4.0 binutils"
  [clang]="clang++ clangxx=19.1.7 llvm-openmp=19.1.7"
  [gfortran]="gfortran gfortran=14.4.0"
  [libbenchmark-dev]="- benchmark=1.9.5"
  [libcatch2-dev]="- catch2=3.7.1"
  [libcli11-dev]="- cli11=2.7.2"
  [libhdf5-dev]="- hdf5=1.14.6=nompi_*"
  [libicu-dev]="- icu=78.3"
  [libomp-dev]="- llvm-openmp=19.1.7"
  [libopenmpi-dev]="- openmpi=5.0.10"
  [libpng-dev]="- libpng=1.6.58 zlib=1.3.2"
  [libpugixml-dev]="- pugixml=1.15"
  [libtomlplusplus-dev]="- tomlplusplus=3.3.0"
  [libxsimd-dev]="- xsimd=14.2.0"
  [libyaml-cpp-dev]="- yaml-cpp=0.8.0"
  [nlohmann-json3-dev]="- nlohmann_json=3.12.0"
  [zlib1g-dev]="- zlib=1.3.2"
)
# shellcheck disable=SC2034
declare -A CONDA_PROGRAM_OF=(
  [assimp-utils]="assimp assimp=6.0.5"
  [cmake]="cmake,ctest cmake=4.4.4"
  [curl]="curl curl=8.20.0"
  [g++-aarch64-linux-gnu]="aarch64-conda-linux-gnu-g++,aarch64-conda-linux-gnu-gcc gxx_impl_linux-aarch64=14.3.0"
  [gdal-bin]="ogrinfo libgdal-core=3.13.3 sqlite=3.53.4"
  [libxml2-utils]="xmllint libxml2=2.15.4"
  [ninja-build]="ninja ninja=1.13.2"
  [patch]="patch patch=2.8"
  [pngcheck]="pngcheck pngcheck=4.0.1"
  [python3]="python3 python=3.13"
  [python3-h5py]="python3 python=3.13 h5py=3.16.0 scipy=1.17.1 shapely=2.1.2 pytest=9.0.3 pillow=12.2.0 pyyaml=6.0.3"
  [python3-vtk9]="python3 python=3.13 vtk-base=9.6.0"
  [qemu-user]="qemu-execve-aarch64 qemu-execve-aarch64=10.2.2"
)

conda_tool() { command -v micromamba || command -v mamba || command -v conda; }

# conda_install PREFIX PACKAGE...
conda_install() {
  local tool verb=create home=${HOME-}
  tool=$(conda_tool) || return 1
  [[ ! -f $1/conda-meta/history ]] || verb=install
  [[ $verb == install ]] || rm -rf "$1"
  say "fetching ${*:2} from conda-forge"
  [[ -w $home ]] || home=$DEPS/conda/root # it lists its environments there
  mkdir -p "$DEPS/conda/root"
  # A cluster's home folder is small, so the download cache stays here too.
  HOME=$home CONDA_PKGS_DIRS=${CONDA_PKGS_DIRS:-$DEPS/conda/cache} MAMBA_ROOT_PREFIX=$DEPS/conda/root \
    XDG_CACHE_HOME=$DEPS/conda/root quietly conda "$tool" "$verb" --yes --prefix "$1" --override-channels \
    --channel conda-forge "${@:2}" </dev/null
}

# link_commands PREFIX COMMAND...
link_commands() {
  local name
  mkdir -p "$FETCHED_COMMANDS"
  for name in "${@:2}"; do [[ $name == - ]] || ln -sf "$1/bin/$name" "$FETCHED_COMMANDS"; done
  hash -r
}

# conda_provide TABLE PREFIX PACKAGE...: those that the table knows.
conda_provide() {
  local -n table=$1
  local package words names commands=() wanted=()
  for package in "${@:3}"; do
    [[ -v table[$package] ]] || continue
    read -ra words <<<"${table[$package]}"
    IFS=, read -ra names <<<"${words[0]}"
    commands+=("${names[@]}")
    wanted+=("${words[@]:1}")
  done
  ((${#wanted[@]} == 0)) || { conda_install "$2" "${wanted[@]}" && link_commands "$2" "${commands[@]}"; }
}

# Both of these do what they can. The caller then looks again at what is there.

from_conda() {
  conda_tool >/dev/null || return 0
  conda_provide CONDA_LIBRARY_OF "$CONDA_LIBRARIES" "$@" || true
  conda_provide CONDA_PROGRAM_OF "$CONDA_PROGRAMS" "$@" || true
}

from_apt() {
  (($# > 0)) && uses_apt || return 0
  local as_root=(env DEBIAN_FRONTEND=noninteractive) package known=()
  ((EUID == 0)) || as_root=(sudo "${as_root[@]}")
  # One unreachable third-party source fails the update, yet need not fail the installation.
  logged apt "${as_root[@]}" apt-get update || true
  for package in "$@"; do
    # Debian 12 and Ubuntu 22.04 have only Catch2 2.
    if [[ $package != libcatch2-dev ]] && logged apt apt-get install --simulate "$package"; then known+=("$package"); fi
  done
  ((${#known[@]} > 0)) || return 0
  say "installing ${known[*]}"
  quietly apt "${as_root[@]}" apt-get install -y --no-install-recommends "${known[@]}" || true
  hash -r
}

# An ordinary user's system is changed only if there is no conda.
uses_apt() {
  have apt-get || return 1
  ((EUID == 0)) || { ! conda_tool >/dev/null && have sudo && { [[ -t 0 ]] || sudo -n true 2>/dev/null; }; }
}

ask_for() {
  local offer="put micromamba, mamba or conda on the PATH, so that they can be fetched without root"
  ! conda_tool >/dev/null || offer="see in $DEPS/conda.log, if it exists, why conda-forge did not give them"
  give_up "please install these packages (Debian's names): $*
    Or $offer."
}

# provide PACKAGE CHECK...: makes the check pass.
provide() {
  "${@:2}" || from_apt "$1"
  "${@:2}" || from_conda "$1"
  "${@:2}" || ask_for "$1"
}

# provide_commands COMMAND=PACKAGE...
provide_commands() {
  local pair
  for pair in "$@"; do provide "${pair#*=}" have "${pair%=*}"; done
}

# provide_conda COMMAND PACKAGE...: for a program that Debian 12 lacks, in an environment of its own on the PATH.
provide_conda() {
  local prefix=$DEPS/$1
  [[ -x $prefix/bin/$1 ]] || conda_install "$prefix" "${@:2}" ||
    give_up "please put $1 on the PATH, or else micromamba, mamba or conda so that it can be fetched"
  PATH=$prefix/bin:$PATH
}

is_recent_cmake() { [[ $(cmake --version 2>/dev/null) =~ version\ (3\.(2[1-9]|[3-9][0-9])|[4-9]) ]]; }

is_recent_compiler() {
  [[ $("$@" -dumpversion 2>/dev/null) =~ ^[0-9]+ ]] && ((BASH_REMATCH[0] >= 11))
}

is_recent_python() { python3 -c 'import sys; sys.exit(sys.version_info < (3, 9))' 2>/dev/null; }

provide_build_tools() {
  case ${CXX-} in
    "") provide g++ is_recent_compiler c++ ;;
    clang++) provide_commands clang++=clang ;;
    g++) provide g++ is_recent_compiler g++ ;;
    *) have "${CXX%% *}" || die "CXX is '$CXX', which is no command" ;;
  esac
  [[ -n ${CC-} ]] || provide_commands cc=g++
  provide_commands ninja=ninja-build
  provide cmake is_recent_cmake
}
