"""Times threads, larger problems and a large frame, for docs/performance.md."""

import subprocess
import sys
import tempfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from functools import partial
from operator import attrgetter
from pathlib import Path

from pages import rewrite, table
from timing import PROCESSORS, Timed, figure, gain, in_rounds, in_turns, middle, run

MANY_CORES = "resnet18 --set chips=1 --set chip.cores=16"
FRAME = "yolov3 --set workload.input_size=1920x1088 --set chip.sram.size=8MiB --set chips=4"


@contextmanager
def rivals(count: int) -> Iterator[None]:
    """Keeps so many other processes busy on the two processors that the runs use."""
    allowed = ",".join(map(str, PROCESSORS[-2:]))
    with ExitStack() as stack:
        for _ in range(count):
            loop = ["taskset", "--cpu-list", allowed, "sh", "-c", "while :; do :; done"]
            stack.callback(stack.enter_context(subprocess.Popen(loop)).kill)
        yield


def two_at_once(arguments: str) -> Timed:
    """The later to end of two runs that share nothing but the two processors."""
    with ThreadPoolExecutor(2) as pool:
        return max(pool.map(partial(run, processors=2), [arguments] * 2), key=attrgetter("seconds"))


def threads_row(name: str, arguments: str, busy: int) -> list[str]:
    one, two = [f"{arguments} --threads {threads}" for threads in [1, 2]]
    ways = {"B": partial(run, one, 2), "C": partial(run, two, 2)}
    if not busy:
        ways = {"A": partial(run, one, 1), **ways, "D": partial(two_at_once, one)}
    with rivals(busy):
        runs = dict(zip(ways, in_turns(1 if busy else 7, *ways.values()), strict=True))
    if len({each.output for way in runs.values() for each in way}) != 1:
        sys.exit(f"The JSON of {arguments} depends on the threads")
    seconds = [figure(middle(runs[way]).seconds) if way in runs else "" for way in "ABCD"]
    gains = [
        gain(runs[slow], runs[quick], work) if slow in runs else ""
        for slow, quick, work in [("A", "C", 1), ("B", "C", 1), ("A", "D", 2)]
    ]
    threaded = middle(runs["C"])
    in_use = figure(threaded.processor_seconds / threaded.seconds)
    return [name, str(busy), *seconds, *gains, in_use]


def threads() -> str:
    run(f"{MANY_CORES} --inferences 1")  # which may build its core
    cases = [
        ("`resnet50`, two chips, 16 inferences", "resnet50 --inferences 16"),
        ("`resnet18`, 16 cores, 4 inferences", MANY_CORES),
    ]
    heads = ["", "Rivals", *"ABCD", "A / C", "B / C", "2 A / D", "Processors used in C"]
    rows = [threads_row(*case, busy) for case in cases for busy in [0, 4]]
    return table(heads, rows, range(1, len(heads)))


def chain(folder: Path, layers: int) -> Path:
    file = folder / f"chain{layers}.yaml"
    layer = "  - {op: conv, out: 64, kernel: 3, pad: 1, activation: relu}\n"
    file.write_text("input: [28, 28, 64]\nlayers:\n" + layer * layers)
    return file


def growth(folder: Path) -> str:
    rows = []
    for name, small, large in [
        ("4 to 40 inferences of `resnet18`", "resnet18", "resnet18 --inferences 40"),
        ("20 to 200 layers", str(chain(folder, 20)), str(chain(folder, 200))),
        ("2 to 20 chips, `resnet18`", "resnet18", "resnet18 --set chips=20"),
    ]:
        for engine in ["rtl", "fast"]:
            before, after = in_rounds(
                3, *[partial(run, f"{size} --engine {engine}") for size in [small, large]]
            )
            seconds = [before.seconds, after.seconds, after.seconds / before.seconds]
            figures = [*seconds, before.mebibytes, after.mebibytes]
            rows.append([name, f"`{engine}`", *map(figure, figures)])
    heads = ["Ten times", "Engine", "Seconds before", "After", "Ratio", "MiB before", "After"]
    return table(heads, rows, range(2, 7))


def frame() -> str:
    one = run(f"{FRAME} --inferences 1", processors=2)
    macs = one.report["workload"]["macs"]
    row = [f"{macs:,}", str(one.report["verified"]).lower(), figure(one.seconds)]
    return table(["MACs", "Verified", "Seconds", "MiB"], [[*row, figure(one.mebibytes)]], [0, 2, 3])


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        tables = [threads(), growth(Path(scratch)), frame()]
    print(*tables, sep="\n")
    rewrite("performance.md", "benchmark scale", tables)
