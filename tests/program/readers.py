"""Other projects' readers, which a machine may lack."""

import importlib
import os
import shutil
import subprocess
from types import SimpleNamespace

import numpy as np
import pytest


def lacking(reader):
    if os.environ.get("CI") == "true":
        pytest.fail(f"{reader} is not installed")
    pytest.skip(f"{reader} is not installed, so this export is NOT CHECKED")


def module(name):
    try:
        return importlib.import_module(name)
    except ImportError:
        return lacking(name)


def tool(*command):
    """All that it prints."""
    if not shutil.which(command[0]):
        lacking(command[0])
    done = subprocess.run(command, capture_output=True, text=True, timeout=120)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout + done.stderr


def read_obj(path):
    """For each group, its triangles' corners and the normal that each states."""
    vectors, groups = {"v": [], "vn": []}, {}
    for key, *words in (line.split() for line in path.read_text(encoding="utf-8").splitlines()):
        assert key in {"#", "o", "g", "v", "vn", "f"}
        if key in vectors:
            vectors[key].append([float(word) for word in words])
        elif key == "g":
            group = groups[words[0]] = []
        elif key == "f":
            corners, normals = zip(*(map(int, word.split("//")) for word in words))
            group.append([vectors["v"][k - 1] for k in corners] + [vectors["vn"][normals[0] - 1]])
    return {name: np.array(group) for name, group in groups.items()}


def read_vtp(path):
    """What VTK's own reader finds in a file, of which it must not complain. Points are complex numbers."""
    reader = module("vtkmodules.vtkIOXML").vtkXMLPolyDataReader()
    as_array = module("vtkmodules.util.numpy_support").vtk_to_numpy
    said = module("vtkmodules.vtkCommonCore").vtkStringOutputWindow()
    said.SetInstance(said)
    reader.SetFileName(str(path))
    reader.Update()
    assert said.GetOutput() == ""
    data = reader.GetOutput()

    def arrays(group):
        return {array.GetName(): as_array(array) for array in map(group.GetArray, range(group.GetNumberOfArrays())) if array}

    def cells(group):
        return np.split(as_array(group.GetConnectivityArray()), as_array(group.GetOffsetsArray())[1:])[:-1]

    xyz = as_array(data.GetPoints().GetData()) if data.GetNumberOfPoints() else np.zeros((0, 3))
    name = data.GetFieldData().GetAbstractArray("name")
    return SimpleNamespace(
        points=xyz[:, :2] @ [1, 1j],
        heights=xyz[:, 2],
        lines=cells(data.GetLines()),
        polygons=cells(data.GetPolys()),
        at_points=arrays(data.GetPointData()),
        at_cells=arrays(data.GetCellData()),
        fields=arrays(data.GetFieldData()),
        name=name.GetValue(0) if name else None,
    )
