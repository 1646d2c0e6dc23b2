"""Times whole programs, for the benchmarks."""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from pages import ROOT, Report

PROCESSORS = sorted(os.sched_getaffinity(0))


@dataclass(frozen=True)
class Timed:
    seconds: float
    processor_seconds: float
    mebibytes: float  # the peak of its largest process
    output: str

    @property
    def report(self) -> Report:
        report: Report = json.loads(self.output)
        return report


def timed(command: Sequence[str | Path], processors: int = 1) -> Timed:
    """From its start to its exit, confined to so many processors, in an empty folder."""
    print(" ".join(map(str, command))[:200], file=sys.stderr)
    if len(PROCESSORS) < processors:
        sys.exit(f"This needs {processors} processors")
    allowed = ",".join(map(str, PROCESSORS[-processors:]))
    with tempfile.TemporaryDirectory() as folder:
        # A process that Python forks would start with Python's own peak.
        measured = ["taskset", "--cpu-list", allowed, "time", "-f", "%U %S %M", "-o", "usage"]
        start = time.perf_counter()
        done = subprocess.run([*measured, *command], cwd=folder, capture_output=True, text=True)
        seconds = time.perf_counter() - start
        if done.returncode != 0:
            sys.exit(f"It failed:\n{done.stderr}")
        user, system, peak = map(float, Path(folder, "usage").read_text().split())
        return Timed(seconds, user + system, peak / 1024, done.stdout)


def run(arguments: str, processors: int = 1) -> Timed:
    """Of `chiplane run edge`."""
    program = ROOT / "build/chiplane"
    return timed([program, "run", "edge", *arguments.split(), "--quiet", "--json", "-"], processors)


def middle(runs: Sequence[Timed]) -> Timed:
    return sorted(runs, key=lambda one: one.seconds)[len(runs) // 2]


def in_turns(rounds: int, *measures: Callable[[], Timed]) -> list[Sequence[Timed]]:
    """The runs of each. They take turns, so that a drift in the machine's speed falls on all."""
    all_rounds = [[measure() for measure in measures] for _ in range(rounds)]
    return list(zip(*all_rounds, strict=True))


def in_rounds(rounds: int, *measures: Callable[[], Timed]) -> list[Timed]:
    """The median of each."""
    return [middle(runs) for runs in in_turns(rounds, *measures)]


def gain(slow: Sequence[Timed], quick: Sequence[Timed], work: float = 1) -> str:
    """Of the medians, when `quick` does `work` times as much; then the range of the rounds."""
    of_medians = figure(work * middle(slow).seconds / middle(quick).seconds)
    each = [work * one.seconds / other.seconds for one, other in zip(slow, quick, strict=True)]
    if slow is quick or len(each) == 1:
        return of_medians
    return f"{of_medians} ({figure(min(each))} to {figure(max(each))})"


def figure(number: float) -> str:
    """To three digits, or whole."""
    return f"{number:,.0f}" if number >= 100 else f"{number:#.3g}"
