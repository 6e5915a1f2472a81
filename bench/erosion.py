"""A step of stream-power erosion with diffusion, against fastscapelib-f2py, on one thread and in CPU time.

The peer runs its quickest model: one receiver for each cell, and no sediment.
"""
from __future__ import annotations

import tempfile
from pathlib import Path

import numpy as np
from harness import BUILD, Row, run
from peers import conda_python, fractal_heights

SIDE, SPACING, STEPS, INCISION, DIFFUSION = 2049, 2.0, 5, 0.1, 0.5
PEER = "fastscapelib-f2py"
JOB = f"Erosion step, {SIDE}², 1 thread"

FASTSCAPE = """
import sys, time
import numpy, fastscapelib_fortran as fs
path, side, spacing, steps, incision, diffusion = sys.argv[1], *map(float, sys.argv[2:])
heights = numpy.fromfile(path, "f4").astype("f8")
everywhere = numpy.ones_like(heights)
fs.fastscape_init()
fs.fastscape_set_nx_ny(int(side), int(side))
fs.fastscape_setup()
fs.fastscape_set_xl_yl(spacing * (side - 1), spacing * (side - 1))
fs.fastscape_set_dt(1.0)
fs.fastscape_set_bc(1111)
fs.fastscape_init_h(heights)
fs.fastscape_set_erosional_parameters(incision * everywhere, -1, 0.5, 1, diffusion * everywhere, -1, 0, 0, -2)
start = time.process_time()
for _ in range(int(steps)):
    fs.fastscape_execute_step()
print(time.process_time() - start)
fs.fastscape_copy_h(heights)
heights.astype("f4").tofile(path)
"""


def measure() -> list[Row]:
    python = conda_python(PEER)
    if python is None:
        return [Row(JOB, note=f"skipped: {PEER} could not be installed with micromamba")]
    ground = fractal_heights(SIDE).ravel()
    settings = [str(value) for value in (SIDE, SPACING, STEPS, INCISION, DIFFUSION)]
    programs: list[list[str | Path]] = [[BUILD / "bench" / "erosion"], [python, "-c", FASTSCAPE]]
    seconds, wear = [], []
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "heights")
        for program in programs:
            ground.tofile(path)
            seconds.append(float(run([*program, path, *settings]).output.split()[-1]) / STEPS)
            wear.append(np.maximum(ground - np.fromfile(path, "f4"), 0))
    note = (
        f"mean wear {wear[0].mean():.2f} m, against {wear[1].mean():.2f} m; "
        f"correlation {np.corrcoef(wear)[0, 1]:.2f}"
    )
    return [Row(JOB, seconds[0], PEER, seconds[1], "5x", note=note)]
