"""Generation and files."""

import copy
import json
import os
import pickle
from xml.etree import ElementTree

import numpy as np
import pytest
from matplotlib.figure import Figure

import trackgen

from support import COLUMNS, DATA, assert_same_tracks, host, program


@pytest.mark.parametrize(
    "preset, settings, words",
    [
        (None, None, []),
        ("f1tenth", {"friction": {"range": (0.5, 1)}}, ["--preset", "f1tenth", "--set", "friction.range=[0.5,1]"]),
        (None, {"Generator": "polar", "half_width": np.float32(0.05)}, ["--set=generator=polar", "--set=half_width=0.05"]),
    ],
)
def test_the_tracks_have_the_programs_bytes(device, tmp_path, preset, settings, words):
    program("generate", "--count", 300, "--seed", 2**32 - 1, "--first", 9, "--output", tmp_path / "a.h5", *words)
    tracks = trackgen.generate(300, 2**32 - 1, preset, settings, first=9, device=device)
    assert_same_tracks(tracks, trackgen.load(tmp_path / "a.h5"))
    assert_same_tracks(tracks, trackgen.generate(300, 2**32 - 1, settings=tracks.settings, first=9))


def test_the_arrays():
    tracks = trackgen.generate(3)
    shapes = [(3, tracks.stride, 2)] * 4 + [(3, tracks.stride)] * 2 + [(3,)] * 6
    dtypes = ["float32"] * 7 + ["int32"] * 3 + ["uint8", "bool"]
    for name, shape, dtype in zip([*COLUMNS, "valid"], shapes, dtypes, strict=True):
        array = getattr(tracks, name)
        assert (array.shape, array.dtype, array.flags.writeable) == (shape, dtype, False), name
    assert tracks.valid.all() and np.isnan(tracks.center[0, tracks.count[0] :]).all()
    assert len(trackgen.generate(0)) == 0 and "0 tracks" in repr(tracks[:0])


def test_saved_shards_are_merged_by_the_program_and_a_part_is_no_shard(tmp_path):
    for first in (0, 4):
        trackgen.generate(4, 5, first=first).save(tmp_path / f"{first}.h5")
    trackgen.load(tmp_path / "4.h5").save(tmp_path / "4.h5")
    program("merge", tmp_path / "0.h5", tmp_path / "4.h5", "--output", tmp_path / "all.h5")
    assert_same_tracks(trackgen.load(tmp_path / "all.h5"), trackgen.generate(8, 5))
    trackgen.generate(4, 5)[::-1].save(tmp_path / "0.h5")
    program("merge", tmp_path / "0.h5", tmp_path / "4.h5", "--output", tmp_path / "all.h5", status=2)


def test_picking_joining_and_copying(device):
    tracks = trackgen.generate(6, settings={"friction.range": [0.5, 1]}, device=device)
    assert_same_tracks(trackgen.concatenate([tracks[0], tracks[1:3], tracks[[3, -2]], tracks[np.arange(6) == 5]]), tracks)
    for twin in (pickle.loads(pickle.dumps(tracks)), copy.deepcopy(tracks), tracks.to("cpu").to(device)):
        assert (twin.stride, twin.device, twin.settings) == (tracks.stride, tracks.device, tracks.settings)
        assert_same_tracks(twin, tracks)
    with pytest.raises(IndexError):
        tracks[6]


def test_released_files_keep_their_names_and_frames(tmp_path):
    for name in ("55db806_generated.h5", "55db806_imported.h5"):
        tracks = trackgen.load(DATA / name)
        tracks.save(tmp_path / name)
        assert_same_tracks(trackgen.load(tmp_path / name), tracks)
        again, first = (json.loads(program("info", folder / name, "--json")) for folder in (tmp_path, DATA))
        assert {**again, "config": ""} == {**first, "config": ""} and trackgen.load(
            tmp_path / name
        ).settings == tracks.settings
    both = trackgen.concatenate([trackgen.generate(1), trackgen.load(tmp_path / name)])
    assert both[::-1].names == ["ring", ""]
    assert "500" in both[1].export(tmp_path, "tum")[0].read_text().splitlines()[1][:3]


def test_import_and_export_are_the_programs(tmp_path):
    files = trackgen.generate(2, preset="f1tenth").export(tmp_path / "csv", "tum")
    tracks = trackgen.import_tracks(files, {"spacing": 0.5})
    program("import", *files, "--set", "spacing=0.5", "--output", tmp_path / "a.h5")
    assert_same_tracks(tracks, trackgen.load(tmp_path / "a.h5"))
    assert tracks.names == [file.stem for file in files] and [remark.fault for remark in tracks.remarks] == ["", ""]
    tracks = tracks.with_lines()
    program("line", tmp_path / "a.h5", "--output", tmp_path / "lines.h5")
    for format in set(trackgen.export_formats()) - {"gates"}:
        program("export", tmp_path / "lines.h5", "--format", format, "--output", tmp_path / "theirs" / format)
        mine = {path.name: path.read_bytes() for path in tracks.export(f"{tmp_path}/mine/./{format}/", format)}
        assert mine == {path.name: path.read_bytes() for path in (tmp_path / "theirs" / format).rglob("*.*")}


