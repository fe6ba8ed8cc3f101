"""The layering of the code, and the docs' agreement with it."""

import re

from program import TESTS, run

ROOT = TESTS.parent
LAYERS = "compat core exec env ops fields track query pipeline generators course io c mpi cli".split()
DOCS = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def layered_sources():
    sources = [(ROOT / top, path) for top in ("include/trackgen", "src") for path in (ROOT / top).glob("*/**/*.[ch]pp")]
    assert len(sources) > 50
    return [(path, path.relative_to(top).parts[0], path.read_text()) for top, path in sources]


def test_a_folder_includes_only_those_before_it():
    for path, layer, text in layered_sources():
        for included in re.findall(r"#include <trackgen/(\w+)[/.]", text):
            assert LAYERS.index("course" if included == "trackgen" else included) <= LAYERS.index(layer), path
        assert '#include "..' not in text, path


def test_the_core_includes_no_optional_library():
    for path, layer, text in layered_sources():
        if LAYERS.index(layer) < LAYERS.index("io"):
            assert not re.search(r"#include <(hdf5|H5|png|mpi|toml|nlohmann|CLI)", text), path


def test_the_core_builds_without_nanovdb():
    seen, pending = set(), [path for path in (ROOT / "include/trackgen").glob("*.hpp") if path.name != "volumes.hpp"]
    while pending:
        path = pending.pop()
        seen.add(path)
        pending += {ROOT / "include" / name for name in re.findall(r"#include <(trackgen/.*)>", path.read_text())} - seen
    assert len(seen) > 50 and ROOT / "include/trackgen/compat/nanovdb.hpp" not in seen


def test_back_ends_and_versions_are_told_apart_only_in_compat_and_pack():
    for path, layer, text in layered_sources():
        if layer != "compat" and path.name not in ("isa.hpp", "simd_pack.hpp"):
            assert not re.search(r"^\s*#\s*(el)?if.*(KOKKOS|__)", text, re.MULTILINE), path


def test_code_in_the_docs_comes_from_the_compiled_examples():
    examples = "".join("".join(path.read_text().split()) for path in sorted((ROOT / "examples").rglob("*.*")))
    blocks = [block for path in DOCS for block in re.findall(r"```(?:cpp|c|fortran)\n(.*?)```", path.read_text(), re.DOTALL)]
    assert blocks
    for block in blocks:
        assert "".join(block.split()) in examples


def test_the_docs_list_every_setting_as_the_program_does():
    page = (ROOT / "docs/settings.md").read_text()
    settings = re.findall(r"^  (\S+) = (.*?)  \((.*)\)\n      (.*)$", run("--help").stdout, re.MULTILINE)
    assert len(settings) == len(re.findall(r"^\| `[\w.]+` \|", page, re.MULTILINE)) > 40
    for key, default, accepted, meaning in settings:
        assert f"| `{key}` | {default} | {accepted} | {meaning} |" in page


def test_links_in_the_docs_lead_somewhere():
    for path in DOCS:
        for target in re.findall(r"\]\(([^):# ]+)(?:#[^)]*)?\)", path.read_text()):
            assert (path.parent / target).exists(), (path, target)
