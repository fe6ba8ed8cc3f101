"""The package's face: its stub, its documentation and its manual."""

import ast
import inspect
import re
from pathlib import Path

import pytest
from nanobind.stubgen import StubGen

import trackgen
from trackgen import _native

from support import ROOT, program, run_python


def signatures(stub):
    functions = (node for node in ast.walk(ast.parse(stub)) if isinstance(node, ast.FunctionDef))
    return sorted((node.name, len(node.args.posonlyargs + node.args.args)) for node in functions)


def test_the_stub_is_up_to_date():
    """CONTRIBUTING.md has the command that renews it."""
    generator = StubGen(_native)
    generator.put(_native)
    assert signatures(Path(trackgen.__file__).with_name("_native.pyi").read_text()) == signatures(generator.get())


def test_every_public_name_is_documented():
    manual = "".join(path.read_text() for path in (ROOT / "docs").glob("*.md"))
    for module in (trackgen, trackgen.ops):
        for name in set(module.__all__) - {"Array"}:
            thing = getattr(module, name)
            members = [m for key, m in vars(thing).items() if key[0] != "_"] if inspect.isclass(thing) else []
            for part in [thing, *(m for m in members if inspect.isfunction(m) or isinstance(m, property))]:
                assert part.__doc__, (name, part)
            assert re.search(rf"`[^`\n]*\b{name}\b", manual), name


def test_the_statuses_are_the_librarys():
    named = {value: _native.status_name(value) for value in range(32)}
    assert {status.value: status.name for status in trackgen.Status} == {v: n for v, n in named.items() if n != named[31]}


def test_reprs():
    course = trackgen.Course(trackgen.generate(2), lidar=trackgen.Lidar(5))
    assert repr(course.tracks).startswith("TrackBatch(2 tracks, 2 valid, ")
    assert repr(course).startswith("Course(num_envs=2, cars=1, lidar=Lidar(rays=5,")
    assert repr(course.contacts) == "Contacts(clearance: float32[2, 1], nearest: float32[2, 1, 2], normal: float32[2, 1, 2])"
    assert repr(course.progress.laps[0]) == "array([0], dtype=int32)"


def test_the_command_is_the_program():
    assert trackgen.__version__ in program("--version")
    program("generate", "--count", "many", status=2)


PAGES = ["README.md", *(f"docs/{name}.md" for name in ("python", "gymnasium", "racing-line", "heights", "gates"))]


@pytest.mark.parametrize("page", PAGES)
def test_the_manuals_code_runs(page, tmp_path, monkeypatch):
    blocks = re.findall(r"```python\n(.*?)```", (ROOT / page).read_text(), re.DOTALL)
    assert blocks
    monkeypatch.chdir(tmp_path)
    run_python("".join(block for block in blocks if not re.search("torch|sb3|RecordVideo", block)), MPLBACKEND="agg")


def test_the_tutorial_quotes_the_example():
    example = "".join((ROOT / "examples/python/train.py").read_text().split())
    blocks = re.findall(r"```python\n(.*?)```", (ROOT / "docs/training.md").read_text(), re.DOTALL)
    assert blocks and all("".join(block.split()) in example for block in blocks)
