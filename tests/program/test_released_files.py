"""Files that 55db806, the release of format version 1, wrote."""

import json
from pathlib import Path

import h5py
import numpy as np
import tomllib

from program import TESTS, datasets, generate, run

GENERATED = TESTS / "data/55db806_generated.h5"
IMPORTED = TESTS / "data/55db806_imported.h5"


def config_of(path):
    with h5py.File(path) as file:
        return file.attrs["config"]


def test_generated_tracks_are_read_whole_and_their_config_is_understood():
    run("merge", GENERATED, "--output", "copy.h5")
    old, copy = ({name: data.tobytes() for name, data in datasets(path).items()} for path in (GENERATED, "copy.h5"))
    assert copy == old
    Path("old.toml").write_text(config_of(GENERATED))
    generate("again.h5", "--config", "old.toml")
    for name in ("again.h5", "copy.h5"):
        assert tomllib.loads(config_of(name)) == tomllib.loads(config_of(GENERATED))


def test_an_imported_track_keeps_its_name_place_and_widths():
    assert json.loads(run("drive", IMPORTED, "--json").stdout)["finished"] == 1
    run("export", IMPORTED, "--format", "tum", "--output", "out")
    rows = np.loadtxt("out/ring.csv", delimiter=",")
    assert np.allclose(rows[0], [500060, 4000000, 3, 4], rtol=0, atol=1e-3)
    assert len(rows) == len(datasets(IMPORTED)["points/center"])
    assert "is not a shard" in run("merge", IMPORTED, "--output", "all.h5", status=2).stderr
