"""The layering of the code, and the docs' agreement with it."""

import hashlib
import os
import re
import subprocess

from program import TESTS, run

ROOT = TESTS.parent
LAYERS = "compat core exec env ops fields track query line vehicle gates pipeline generators course io c mpi cli".split()
DOCS = [*sorted(ROOT.glob("*.md")), *sorted((ROOT / "docs").glob("*.md"))]
PUBLIC_HEADERS = [
    path for path in (ROOT / "include/trackgen").rglob("*.hpp") if "detail" not in path.relative_to(ROOT).parts
]


def layer_of(path):
    """Of a path under include/trackgen or src. A header that gathers others has the layer of the last of them."""
    first = path.removeprefix("detail/").split("/")[0]
    return "course" if first.endswith(".hpp") else first


def layered_sources():
    sources = [(ROOT / top, path) for top in ("include/trackgen", "src") for path in (ROOT / top).glob("*/**/*.[ch]pp")]
    assert len(sources) > 50
    return [(path, layer_of(str(path.relative_to(top))), path.read_text()) for top, path in sources]


def test_a_folder_includes_only_those_before_it():
    for path, layer, text in layered_sources():
        for included in re.findall(r'#include (?:<trackgen/|"(?=\w+/))([\w/.]+)', text):
            if not (path.parent / included).exists():
                assert LAYERS.index(layer_of(included)) <= LAYERS.index(layer), (path, included)
        assert '#include "..' not in text, path


def public_signatures(text):
    """The declarations of functions and templates outside namespace detail, private parts and function bodies."""
    text = re.sub(r'//[^\n]*|^#[^\n]*|"(?:\\.|[^"\\])*"', "", text, flags=re.MULTILINE).replace("= {}", "")
    is_public, scopes, start = True, [], 0
    for mark in re.finditer(r"[{};]|\b(?:public|private|protected):", text):
        words, start = " ".join(text[start : mark.start()].split()), mark.end()
        declared = re.split(r"\) : |= (?![^(]*\))", words)[0]
        is_class = re.search(r"\b(class|struct) \w+( : .*)?$", words)
        if is_class:
            declared = declared[: is_class.start()]
        if is_public and ("(" in declared or "template" in declared) and not re.match("static_assert|friend|,", words):
            yield declared
        if mark[0] == "{":
            scopes.append((is_public, is_public and bool(is_class)))
            opens_namespace = "namespace" in words and "detail" not in words
            is_public = is_public and (opens_namespace or bool(is_class) and is_class[1] == "struct")
        elif mark[0] == "}":
            is_public = scopes.pop()[0]
        elif mark[0] != ";":
            is_public = scopes[-1][1] and mark[0] == "public:"


def test_no_public_signature_spells_detail():
    sample = """namespace trackgen { namespace detail { void a(detail::A); }
        class B { void c(detail::C); public: detail::D d() { detail::e(); } private: void f(detail::F); };
        template <detail::G g> struct H {}; void i(detail::I i = {}); }"""
    assert [re.findall(r"detail::(\w)", words) for words in public_signatures(sample)] == [["D"], ["G"], ["I"]]
    signatures = [(path.name, words) for path in PUBLIC_HEADERS for words in public_signatures(path.read_text())]
    assert len(signatures) > 300
    assert [signature for signature in signatures if "detail::" in signature[1]] == []


def test_every_installed_header_is_public_or_needed_by_one():
    assert reached_from(PUBLIC_HEADERS) == set((ROOT / "include/trackgen").rglob("*.hpp"))


def test_the_released_examples_are_unedited():
    files = sorted(path for path in (TESTS / "released").rglob("*") if path.is_file())
    assert hashlib.sha256(b"".join(path.read_bytes() for path in files)).hexdigest()[:16] == "41aece3f88de7001"


def test_a_failing_example_fails_its_test_whatever_it_prints():
    def passes(script):
        command = [
            os.environ["TRACKGEN_CMAKE"],
            "-DEXPECTED=^fine",
            "-P",
            TESTS / "run_example.cmake",
            "--",
            "sh",
            "-c",
            script,
        ]
        return subprocess.run(command, capture_output=True).returncode == 0

    assert [passes("echo fine"), passes("echo fine && exit 1"), passes("echo wrong")] == [True, False, False]


def test_the_workflow_has_every_lane():
    lanes = " ".join(re.findall(r"_LANES=\((.*)\)", (ROOT / ".ci/run").read_text())).split()
    workflow = re.search(r"lane: \[(.*)\]", (ROOT / ".github/workflows/ci.yml").read_text())[1].split(", ")
    assert len(lanes) >= 10 and sorted(lanes) == sorted(workflow)


def test_the_core_includes_no_optional_library():
    for path, layer, text in layered_sources():
        if LAYERS.index(layer) < LAYERS.index("io"):
            assert not re.search(r"#include <(hdf5|H5|png|mpi|toml|nlohmann|CLI|unicode|pugi|yaml)", text), path


def reached_from(headers):
    seen, pending = set(), list(headers)
    while pending:
        path = pending.pop()
        seen.add(path)
        pending += {ROOT / "include" / name for name in re.findall(r"#include <(trackgen/.*)>", path.read_text())} - seen
    return seen


def test_the_core_builds_without_nanovdb():
    nanovdb = ROOT / "include/trackgen/detail/compat/nanovdb.hpp"
    headers = list((ROOT / "include/trackgen").glob("*.hpp"))
    assert nanovdb in reached_from(headers)
    assert nanovdb not in reached_from(path for path in headers if path.name != "volumes.hpp")


def test_back_ends_and_versions_are_told_apart_only_in_compat():
    for path, layer, text in layered_sources():
        if layer != "compat":
            assert not re.search(r"^\s*#\s*(el)?if.*(KOKKOS|__)", text, re.MULTILINE), path


def test_code_in_the_docs_comes_from_the_compiled_examples():
    examples = "".join("".join(path.read_text().split()) for path in sorted((ROOT / "examples").rglob("*.*")))
    blocks = [block for path in DOCS for block in re.findall(r"```(?:cpp|c|fortran)\n(.*?)```", path.read_text(), re.DOTALL)]
    assert blocks
    for block in blocks:
        assert "".join(block.split()) in examples


def test_the_docs_list_every_setting_as_the_program_does():
    page = (ROOT / "docs/settings.md").read_text()
    listed = run("--help").stdout + run("gates", "--help").stdout
    settings = set(re.findall(r"^  (\S+) = (.*?)  \((.*)\)\n      (.*)$", listed, re.MULTILINE))
    assert len(settings) == len(re.findall(r"^\| `[\w.]+` \|", page, re.MULTILINE)) > 40
    for key, default, accepted, meaning in settings:
        assert f"| `{key}` | {default} | {accepted} | {meaning} |" in page


def test_links_in_the_docs_lead_somewhere():
    for path in [*DOCS, *TESTS.rglob("*.md")]:
        for target in re.findall(r"\]\(([^):# ]+)(?:#[^)]*)?\)", path.read_text()):
            assert (path.parent / target).exists(), (path, target)
