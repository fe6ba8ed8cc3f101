"""Textures and volumes."""

import numpy as np
import pytest

import trackgen

from support import DATA, assert_meets, cases_in, host, numbers, same_bytes

KINDS = {
    "OnIndex": "on_index",
    "OnIndexMask": "on_index_mask",
    "Index": "index",
    "IndexMask": "index_mask",
    "value": "value",
}
VECTORS = {"vec3f": ("f4", 3), "vec4f": ("f4", 4), "vec3d": ("f8", 3), "vec4d": ("f8", 4)}


def run_texture(given, device):
    size, channels = given["size"], given["channels"]
    data = np.uint16(given["data"]).view("f2") if given["dtype"] == "float16" else numbers(given["data"], given["dtype"])
    options = {key: given[key] for key in ("channels", "filter", "mip_filter", "address", "normalized", "mip_levels")}
    texture = trackgen.Texture(data.reshape(*size[::-1], channels), device=device, **options)
    points = numbers(given["coords"]).reshape(-1, *([len(size)] if len(size) > 1 else []))
    lod = numbers(given["lod"]) if "lod" in given else None
    sizes = [texture.texels(level).shape[-2::-1] for level in range(texture.levels)]
    results = {"value": texture.sample(points, lod), "level_sizes": sizes}
    if "cotangent" in given:
        cotangents = numbers(given["cotangent"]).reshape(-1, channels)
        results["grad_coords"], results["grad_lod"] = texture.gradient(points, cotangents, lod)
    return results


def test_texture_conformance(device):
    for _, case in cases_in("fields", "texture*"):
        if case["expect"].get("error"):
            with pytest.raises(ValueError):
                run_texture(case["args"], device)
        else:
            assert_meets(case, run_texture(case["args"], device))


def test_a_batch_of_textures_is_updated_by_mask(device):
    textures = trackgen.TextureBatch(np.zeros((2, 4, 4)), mip_levels=0, device=device)
    textures.update(np.arange(32.0).reshape(2, 4, 4), mask=[False, True])
    assert host(textures.sample(np.full((2, 1, 2), 0.5), lod=2)).tolist() == [[0], [23.5]]
    textures.texels()[0] = 3
    textures.build_mips()
    assert host(textures.texels(2)).tolist() == [[[3]], [[23.5]]]
    with pytest.raises(ValueError, match="points has the shape"):
        textures.sample(np.zeros((3, 1, 2)))


def volume_of(given, device):
    placement = (np.reshape(given.get("matrix", np.eye(3)), (3, 3)), given.get("translation", (0, 0, 0)))
    options = {"kind": KINDS[given["grid"]], "device": device}
    if "voxels" in given:
        return trackgen.Volume.from_voxels(np.reshape(given["voxels"], (-1, 3)), *placement, **options)
    return trackgen.Volume.from_points(numbers(given["world_points"]).reshape(-1, 3), *placement, **options)


def sample_volume(volume, given):
    dtype, *element = VECTORS.get(given["dtype"], [given["dtype"]])
    fill, listed, background = (numbers(given[key], dtype).reshape(-1, *element) for key in ("fill", "data", "background"))
    slots = host(volume.lookup(np.reshape(given["data_voxels"], (-1, 3))))
    data = np.repeat(fill, volume.voxel_count, axis=0)
    data[slots] = listed
    points = numbers(given["points"]).reshape(-1, 3)
    results = {"value": volume.sample_index(points, data, background[0], given["mode"])}
    if "cotangent" in given:
        cotangents = numbers(given["cotangent"], dtype).reshape(-1, *element)
        to_points, to_data, to_background = volume.gradient_index(points, data, cotangents, background[0], given["mode"])
        results |= {"grad_points": to_points, "grad_data": host(to_data)[slots], "grad_background": to_background}
    return results


def test_volume_conformance(device):
    for _, case in cases_in("fields", "volume*"):
        given = case["args"]
        volume = volume_of(given, device)
        if given["kind"] == "sample":
            assert_meets(case, sample_volume(volume, given))
            continue
        if given["kind"] == "order":
            voxels = host(volume.voxels())
            slots = volume.lookup(np.reshape(given["queries"], (-1, 3)))
            results = {"index": slots, "voxel_count": volume.voxel_count, "voxel_order": voxels, "leaf_order": voxels[::512]}
            results["leaf_count"] = len(np.unique(voxels // 8, axis=0))
        else:
            points = numbers(given["points"]).reshape(-1, 3)
            results = {"index_to_world": volume.index_to_world(points), "world_to_index": volume.world_to_index(points)}
            linear = volume_of({**given, "translation": (0, 0, 0)}, device)
            results |= {
                "index_to_world_dir": linear.index_to_world(points),
                "world_to_index_dir": linear.world_to_index(points),
            }
        assert_meets(case, results)


def test_a_baked_road_goes_through_a_file(device, tmp_path):
    tracks = trackgen.generate(2, preset="f1tenth", device=device)
    road = trackgen.bake_volume(tracks, 1, 0.2, friction=(0.9, 0.3))
    middle = np.pad(host(tracks.center[1, :20]), ((0, 0), (0, 1)))
    half_width = np.linalg.norm(host(tracks.left[1, :20]) - middle[:, :2], axis=1)
    np.testing.assert_allclose(host(road.distance_at(middle)), half_width, atol=0.2)
    assert host(road.friction_at([middle[0], (1e3, 0, 0)])).tolist() == pytest.approx([0.9, 0.3])

    wind = np.arange(3.0 * road.volume.voxel_count).reshape(-1, 3)
    road.volume.save(tmp_path / "road.nvdb", {"distance": road.distance, "wind": wind}, compress=True)
    volume, channels = trackgen.load_volume(tmp_path / "road.nvdb", device=device)
    assert list(channels) == ["distance", "wind"] and same_bytes(channels["wind"], wind)
    assert same_bytes(volume.sample(middle, channels["distance"]), road.distance_at(middle))
    with pytest.raises(FileNotFoundError):
        trackgen.load_volume(tmp_path / "none.nvdb")
    with pytest.raises(ValueError, match="data has 3 elements"):
        volume.sample(middle, np.zeros(3, np.float32))


def test_a_grid_with_its_own_values_is_read():
    volume, channels = trackgen.load_volume(DATA / "warp_float.nvdb")
    assert volume.kind == "value" and channels["values"].shape == (volume.voxel_count,)


def test_a_builder_gives_the_slots_of_from_voxels(device):
    voxels = np.random.default_rng(1).integers(-20, 20, (300, 3))
    builder = trackgen.VolumeBuilder((-20, -20, -20), (19, 19, 19), 200, device=device)
    builder.rebuild(voxels)
    assert host(builder.fits).tolist() == [0]
    builder.rebuild(voxels, mask=np.arange(300) < 150)
    plain = trackgen.Volume.from_voxels(voxels[:150], device=device)
    assert host(builder.used).tolist() == [plain.voxel_count]
    assert same_bytes(builder.volume.lookup(voxels), plain.lookup(voxels))
