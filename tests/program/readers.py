"""Other projects' readers, which a machine may lack."""

import importlib
import os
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
