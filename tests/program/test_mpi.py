import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from program import PROGRAM, generate, run, sets

BUILD = Path(PROGRAM).parent
MPI_PROGRAM = BUILD / "trackgen-mpi"
# For Open MPI: any user, more ranks than cores, and this machine alone.
ENVIRONMENT = {
    **os.environ,
    "OMPI_ALLOW_RUN_AS_ROOT": "1",
    "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
    "OMPI_MCA_rmaps_base_oversubscribe": "1",
    "PRTE_MCA_rmaps_default_mapping_policy": ":oversubscribe",
    "OMPI_MCA_pml": "ob1",
    "OMPI_MCA_btl": "self,vader",
    "OMPI_MCA_oob_tcp_if_include": "lo",
    "OMP_PROC_BIND": "false",
}


def command(ranks, *args):
    return [os.environ["TRACKGEN_MPIEXEC"], "-n", str(ranks), *map(str, args)]


def mpirun(ranks, *args, status=0):
    done = subprocess.run(command(ranks, *args), env=ENVIRONMENT, capture_output=True, text=True, timeout=200)
    assert done.returncode == status, done.stdout + done.stderr
    return done


def without_times(summary):
    return {key: value for key, value in summary.items() if "second" not in key}


@pytest.mark.parametrize("ranks, count", [(1, 300), (2, 5000), (3, 1001), (5, 5000), (5, 3), (2, 1)])
def test_any_ranks_write_the_file_of_one_process(ranks, count):
    args = ["--count", count, "--seed", 5, "--first", 77, "--generator", "hull", *sets(direction="random")]
    one = generate("one.h5", *args, "--gallery", "one.svg")
    many = mpirun(ranks, MPI_PROGRAM, "generate", *args, "--json", "--output", "many.h5", "--gallery", "many.svg")
    assert without_times(json.loads(many.stdout)) == without_times(one)
    assert sorted(os.listdir()) == ["many.h5", "many.svg", "one.h5", "one.svg"]
    for kind in ("h5", "svg"):
        assert Path(f"many.{kind}").read_bytes() == Path(f"one.{kind}").read_bytes()


def test_without_a_file_the_summary_and_the_gallery_are_the_same():
    args = ["generate", "--count", 50, "--json", *sets(relax__iters=3, max_attempts=1), "--gallery"]
    many = mpirun(3, MPI_PROGRAM, *args, "many.svg", status=3)
    assert without_times(json.loads(many.stdout)) == without_times(json.loads(run(*args, "one.svg", status=3).stdout))
    assert Path("many.svg").read_bytes() == Path("one.svg").read_bytes()


def test_one_rank_speaks():
    assert mpirun(3, MPI_PROGRAM, "--version").stdout == run("--version").stdout
    for args, cause in [(["--cuont", 3], "--cuont"), (["--output", "no/a.h5"], "folder"), (sets(half_width=9), "no track")]:
        errors = mpirun(3, MPI_PROGRAM, "generate", *args, status=2).stderr
        assert errors.count("trackgen:") == 1 and cause in errors


def test_a_rank_that_fails_ends_the_job_with_its_message():
    Path("a.h5").write_text("older")
    both = [MPI_PROGRAM, "generate", "--output", "a.h5"]
    assert "a.h5 is in the way" in mpirun(2, *both, status=2).stderr
    both.append("--force")
    done = mpirun(2, *both, ":", "-n", 1, *both, "--config", "elsewhere.toml", status=2)
    assert "rank 2: cannot read elsewhere.toml" in done.stderr
    done = mpirun(1, *both, ":", "-n", 1, *both, "--seed", 1, status=2)
    assert "rank 1: " in done.stderr and "differ" in done.stderr
    assert os.listdir() == ["a.h5"] and Path("a.h5").read_text() == "older"


def test_a_rank_that_is_killed_leaves_no_file_that_looks_complete():
    args = [MPI_PROGRAM, "generate", "--count", 1000000, "--output", "a.h5"]
    victim = ["sh", "-c", 'echo $$ >pid; exec "$@"', "sh"]
    with subprocess.Popen(command(1, *args, ":", "-n", 1, *victim, *args), env=ENVIRONMENT) as job:
        while not any(path.stat().st_size > 1e6 for path in Path().glob("*.partial")):
            assert job.poll() is None
            time.sleep(0.01)
        os.kill(int(Path("pid").read_text()), signal.SIGKILL)
        assert job.wait(60) != 0
    assert not Path("a.h5").exists()
    for partial in Path().glob("*.partial"):
        run("info", partial, status=2)


def test_no_rank_grows_with_the_count():
    # A small parent, since a child's peak starts from its parent's.
    meter = "import os, sys; usage = os.wait4(os.spawnv(os.P_NOWAIT, sys.argv[1], sys.argv[1:]), 0)[2]"
    meter += "; os.write(1, b'\\n%d KiB\\n' % usage.ru_maxrss)"  # in one piece, since the ranks share the stream

    def peak(count):
        args = [MPI_PROGRAM, "generate", "--generator", "polar", "--count", count, "--output", "a.h5"]
        lines = mpirun(2, sys.executable, "-S", "-c", meter, *args).stdout.splitlines()
        return max(int(line.split()[0]) for line in lines if line.endswith("KiB"))

    # The 60,000 more tracks are 150 MiB.
    assert peak(70000) - peak(10000) < 8 * 1024


def test_friction_reaches_the_file_from_every_rank():
    args = ["--count", 3000, *sets(friction__range="[0.5, 1]")]
    mpirun(2, MPI_PROGRAM, "generate", "--output", "ranks.h5", *args)
    assert generate("one.h5", *args)["channels"] == {"friction": "linear"}
    assert Path("ranks.h5").read_bytes() == Path("one.h5").read_bytes()


@pytest.mark.parametrize("ranks", [2, 3, 5])
def test_the_library(ranks):
    assert mpirun(ranks, BUILD / "tests/trackgen_mpi_tests").stdout.count("All tests passed") == ranks


@pytest.mark.skipif(not (BUILD / "examples").exists(), reason="the examples are not built")
def test_the_example():
    assert mpirun(3, BUILD / "examples/trackgen_example_on_ranks").stdout == "wrote 1000 tracks\n"
    assert json.loads(run("info", "on_ranks.h5", "--json").stdout)["valid"] == 1000
