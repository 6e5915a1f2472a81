"""Filling hollows and accumulating flow, against richdem, on one thread and in CPU time."""
from __future__ import annotations

import tempfile
from pathlib import Path

import numpy as np
from harness import BUILD, Row, median, run
from peers import conda_python, fractal_heights

SIDE = 2049
JOB = f"Fill and flow accumulation, {SIDE}², 1 thread"

RICHDEM = """
import os, sys, time
os.environ["OMP_NUM_THREADS"] = "1"
import numpy, richdem
heights, side, filled = sys.argv[1:]
dem = richdem.rdarray(numpy.fromfile(heights, "f4").reshape(int(side), -1), no_data=-9999)
dem.geotransform = [0, 2, 0, 0, 0, -2]
os.dup2(os.open(os.devnull, os.O_WRONLY), 2)  # its progress bars
start = time.process_time()
richdem.FillDepressions(dem, epsilon=False, in_place=True)
richdem.FlowAccumulation(dem, method="D8")
print(time.process_time() - start)
numpy.asarray(dem).tofile(filled)
"""


def seconds(command: list[str | Path]) -> float:
    return median(lambda: float(run(command).output.split()[-1]))


def measure() -> list[Row]:
    python = conda_python("richdem", "setuptools<80")
    if python is None:
        return [Row(JOB, note="skipped: richdem could not be installed with micromamba")]
    with tempfile.TemporaryDirectory() as folder:
        heights, ours, theirs = (Path(folder, name) for name in ("heights", "ours", "theirs"))
        ground = fractal_heights(SIDE)
        ground.tofile(heights)
        own = seconds([BUILD / "bench" / "drainage", heights, str(SIDE), ours])
        peer = seconds([python, "-W", "ignore", "-c", RICHDEM, heights, str(SIDE), theirs])
        filled = np.fromfile(ours, "f4")
        if not np.array_equal(filled, np.fromfile(theirs, "f4")):
            raise AssertionError("the filled heights differ from richdem's")
    raised = (filled > ground.ravel()).mean()
    return [Row(JOB, own, "richdem", peer, "3x", note=f"{raised:.0%} of cells raised, to the same heights")]
