"""Exit, threads, fork, Ctrl-C and memory, each in an interpreter of its own."""

import pytest

import trackgen

from support import run_python

IS_GPU_BUILD = "Cuda" in trackgen.build_info().back_ends


def test_exit_with_everything_alive(device):
    code = f"""
        import atexit, gymnasium, trackgen
        atexit.register(lambda: print(len(trackgen.generate(2, device="{device}"))))
        env = gymnasium.make_vec("trackgen/Race-v0", num_envs=3, copy=False, device="{device}")
        cycle = [env.reset(), trackgen.generate(1).center.__dlpack__()]
        cycle.append(cycle)
    """
    assert run_python(code) == "2"


def test_exit_while_daemon_threads_work(device):
    code = f"""
        import threading, time, trackgen
        def work(count):
            while True:
                trackgen.generate(count, device="{device}")
        for count in (1, 1, 3000):
            threading.Thread(target=work, args=(count,), daemon=True).start()
        time.sleep(0.3)
    """
    for _ in range(4):
        run_python(code)


@pytest.mark.parametrize("starts", ["trackgen.generate(1)", ""], ids=["main thread first", "worker first"])
def test_any_thread_gets_the_same_bytes(device, starts):
    code = f"""
        import concurrent.futures, hashlib, numpy as np, trackgen
        from trackgen.arrays import to_numpy
        {starts}
        def work(_):
            env = trackgen.RaceVectorEnv(100, cars=2, obstacles=2, device="{device}")
            env.reset(seed=1)
            results = [env.step(np.ones((100, 2, 2)))[0] for _ in range(30)]
            flag = trackgen.array(np.zeros(1, np.int32), "{device}")
            trackgen.ops.any_set("{device}", env.tracks.count, flag)
            builder = trackgen.VolumeBuilder((0, 0, 0), (9, 9, 9), 9, device="{device}")
            builder.rebuild([[1, 2, 3]])
            road = trackgen.bake_volume(env.tracks, 0, 1.0)
            results += [flag, builder.used, road.distance, env.tracks[:3].statistics().corners]
            results += [trackgen.drive(env.tracks[0]).steps]
            return hashlib.sha1(b"".join(to_numpy(array).tobytes() for array in results)).hexdigest()
        with concurrent.futures.ThreadPoolExecutor(3) as pool:
            print(len({{*pool.map(work, range(6))}} | {{work(0)}}))
    """
    assert run_python(code) == "1"


def test_other_threads_run_during_a_call():
    code = """
        import sys, threading, time, trackgen
        env = trackgen.Course(num_envs=2000, preset="f1tenth", race=trackgen.RaceRules(substeps=200, drivers=1))
        env.generate()
        sys.setswitchinterval(1000)  # So only a call that lets go of the GIL lets the other thread in.
        ready, seen = threading.Event(), []
        threading.Thread(target=lambda: ready.wait() and seen.append(1)).start()
        ready.set()
        for _ in range(5):
            env.step()
        print(seen)
    """
    assert run_python(code) == "[1]"


@pytest.mark.parametrize("threads", [1, 2])
def test_fork(threads):
    code = f"""
        import os, pickle, sys, threading, warnings, trackgen
        warnings.simplefilter("ignore")
        trackgen.set_num_threads({threads})
        tracks = trackgen.generate(50)
        pickled = pickle.dumps(tracks)
        threading.Thread(target=trackgen.generate, args=(20000,), daemon=True).start()
        if os.fork() == 0:
            print(tracks.valid.sum(), end=" ")
            again = pickle.loads(pickled)
            try:
                print(len(again[trackgen.generate(50).valid]))
            except RuntimeError as error:
                print("fork()" in str(error))
            del tracks
            sys.exit()
        assert os.wait()[1] == 0 and len(trackgen.generate(5)) == 5
    """
    has_threads = threads > 1 and trackgen.build_info().back_ends != ["Serial"]
    assert run_python(code) == ("50 True" if has_threads or IS_GPU_BUILD else "50 50")


@pytest.mark.skipif(IS_GPU_BUILD, reason="only new processes get a GPU")
def test_gymnasiums_subprocesses_are_forked_in_time(tmp_path):
    trackgen.generate(2, preset="f1tenth").save(tmp_path / "a.h5")
    code = f"""
        import gymnasium, trackgen, warnings
        warnings.simplefilter("ignore")
        env = gymnasium.make_vec("trackgen/Race-v0", 2, "async", {{"context": "fork"}}, tracks={str(tmp_path / "a.h5")!r})
        env.reset(seed=0)
        print(env.step(env.action_space.sample())[0].shape)
        env.close()
    """
    assert run_python(code) == "(2, 70)"


def test_ctrl_c_ends_a_long_call(tmp_path):
    code = f"""
        import os, signal, trackgen
        signal.signal(signal.SIGALRM, signal.default_int_handler)
        slow = {{"generator": "repulsive"}}
        course = trackgen.Course(num_envs=4000, settings=slow)
        tracks = trackgen.generate(500, preset="f1tenth")
        for call in (course.generate, lambda: tracks.export({str(tmp_path)!r}, "obj"), lambda: trackgen.drive(tracks, 9)):
            signal.setitimer(signal.ITIMER_REAL, 0.02)
            try:
                call()
            except KeyboardInterrupt:
                print("stopped", end=" ")
        print(0 < course.tracks.valid.sum() < 3000, os.listdir({str(tmp_path)!r}))
    """
    assert run_python(code) == "stopped stopped stopped True []"


def test_the_number_of_threads():
    code = """
        import trackgen
        trackgen.set_num_threads(3)
        print(trackgen.num_threads())
        try:
            trackgen.set_num_threads(2)
        except RuntimeError as error:
            print(error)
    """
    threads, error = run_python(code).splitlines()
    assert threads == ("3" if {"OpenMP", "Threads"} & set(trackgen.build_info().back_ends) else "1") and "before" in error


def test_a_million_steps_with_resets_leak_nothing(device):
    code = f"""
        import numpy as np, sys, trackgen
        def resident():
            return int(open("/proc/self/statm").read().split()[1]) * 4096
        def work(rounds):
            for _ in range(rounds):
                env = trackgen.RaceVectorEnv(50, lidar_rays=4, autoreset_mode="SameStep", device="{device}")
                for _ in range(2):
                    env.reset()
                    for _ in range(200):
                        env.step(np.ones((50, 2)))
        work(5)
        before, blocks = resident(), sys.getallocatedblocks()
        work(50)
        print(resident() - before, sys.getallocatedblocks() - blocks)
    """
    grown, blocks = map(int, run_python(code, MALLOC_MMAP_THRESHOLD_="65536").split())
    assert grown < 500_000 and blocks < 2000
