"""Installs the last commit as users do. `./dev wheel` runs these."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
USE = """
import gymnasium, sys, trackgen
assert trackgen.__file__.startswith(sys.prefix) and trackgen.load("tracks.h5").length[2] == trackgen.generate(3).length[2]
env = gymnasium.make_vec("trackgen/Race-v0", num_envs=2)
env.reset()
assert env.step(env.action_space.sample())[0].shape == (2, 70)
"""


def run(*command, folder, **variables):
    environment = {key: value for key, value in os.environ.items() if key != "PYTHONPATH"}
    subprocess.run(command, cwd=folder, env={**environment, **variables}, check=True)


def install_and_use(source, folder):
    run(sys.executable, "-m", "venv", "--system-site-packages", "--without-pip", "env", folder=folder)
    python = folder / "env/bin/python"
    run(python, "-m", "pip", "install", "--no-build-isolation", "--no-index", source, folder=folder)
    run(folder / "env/bin/trackgen", "generate", "--count", "3", "--output", "tracks.h5", folder=folder)
    run(python, "-c", USE, folder=folder)
    package = next(folder.glob("env/lib/*/site-packages/trackgen"))
    assert (package / "py.typed").exists() and (package / "_native.pyi").exists()


def test_a_wheel_needs_nothing_of_its_checkout(tmp_path):
    run("git", "clone", "--quiet", ROOT, "checkout", folder=tmp_path)
    build = [sys.executable, "-m", "pip", "wheel", "--no-build-isolation", "--no-deps", "./checkout"]
    run(*build, folder=tmp_path, CMAKE_PREFIX_PATH=str(ROOT / "build/deps/kokkos-release"))
    shutil.rmtree(tmp_path / "checkout")
    install_and_use(*tmp_path.glob("trackgen-*.whl"), tmp_path)


def test_pip_builds_from_git(tmp_path):
    install_and_use(f"git+{ROOT.as_uri()}", tmp_path)
