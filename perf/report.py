"""Runs a command that fills a build folder, tests and times that, and writes one page, whatever fails.

With --docs, the figures also go into that page of the manual. There, a comment `<!-- figures: PATTERN -->` is followed
by the table of the benchmarks whose names match.
"""

from __future__ import annotations

import argparse
import json
import math
import os
import platform
import re
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

REPETITIONS = 5
Seconds = dict[str, float]
Baselines = dict[str, str]


def output_of(*command: object, **variables: str) -> tuple[bool, str]:
    """Whether it succeeds, and all that it prints, which is also shown."""
    words, environment, lines = [str(word) for word in command], {**os.environ, **variables}, []
    with subprocess.Popen(
        words, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, env=environment, text=True, errors="replace"
    ) as process:
        for line in process.stdout or []:
            sys.stderr.write(line)
            lines.append(line)
    return process.returncode == 0, "".join(lines)


def run_benchmarks(build: Path, folder: Path) -> tuple[Seconds, Baselines, dict, str]:
    """Each benchmark's best time per item and its baseline, Google Benchmark's context, and what failed."""
    options = [f"repetitions={REPETITIONS}", "min_time=0.05", "enable_random_interleaving=true", f"out={folder}/run.json"]
    _, printed = output_of(
        build / "perf/trackgen_perf", *(f"--benchmark_{option}" for option in options), OMP_NUM_THREADS="1"
    )
    if "Ratios of items" not in printed:
        return {}, {}, {}, printed or "The benchmarks ended without a word."
    results = json.loads((folder / "run.json").read_text())
    seconds: Seconds = {}
    failures = set()
    for run in results["benchmarks"]:
        name = run["run_name"].removesuffix("/real_time")
        if "error_message" in run:
            failures.add(f"{name}: {run['error_message']}\n")
        elif run["run_type"] == "iteration":
            seconds[name] = min(seconds.get(name, math.inf), 1 / run["items"])
    baselines = dict(re.findall(r"^ *[\d.]+  (\S+) to (\S+)$", printed, re.MULTILINE))
    return seconds, baselines, results["context"], "".join(sorted(failures))


def time_program(build: Path, folder: Path) -> Seconds:
    """The best wall time per item of whole processes, which take turns."""
    rows = 200_000
    angles = (2 * math.pi * i / rows for i in range(rows))
    lines = (f"{2000 * math.cos(angle):.6f},{1000 * math.sin(angle):.6f},5,5\n" for angle in angles)
    (folder / "oval.csv").write_text("x_m,y_m,w_tr_right_m,w_tr_left_m\n" + "".join(lines))
    tracks = 50_000
    jobs = {f"program/generate/threads:{n}": (tracks, f"generate --count {tracks} --threads {n}") for n in (1, 2)}
    jobs["program/import"] = (rows, "import oval.csv")
    jobs["program/line/grand-prix"] = (1000, "line circuits.h5 --threads 1")
    circuits = "generate --preset grand-prix --count 1000 --output circuits.h5"
    subprocess.run([str(build / "trackgen"), *circuits.split()], cwd=folder, capture_output=True, check=True)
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
    name = fields.get("model name", f"{platform.machine()}, part {fields.get('CPU part', 'unknown')}")
    processor = name + (f", family {fields['cpu family']}, model {fields['model']}" if "cpu family" in fields else "")
    rows: list[tuple[str, ...]] = [("Processor", "Cores", "SIMD", "Compiler", "Kokkos"), ("---",) * 5]
    rows.append((processor, str(os.cpu_count()), *(context.get(key, "unknown") for key in ("simd", "compiler", "kokkos"))))
    return "".join(f"| {' | '.join(row)} |\n" for row in rows)


def describe_software() -> str:
    commands = [
        ["git", "-C", str(Path(__file__).parent), "describe", "--always", "--dirty"],
        ["nvidia-smi", "--query-gpu=name,compute_cap,memory.total,driver_version", "--format=csv"],
        ["nvcc", "--version"],
        ["rocm-smi", "--showproductname"],
        ["hipcc", "--version"],
    ]
    answers = [subprocess.run(words, capture_output=True, text=True).stdout for words in commands if shutil.which(words[0])]
    return platform.platform() + "\n" + "".join(answers)


def section(title: str, text: str, most_lines: int = 200) -> str:
    return f"\n## {title}\n\n````text\n" + "\n".join(text.splitlines()[-most_lines:]) + "\n````\n"


def main(build: Path, report: Path, command: list[str], docs: Path | None) -> bool:
    """Returns whether all went well."""
    seconds: Seconds = {}
    baselines: Baselines = {}
    context: dict = {}
    passed, printed = output_of(*command)
    if passed:
        passed, printed = output_of("ctest", "--test-dir", build, "-LE", "package", "--output-on-failure", "--timeout", 1200)
        results = "".join(re.findall(r"^ *\d+/\d+ (Test .*\n)", printed, re.MULTILINE))
        body = section("The tests passed" if passed else "TESTS FAILED", results)
        if not passed:
            body += section(
                "What they printed", re.sub(r"(?m)^ *(Start +\d+:|\d+/\d+ Test .* Passed).*\n", "", printed), 600
            )
        with tempfile.TemporaryDirectory() as folder:
            seconds, baselines, context, failures = run_benchmarks(build, Path(folder))
            try:
                seconds |= time_program(build, Path(folder)) if (build / "trackgen").exists() else {}
            except subprocess.CalledProcessError as error:
                failures += f"{error}\n{error.stderr.decode(errors='replace')}"
        baselines["program/generate/threads:2"] = "program/generate/threads:1"
        passed = passed and not failures
        body += section("BENCHMARKS FAILED", failures) if failures else ""
        body += f"\n## Benchmarks\n\nThe best of {REPETITIONS}.\n\n{table('.*', seconds, baselines)}" if seconds else ""
    else:
        body = section("THE BUILD FAILED", printed)
    report.parent.mkdir(exist_ok=True)
    report.write_text(
        f"# trackgen: {build.name}\n\n{describe_machine(context)}{section('Software', describe_software())}{body}"
    )
    print(f"wrote {report}")

    def fill(comment: re.Match) -> str:
        return comment[1] + (describe_machine(context) if comment[2] == "machine" else table(comment[2], seconds, baselines))

    if docs and passed:
        docs.write_text(re.sub(r"(<!-- figures: (.*) -->\n)(?:\|.*\n)*", fill, docs.read_text()))
    return passed


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path)
    parser.add_argument("report", type=Path)
    parser.add_argument("command", nargs="+")
    parser.add_argument("--docs", type=Path)
    sys.exit(0 if main(**vars(parser.parse_args())) else 1)