def test_a_road_that_is_not_sound_is_flagged_with_a_warning(tmp_path):
    angles = np.linspace(0, 2 * np.pi, 40, endpoint=False)
    rows = [f"{20 * np.cos(a)},{3 * np.sin(a)},4,4" for a in angles]
    (tmp_path / "tight.csv").write_text("\n".join(["x_m,y_m,w_tr_right_m,w_tr_left_m", *rows]))
    with pytest.warns(UserWarning, match="1 of 1 tracks are not valid"):
        tracks = trackgen.import_tracks(tmp_path / "tight.csv")
    assert tracks.remarks[0].fault and trackgen.drive(tracks).outcome.tolist() == [trackgen.DriveOutcome.no_track]
    with pytest.raises(ValueError, match="track 0 of the pool"):
        trackgen.RaceVectorEnv(2, tracks=tracks)


def test_only_force_replaces_another_file(tmp_path):
    tracks = trackgen.generate(1)
    writers = {"a.h5": tracks.save, "a.svg": tracks.save_gallery}
    writers["track_000000.csv"] = lambda path, **force: tracks.export(path.parent, "tum", **force)
    for name, write in writers.items():
        (path := tmp_path / name).write_text("notes")
        with pytest.raises(ValueError, match="in the way"):
            write(path)
        assert path.read_text() == "notes"
        write(path, force=True)
        assert path.read_bytes() != b"notes"
        write(path)


def test_the_settings_of_a_batch_are_accepted_again():
    tracks = trackgen.generate(2, preset="grand-prix", settings={"half_width_range": (4, 5)})
    settings = {key: value for key, value in tracks.settings.items() if key not in ("count", "seed", "first")}
    assert_same_tracks(trackgen.generate(2, settings=settings), tracks)
    with pytest.raises(ValueError, match="half_width has no effect"):
        trackgen.generate(2, preset="deepracer", settings={"half_width": 0.2})


def test_bad_files(tmp_path):
    tracks = trackgen.generate(2)
    for call in (trackgen.load, trackgen.import_tracks, tracks.save, tracks.save_gallery, trackgen.Course):
        with pytest.raises(FileNotFoundError):
            call(tmp_path / "none" / "a.h5")
    odd = tmp_path / os.fsdecode(b"\xff.h5")
    tracks.save(odd)
    assert_same_tracks(trackgen.load(odd), tracks)
    odd.write_bytes(odd.read_bytes()[:3000])
    with pytest.raises(ValueError, match=r"\.h5"):
        trackgen.load(odd)
    with pytest.raises(ValueError, match="path"):
        tracks.save(f"{tmp_path}/a\0b")
    with pytest.raises(ValueError, match="format"):
        tracks.export(tmp_path / "out", "stl")
    assert list(tmp_path.iterdir()) == [odd]


@pytest.mark.parametrize(
    "change, words",
    [
        ({"count": -1}, "count is -1"),
        ({"count": 2.5}, "count is 2.5"),
        ({"seed": 2**32}, "seed is"),
        ({"first": 2**32 - 1}, "first is"),
        ({"preset": "monza"}, "monza"),
        ({"settings": {"half_widht": 1}}, "half_widht"),
        ({"settings": {"half_width": -1}}, "half_width is -1"),
        ({"settings": {"half_width": object()}}, "half_width"),
        ({"settings": {"half_width": 3}}, "no track meets"),
        ({"settings": 3}, "settings is 3"),
        ({"device": "tpu"}, "device is 'tpu'"),
        ({"device": "cuda:99"}, "device is"),
    ],
)
def test_an_error_names_the_argument(change, words):
    with pytest.raises(ValueError, match=words):
        trackgen.generate(**{"count": 2, **change})


def test_more_than_the_machine_holds_is_refused_at_once():
    with pytest.raises(MemoryError, match="GB"):
        trackgen.generate(2**31 - 1)
    with pytest.raises(MemoryError, match="GB"):
        trackgen.Course(num_envs=2**22, cars=16, lidar=trackgen.Lidar(30000))


def test_statistics_and_drives_are_the_programs(device, tmp_path):
    tracks = trackgen.generate(101, device=device)
    tracks.save(tmp_path / "a.h5")
    shape = json.loads(program("info", tmp_path / "a.h5", "--json"))["shape"]
    for name, values in vars(tracks.statistics()).items():
        assert host(values).max() == pytest.approx(shape[name]["max"], rel=1e-3), name
    results = trackgen.drive(tracks, laps=2)
    finished = results.outcome == trackgen.DriveOutcome.finished
    assert finished.sum() == json.loads(program("drive", tmp_path / "a.h5", "--laps", 2, "--json"))["finished"] > 95
    assert (results.laps[finished] == 2).all() and (results.steps / 60 >= 2 * results.best_lap_time).all()


def test_pictures(device):
    tracks = trackgen.generate(30, preset="f1tenth", device=device)
    assert ElementTree.fromstring(tracks._repr_svg_()).tag.endswith("svg")
    axes = Figure().subplots()
    assert trackgen.plot(tracks, 7, axes) is axes
    x = host(tracks.left[7, :, 0])
    assert axes.get_xlim()[0] < np.nanmin(x) < np.nanmax(x) < axes.get_xlim()[1] < np.nanmax(x) + 10
