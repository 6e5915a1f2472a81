"""Contours against gdal_contour: whole processes, on one thread and in CPU time."""
from __future__ import annotations

import json
import resource
import shutil
import tempfile
from collections import defaultdict
from pathlib import Path
from typing import Sequence

import numpy as np
from harness import BUILD, WOLD, Row, median, run
from peers import fractal_heights

SIDE = 4097
EXTENT = 2 * (SIDE - 1)
JOB = f"Contours every 10 m, {SIDE}², 1 thread"
# Lets GDAL read the same raw floats, centred on the origin.
HEADER = f"""ENVI
samples = {SIDE}
lines = {SIDE}
bands = 1
data type = 4
byte order = 0
map info = {{Arbitrary, 1.5, 1.5, {-EXTENT / 2}, {EXTENT / 2}, 2, 2}}
"""


def cpu_seconds(command: Sequence[str | Path]) -> float:
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    run(command)
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before


def vertices(path: Path) -> dict[float, np.ndarray]:
    """By level. GDAL carries its lines half a cell past the outer samples; those ends are left out."""
    lines = defaultdict(list)
    for feature in json.loads(path.read_text())["features"]:
        points = np.array(feature["geometry"]["coordinates"])[:, :2]
        lines[feature["properties"]["elevation"]].append(points[np.abs(points).max(axis=1) <= EXTENT / 2])
    return {level: np.concatenate(parts) for level, parts in lines.items()}


def agreement(ours: Path, theirs: Path) -> float:
    """The share of each one's vertices that have a twin in the other, to the centimetre."""
    own, peer = vertices(ours), vertices(theirs)
    matched = total = 0
    for level in own.keys() | peer.keys():
        pair = [side.get(level, np.empty((0, 2))) for side in (own, peer)]
        for points, others in (pair, pair[::-1]):
            # Four staggered grids, since twins may round apart on any one.
            found = np.zeros(len(points), bool)
            for shift in ((0.25, 0.25), (0.25, 0.75), (0.75, 0.25), (0.75, 0.75)):
                found |= np.isin(*(np.floor(p * 100 + shift) @ (1, 1e7) for p in (points, others)))
            matched += int(found.sum())
            total += len(points)
    return matched / total


def measure() -> list[Row]:
    if not shutil.which("gdal_contour"):
        return [Row(JOB, note="skipped: gdal_contour is not installed (gdal-bin)")]
    with tempfile.TemporaryDirectory() as folder:
        heights, ours, theirs = (Path(folder, name) for name in ("a.r32", "ours.geojson", "theirs.geojson"))
        fractal_heights(SIDE).tofile(heights)
        heights.with_suffix(".hdr").write_text(HEADER)
        gdal: list[str | Path] = ["gdal_contour", "-q", "-i", "10", "-a", "elevation", heights]
        traced = median(lambda: cpu_seconds([BUILD / "bench" / "contours", heights, str(SIDE)]))
        gdal_traced = median(lambda: cpu_seconds([*gdal, "-f", "Memory", "unused"]))
        written = cpu_seconds([WOLD, "contours", "--dem", heights, "--dem-size", str(EXTENT), "--extent", str(EXTENT),
                               "--resolution", str(SIDE), "--threads", "1", "--output", ours])
        gdal_written = cpu_seconds([*gdal, "-3d", "-lco", "COORDINATE_PRECISION=3", theirs])
        share = agreement(ours, theirs)
    if share < 0.9999:
        raise AssertionError(f"only {share:.3%} of the vertices agree with GDAL's")
    return [Row(f"{JOB}, in memory", traced, "gdal_contour", gdal_traced, "3x"),
            Row(f"{JOB}, to GeoJSON", written, "gdal_contour", gdal_written, "3x",
                note=f"{share:.3%} of vertices agree within 1 cm")]
