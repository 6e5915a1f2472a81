"""Whole bakes, each a whole process into an empty folder, beside the NumPy baseline."""
from __future__ import annotations

import json
import sys
import tempfile
from pathlib import Path

from harness import BUILD, ROOT, WOLD, Row, Run, run

TILES = ("--ground", "tiles", "--forest", "tiles")


def middle_run(command: list[str | Path], repeats: int) -> Run:
    """Of several runs, the one of median time. A new folder's name ends each command."""
    runs = []
    for _ in range(repeats):
        with tempfile.TemporaryDirectory(dir=BUILD) as folder:
            runs.append(run([*command, Path(folder) / "world"]))
    return sorted(runs, key=lambda one: one.seconds)[repeats // 2]


def bake(*options: str | Path, repeats: int = 7) -> Run:
    return middle_run([WOLD, "bake", "--json", *options, "--output"], repeats)


def contents(baked: Run) -> str:
    summary = json.loads(baked.output)
    return f"{summary['trees']:,} trees, {summary['tiles']} tiles, {summary['bytes'] / 1e6:.1f} MB on disk"


def measure() -> list[Row]:
    baseline = middle_run([sys.executable, ROOT / "bench/numpy_baseline.py"], 3)
    field, tiles, single = bake(), bake(*TILES), bake("--threads", "1")
    showcase = bake(ROOT / "examples/showcase.json", repeats=3)
    tenfold = bake("--extent", str(round(4096 * 10**0.5)), repeats=3)
    stages = json.loads(field.output)["stages"]
    return [
        Row("Default world", field.seconds, "NumPy baseline", baseline.seconds, "30x, 200 MB", field.peak_mb, contents(field)),
        *(Row(f"- stage: {name}", seconds) for name, seconds in stages.items()),
        Row("Default world in tiles", tiles.seconds, "NumPy baseline", baseline.seconds, "12x, 30 MB on disk", tiles.peak_mb, contents(tiles)),
        Row("Default world, all cores", field.seconds, "one thread", single.seconds, "1.7x on 2 cores"),
        Row("Default world", field.seconds, "the showcase", showcase.seconds, "5x at most"),
        Row("Default world", field.seconds, "ten times its area", tenfold.seconds, "12x at most"),
    ]
