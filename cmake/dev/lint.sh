# shellcheck shell=bash
# Format and lint checks. The clang tools are pinned, because their versions disagree.

# sources PATTERN: the project's files with such a name, NUL-separated.
sources() { find "$ROOT"/{include,src,python/src,tests,perf,examples} -name "$1" -print0; }

format_sources() {
  provide_commands clang-format-14=clang-format-14
  { sources '*.[ch]pp' && sources '*.[ch]'; } | xargs -0 clang-format-14 "$@"
}

# Most of clang-tidy's time goes on the headers of Kokkos and the standard library, so it reads sources in bundles.

# unite NAME FILE...: prints the path of a new source file that holds them all. By that path's name, the analyzer
# knows to look into them.
unite() {
  local path=$ROOT/build/lint/$1/UnifiedSource.cpp
  mkdir -p "${path%/*}"
  printf '#include "%s"  // NOLINT\n' "${@:2}" >"$path"
  echo "$path"
}

# bundle NAME FILE...: the same with each file in a namespace of its own, for tests and examples.
bundle() {
  local path=$ROOT/build/lint/$1.cpp file number=0
  {
    for file in "${@:2}"; do
      grep '^#include <' "$file" || true
      sed -n 's|^#include "\(.*\)"|\1|p' "$file" | while read -r header; do
        if [[ -f ${file%/*}/$header ]]; then header=${file%/*}/$header; fi
        echo "#include \"$header\""
      done
    done
    for file in "${@:2}"; do printf 'namespace file_%d {\n#include "%s"\n}\n' $((++number)) "$file"; done
  } | sed 's|$|  // NOLINT|' >"$path"
  echo "$path"
}

# The flags of one test, with the include folders and definitions of all targets.
bundle_flags() {
  local commands=build/release/compile_commands.json
  {
    sed -nE 's|^ *"command": "[^ ]+ (.*) -o .*/test_nvdb\.cpp",?$|\1|p' $commands
    grep -oE -- ' (-isystem |-I|-D)[^ ]+' $commands | sort -u
    # These come only of the bundling. The compilers look for them in each source.
    echo -Wno-shadow -Wno-macro-redefined -Wno-return-type
  } | sed -E 's|\\+"|"|g' | tr -s ' ' '\n'
}

tidy() {
  local programs optional core
  rm -rf build/lint && mkdir -p build/lint/src
  bundle_flags >build/lint/compile_flags.txt
  # The analyzer is slow, and sees the library through src.
  printf '%s\n' 'InheritParentConfig: true' 'Checks: -clang-analyzer-*' \
    "HeaderFilterRegex: '^$ROOT/(include/trackgen|src|python/src|tests|examples|perf)/'" >build/lint/.clang-tidy
  sed 's|^Checks: -\(.*\)|Checks: \1, -clang-analyzer-cplusplus.NewDeleteLeaks|' build/lint/.clang-tidy >build/lint/src/.clang-tidy

  # These have a global operator or symbol, or instantiate the library's templates, so they cannot go in a namespace.
  local global=("$ROOT"/tests/{course/test_allocations,ops/on_teams,pipeline/lax_plugin,query/fused_math,support/fiber_warp,support/tool_events}.cpp
    "$ROOT/tests/fuzz/fuzz_import.cpp")
  # tests/released is frozen, and was checked when it was the examples.
  mapfile -t programs < <(find "$ROOT"/{tests,examples} -name '*.cpp' -not -path '*/released/*' | sort |
    grep -vxF "$(printf '%s\n' "${global[@]}")")
  mapfile -t optional < <(find "$ROOT"/src/{io,mpi,cli,c} -name '*.cpp' -not -name mpi_main.cpp | sort -r)
  mapfile -t core < <(find "$ROOT/src" -name '*.cpp' | sort | grep -vxF "$(printf '%s\n' "${optional[@]}")")
  {
    unite src/optional "${optional[@]}"
    bundle first "${programs[@]:0:${#programs[@]}*3/5}"
    bundle second "${programs[@]:${#programs[@]}*3/5}"
    unite src/core "${core[@]}"
    unite python "$ROOT"/python/src/*.cpp
    unite perf "$ROOT"/perf/*.cpp "${global[@]}"
  } | xargs -d '\n' -n 1 -P "$JOBS" clang-tidy-14 --quiet -p build/lint
  clang-tidy-14 --quiet -p build/release examples/c/tracks.c
}

# Each public header compiles alone. Those that reach Kokkos get it precompiled, which is most of their time.
compile_headers() {
  local flags header with_kokkos
  mapfile -t flags < <(grep -v -e '^$' -e '/src$' build/lint/compile_flags.txt)
  echo '#include <Kokkos_Core.hpp>' >build/lint/kokkos.hpp
  clang++-14 "${flags[@]}" -fpch-instantiate-templates -x c++-header build/lint/kokkos.hpp -o build/lint/kokkos.pch
  find include -name '*.hpp' -not -path '*/detail/*' | sort | while read -r header; do
    with_kokkos=''
    ! grep -q Kokkos_Core.hpp <(clang++-14 -Iinclude -MM -MG -x c++ "$header") || with_kokkos='-include-pch build/lint/kokkos.pch'
    echo "$with_kokkos -include $header /dev/null"
  done | xargs -L 1 -P "$JOBS" clang++-14 "${flags[@]}" -fsyntax-only -x c++
}

lint() {
  provide_commands clang-tidy-14=clang-tidy-14 clang++-14=clang-14 shellcheck=shellcheck
  provide_python
  provide libomp-14-dev logged apt dpkg -s libomp-14-dev
  have ruff || provide_conda ruff ruff=0.16.9
  have actionlint || provide_conda actionlint actionlint=1.7.12
  cd "$ROOT" || exit

  say clang-format
  format_sources --dry-run --Werror
  say shellcheck
  shellcheck -x dev .ci/run cmake/dev/*.sh tests/fuzz/run
  say actionlint
  actionlint .github/workflows/*.yml
  say ruff
  ruff check --no-cache python tests examples perf spack
  say mypy
  local mypy=("$PYTHON" -m mypy --ignore-missing-imports --disallow-untyped-defs --cache-dir build/mypy)
  "${mypy[@]}" python/trackgen tests/tools examples/c examples/python perf
  # Spack gives a recipe its names by a star import, and its license hides Python's own.
  "${mypy[@]}" --disable-error-code name-defined --disable-error-code call-arg \
    spack/spack_repo/trackgen/packages/trackgen/package.py
  say clang-tidy
  tidy
  say "each public header alone"
  compile_headers
}
