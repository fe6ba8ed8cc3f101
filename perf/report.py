"""Runs the benchmarks once, and writes the figures into docs/performance.md: report.py BUILD_FOLDER PAGE.

In the page, a comment `<!-- figures: PATTERN -->` is followed by the table of the benchmarks whose names match.
"""

import json
import math
import os
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path

REPETITIONS = 5
Seconds = dict[str, float]
Baselines = dict[str, str]


def run_benchmarks(build: Path, folder: Path) -> tuple[Seconds, Baselines, dict]:
    """The best time per item of each benchmark, what each is compared with, and Google Benchmark's context."""
    options = [
        f"repetitions={REPETITIONS}",
        "min_time=0.05",
        "enable_random_interleaving=true",
        f"out={folder / 'run.json'}",
    ]
    command = [str(build / "perf/trackgen_perf"), *(f"--benchmark_{option}" for option in options)]
    printed = subprocess.run(
        command, stdout=subprocess.PIPE, text=True, check=True, env={**os.environ, "OMP_NUM_THREADS": "1"}
    ).stdout
    results = json.loads((folder / "run.json").read_text())
    seconds: Seconds = {}
    for run in results["benchmarks"]:
        if run["run_type"] == "iteration":
            name = run["run_name"].removesuffix("/real_time")
            seconds[name] = min(seconds.get(name, math.inf), 1 / run["items"])
    return seconds, dict(re.findall(r"^ *[\d.]+  (\S+) to (\S+)$", printed, re.MULTILINE)), results["context"]


def time_program(build: Path, folder: Path) -> Seconds:
    """The best wall time per item of whole processes, which take turns."""
    rows = 200_000
    angles = (2 * math.pi * i / rows for i in range(rows))
    lines = (f"{2000 * math.cos(angle):.6f},{1000 * math.sin(angle):.6f},5,5\n" for angle in angles)
    (folder / "oval.csv").write_text("x_m,y_m,w_tr_right_m,w_tr_left_m\n" + "".join(lines))
    tracks = 50_000
    jobs = {f"program/generate/threads:{n}": (tracks, f"generate --count {tracks} --threads {n}") for n in (1, 2)}
    jobs["program/import"] = (rows, "import oval.csv")
    seconds = dict.fromkeys(jobs, math.inf)
    for _ in range(REPETITIONS):
        for name, (items, arguments) in jobs.items():
            (folder / "tracks.h5").unlink(missing_ok=True)
            start = time.perf_counter()
            subprocess.run(
                [str(build / "trackgen"), *arguments.split(), "--output", "tracks.h5"],
                cwd=folder,
                capture_output=True,
                check=True,
            )
            seconds[name] = min(seconds[name], (time.perf_counter() - start) / items)
    return seconds


def three_digits(number: float) -> str:
    return f"{float(f'{number:.3g}'):g}"


def duration(seconds: float) -> str:
    unit, size = next((unit, size) for unit, size in [("ms", 1e-3), ("µs", 1e-6), ("ns", 0)] if seconds >= size)
    return f"{three_digits(seconds / (size or 1e-9))} {unit}"


def table(pattern: str, seconds: Seconds, baselines: Baselines) -> str:
    names = sorted(name for name in seconds if re.fullmatch(pattern, name))
    if not names:
        raise ValueError(f"no benchmark matches {pattern}")
    rows = [["Benchmark", "Time per item", "Compared with", "Times as fast"], ["---"] * 4]
    for name in names:
        other = baselines.get(name)
        ratio = [f"`{other}`", three_digits(seconds[other] / seconds[name])] if other else ["", ""]
        rows.append([f"`{name}`", duration(seconds[name]), *ratio])
    columns = 4 if any(name in baselines for name in names) else 2
    return "".join(f"| {' | '.join(row[:columns])} |\n" for row in rows)


def describe_machine(context: dict) -> str:
    fields = dict(re.findall(r"^(.*?)\s*: (.*)$", Path("/proc/cpuinfo").read_text(), re.MULTILINE))
    processor = f"{fields.get('model name', 'unknown')}, family {fields.get('cpu family', 'unknown')}"
    rows = [("Processor", "Cores", "SIMD", "Compiler", "Kokkos"), ("---",) * 5]
    rows.append((processor, str(context["num_cpus"]), context["simd"], context["compiler"], context["kokkos"]))
    return "".join(f"| {' | '.join(row)} |\n" for row in rows)


def main(build: Path, page: Path) -> None:
    with tempfile.TemporaryDirectory() as folder:
        seconds, baselines, context = run_benchmarks(build, Path(folder))
        seconds |= time_program(build, Path(folder))
    baselines["program/generate/threads:2"] = "program/generate/threads:1"

    def fill(comment: re.Match) -> str:
        return comment[1] + (describe_machine(context) if comment[2] == "machine" else table(comment[2], seconds, baselines))

    page.write_text(re.sub(r"(<!-- figures: (.*) -->\n)(?:\|.*\n)*", fill, page.read_text()))


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve(), Path(sys.argv[2]))
