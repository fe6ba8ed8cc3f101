# shellcheck shell=bash
# Format and lint checks. The clang tools are pinned, because their versions disagree.

# sources PATTERN: the project's files with such a name, NUL-separated.
sources() { find "$ROOT"/{include,src,tests,perf,examples} -name "$1" -print0; }

format_sources() {
  provide_commands clang-format-14=clang-format-14
  { sources '*.[ch]pp' && sources '*.[ch]'; } | xargs -0 clang-format-14 "$@"
}

lint() {
  provide_commands clang-tidy-14=clang-tidy-14 shellcheck=shellcheck mypy=mypy
  dpkg -s libomp-14-dev >/dev/null 2>&1 || apt_install libomp-14-dev
  have ruff || provide_conda ruff ruff
  have actionlint || provide_conda actionlint actionlint
  cd "$ROOT" || exit

  say clang-format
  format_sources --dry-run --Werror
  say shellcheck
  shellcheck -x dev .ci/run cmake/dev/*.sh
  say actionlint
  actionlint .github/workflows/*.yml
  say ruff
  ruff check --config tests/ruff.toml --no-cache tests examples spack
  say mypy
  mypy --ignore-missing-imports --disallow-untyped-defs --cache-dir build/mypy tests/tools examples/c
  # Spack gives a recipe its names by a star import, and its license hides Python's own.
  mypy --ignore-missing-imports --disallow-untyped-defs --disable-error-code name-defined \
    --disable-error-code call-arg --cache-dir build/mypy spack/spack_repo/trackgen/packages/trackgen/package.py
  say clang-tidy
  { sources '*.cpp' && sources '*.c'; } | xargs -0 -n 1 -P "$JOBS" clang-tidy-14 --quiet -p build/release
}
