"""Times both engines against bare arrays and other simulators, for docs/performance.md."""

import json
import math
import subprocess

from pages import ROOT, Report, rewrite, table
from timing import Timed, figure, gain, in_rounds, in_turns, middle, run, timed

ARRAY_MACS = 32 * 32
BASELINE_CYCLES = 1_000_000
OWN_CYCLES = 20_000_000


def array(name: str, cycles: int) -> Timed:
    return timed([ROOT / f"build/benchmarks/{name}_benchmark", str(cycles)])


def macs_of(report: Report) -> int:
    return int(report["workload"]["macs"] * report["inferences"])


def against_arrays() -> str:
    baseline, rtl, own, fast, frame = in_turns(
        11,
        lambda: array("baseline", BASELINE_CYCLES),
        lambda: run("resnet50 --threads 1"),
        lambda: array("own_array", OWN_CYCLES),
        lambda: run("resnet50 --engine fast"),
        lambda: run("yolov3 --set workload.input_size=1920x1088 --engine fast"),
    )
    baseline_macs = ARRAY_MACS * BASELINE_CYCLES
    rows = []
    for name, runs, macs in [
        ("the baseline array", baseline, baseline_macs),
        ("**`rtl`, `resnet50`**", rtl, macs_of(rtl[0].report)),
        ("our array alone", own, ARRAY_MACS * OWN_CYCLES),
        ("`fast`, `resnet50`", fast, macs_of(fast[0].report)),
        ("`fast`, `yolov3` at 1920x1088", frame, macs_of(frame[0].report)),
    ]:
        one = middle(runs)
        cells = [figure(one.seconds), figure(macs / one.seconds / 1e6)]
        times = gain(baseline, runs, macs / baseline_macs)
        rows.append([name, *cells, times, figure(one.mebibytes)])
    return table(["", "Seconds", "M MAC/s", "Times the baseline", "MiB"], rows, range(1, 5))


def convolutions_of(workload: str) -> list[list[int]]:
    """Its layers that multiply, as scripts/peers.py takes them."""
    command = [str(ROOT / "build/chiplane"), "inspect", workload, "--json", "-"]
    found = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)
    shapes = {one["name"]: one["shape"] for one in found["workload"]["inputs"] + found["layers"]}
    layers = []
    for layer in filter(lambda one: one["macs"] > 0, found["layers"]):
        input_side, _, inputs = shapes[layer["inputs"][0]]
        side, _, filters = layer["shape"]
        kernel = math.isqrt(layer["weights"] // (inputs * filters))
        if (side * kernel) ** 2 * inputs * filters != layer["macs"]:
            raise ValueError(f"{layer['name']} is not a square convolution")
        layers.append([side, kernel, input_side // side, inputs, filters])
    return layers


def against_peers() -> str:
    layers = json.dumps(convolutions_of("resnet18"))
    ours = "resnet18 --set chips=1 --inferences 1"
    rtl, fast = in_rounds(5, lambda: run(ours), lambda: run(f"{ours} --engine fast"))
    scalesim, zigzag = [
        timed([ROOT / "build/peers/bin/python", ROOT / "scripts/peers.py", name, layers])
        for name in ["scalesim", "zigzag"]
    ]
    rows = [
        [name, figure(one.seconds), figure(scalesim.seconds / one.seconds)]
        + [figure(one.mebibytes), f"{cycles:,}"]
        for name, one, cycles in [
            ("SCALE-Sim", scalesim, int(scalesim.output.split()[-1])),
            ("ZigZag", zigzag, int(zigzag.output.split()[-1])),
            ("**`rtl`**", rtl, rtl.report["total_cycles"]),
            ("**`fast`**", fast, fast.report["total_cycles"]),
        ]
    ]
    return table(["", "Seconds", "Times SCALE-Sim", "MiB", "Cycles found"], rows, range(1, 5))


if __name__ == "__main__":
    tables = [against_arrays(), against_peers()]
    print(*tables, sep="\n")
    rewrite("performance.md", "benchmark speed", tables)
