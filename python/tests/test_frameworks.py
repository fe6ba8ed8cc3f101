"""With PyTorch, JAX, Warp and CuPy. `./dev frameworks` runs these."""

import jax
import numpy as np
import pytest
import torch

import trackgen

from support import host, make, run_python


def address_of(array):
    return array._memory.address if isinstance(array, trackgen.DeviceArray) else array.ctypes.data


def test_torch_and_jax_share_the_memory(device):
    course = trackgen.Course(trackgen.generate(4, device=device), lidar=trackgen.Lidar(8))
    for array in (course.tracks.center, course.tracks.status, course.poses, course.ranges):
        assert torch.from_dlpack(array).data_ptr() == address_of(array)
        assert jax.dlpack.from_dlpack(array).unsafe_buffer_pointer() == address_of(array)
    lateral, poses = torch.from_dlpack(course.locations.lateral), torch.from_dlpack(course.poses)
    assert torch.from_dlpack(course.tracks.valid).all()
    poses[..., :2] = torch.from_dlpack(course.tracks.left)[:, :1]
    course.step(0.1)
    assert torch.allclose(lateral, torch.tensor(0.1), atol=0.01)


def test_warp_shares_the_memory(device):
    warp = pytest.importorskip("warp")
    warp.init()
    tracks = trackgen.generate(4, device=device)
    assert warp.from_dlpack(tracks.center).ptr == address_of(tracks.center)
    out = warp.zeros(4, dtype=warp.float32, device=device)
    points = warp.from_dlpack(tracks.center, dtype=warp.vec2f).flatten()
    trackgen.ops.turning_number(out, points, tracks.stride, out, count=tracks.count)
    np.testing.assert_allclose(abs(out.numpy()), 2 * np.pi, atol=1e-4)


def test_cupy_shares_the_memory(gpu):
    cupy = pytest.importorskip("cupy")
    course = trackgen.Course(trackgen.generate(4, device=gpu))
    for array in (course.tracks.center, course.progress.laps):
        assert cupy.from_dlpack(array).data.ptr == cupy.asarray(array).data.ptr == address_of(array)
    with cupy.cuda.Stream(non_blocking=True) as stream:
        out = cupy.zeros(5, cupy.int32)
        trackgen.ops.fill(trackgen.LaunchContext(gpu, stream), out, 3)
        assert out.sum() == 15


def test_their_arrays_are_arguments(device):
    env = make(3, device=device)
    plain = np.float32([[0.1, 1]] * 3)
    on_jax = jax.device_put(plain, jax.devices(device)[0])
    results = []
    for actions in (
        plain,
        torch.tensor(plain, device=device, requires_grad=True),
        torch.tensor(plain.T, device=device).T,
        on_jax,
    ):
        env.reset(seed=0)
        results.append(host(env.step(actions)[0]).tobytes())
    assert len(set(results)) == 1
    with pytest.raises(ValueError, match="actions has the dtype"):
        env.step(torch.zeros(3, 2, dtype=torch.bfloat16, device=device))
    with pytest.raises(ValueError, match="arr is read-only"):
        trackgen.ops.fill(device, on_jax, 1)
    trackgen.ops.fill(torch.device(device), mine := torch.zeros(3, device=device), 2)
    assert mine.tolist() == [2, 2, 2]


def test_torch_keeps_its_number_of_threads():
    code = """
        import torch, trackgen
        torch.set_num_threads(3)
        trackgen.set_num_threads(2)
        first = trackgen.generate(300).center.tobytes()
        print(torch.get_num_threads())
        torch.set_num_threads(1)
        print(trackgen.generate(300).center.tobytes() == first, torch.get_num_threads())
    """
    assert run_python(code).split() == ["3", "True", "1"]


def test_each_side_waits_for_the_others_stream(gpu):
    ours, theirs = torch.cuda.Stream(), torch.cuda.Stream()
    context = trackgen.LaunchContext(gpu, ours)
    array, flag = trackgen.array(np.zeros(9, np.int32), context), trackgen.array(np.zeros(1, np.int32), context)
    torch.from_dlpack(array).sum().item()  # Loading a kernel would wait for all streams.
    with torch.cuda.stream(ours):
        torch.cuda._sleep(300_000_000)
    trackgen.ops.fill(context, array, 1)
    with torch.cuda.stream(theirs):
        assert torch.from_dlpack(array).sum().item() == 9
        mask = torch.zeros(9, dtype=torch.int32, device=gpu)
        trackgen.ops.all_set(context, mask, flag)
        torch.cuda._sleep(300_000_000)
        mask.fill_(1)
        trackgen.ops.all_set(context, mask, flag)
    assert flag.numpy().tolist() == [1]


def test_a_step_goes_into_a_cuda_graph(gpu):
    stream = torch.cuda.Stream()
    envs = [make(64, copy=False, regenerate="always", device=trackgen.LaunchContext(gpu, stream)) for _ in range(2)]
    with torch.cuda.stream(stream):
        actions = torch.ones(64, 2, device=gpu)
        for env in envs:
            env.reset(seed=0)
            env.step(actions)
        with torch.cuda.graph(graph := torch.cuda.CUDAGraph(), stream=stream):
            replayed = envs[0].step(actions)[0]
        for _ in range(100):
            graph.replay()
            stepped = envs[1].step(actions)[0]
    assert host(replayed).tobytes() == host(stepped).tobytes()
