"""Runs the program under test."""

import json
import os
import subprocess
from pathlib import Path

import h5py

PROGRAM = os.environ["TRACKGEN_PROGRAM"]
TESTS = Path(__file__).resolve().parent.parent
GENERATORS = ["bezier", "hull", "polar", "voronoi", "checkpoint"]


def run(*args, status=0, **options):
    """A status of None takes any answer."""
    done = subprocess.run([PROGRAM, *map(str, args)], capture_output=True, text=True, timeout=300, **options)
    assert done.returncode in ((0, 2, 3) if status is None else (status,)), done.stderr
    return done


def sets(**settings):
    """--set arguments. Two underscores in a name stand for a dot."""
    return [word for key, value in settings.items() for word in ("--set", f"{key.replace('__', '.')}={value}")]


def generate(output, *args, status=0):
    return json.loads(run("generate", "--json", "--output", output, *args, status=status).stdout)


def contents():
    return {path: path.is_file() and path.read_bytes() for path in Path().rglob("*")}


def datasets(path):
    with h5py.File(path) as file:
        return {f"{group}/{name}": data[:] for group in file for name, data in file[group].items()}
