# shellcheck shell=bash
# A compiler for 64-bit Arm, and an emulator for what it builds. An Arm machine needs neither.

find_cross_compiler() { CROSS=$(command -v aarch64-linux-gnu-g++ || command -v aarch64-conda-linux-gnu-g++); }

find_emulator() { EMULATOR=$(command -v qemu-aarch64 || command -v qemu-execve-aarch64); }

# Sets CXX, CC and TOOLCHAIN_OPTIONS.
provide_arm64() {
  [[ $(uname -m) != aarch64 ]] || return 0
  provide g++-aarch64-linux-gnu find_cross_compiler
  provide qemu-user find_emulator
  # conda-forge's linker and archiver lie beside the real file.
  [[ $CROSS != "$FETCHED_COMMANDS"/* ]] || CROSS=$(readlink "$CROSS")
  export CXX=$CROSS CC=${CROSS%g++}gcc
  local loader libraries
  loader=$(realpath -s "$("$CXX" -print-file-name=ld-linux-aarch64.so.1)")
  libraries=$(realpath "$("$CXX" -print-file-name=libstdc++.so)")
  # shellcheck disable=SC2034  # dev reads it
  TOOLCHAIN_OPTIONS=(-DCMAKE_SYSTEM_NAME=Linux -DCMAKE_SYSTEM_PROCESSOR=aarch64
    "-DCMAKE_CROSSCOMPILING_EMULATOR=$EMULATOR;-L;${loader%/*/*};-E;LD_LIBRARY_PATH=${libraries%/*}:${loader%/*}")
}
