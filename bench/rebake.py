"""A re-bake after one stroke, beside a clean bake of the same project."""
from __future__ import annotations

import json
import math
import statistics
import tempfile
from pathlib import Path

from harness import BUILD, WOLD, Row, run

STROKES = 3


def away_from(road: list[list[float]], extent: float) -> list[list[float]]:
    """Places on a diagonal of the world that are over 600 m from a road."""
    places = [[share * extent / 20, share * extent / 31] for share in range(-8, 9)]
    return [place for place in places if min(math.dist(place, (x, z)) for x, _, z in road) > 600]


def stroke_row(job: str, extent: int, options: list[str], target: str) -> Row:
    with tempfile.TemporaryDirectory(dir=BUILD) as name:
        folder = Path(name)
        path, world = folder / "project.json", folder / "world"
        # A generated circuit searches the whole land, so a stroke could move it. Drawn, it stays.
        corners = [[0.32 * extent * math.cos(i * math.tau / 7), 0.25 * extent * math.sin(i * math.tau / 7)] for i in range(7)]
        edits: list[dict[str, object]] = []
        project = {"wold": 1, "extent": extent, "source": {"edits": edits}, "roads": [{"points": corners, "closed": True}]}
        path.write_text(json.dumps(project))
        clean = run([WOLD, "bake", path, "--output", world, "--json", *options])
        road = json.loads((world / "tileset.json").read_text())["extras"]["roads"][0]["centreline"]
        again = []
        for place in away_from(road, extent)[:STROKES]:
            edits.append({"kind": "sculpt", "centre": place, "radius": 100, "amount": 10})
            path.write_text(json.dumps(project))
            again.append(run([WOLD, "bake", path, "--output", world, "--json", *options]))
    summary = json.loads(again[-1].output)
    return Row(job, statistics.median(one.seconds for one in again), "a clean bake", clean.seconds, target,
               again[-1].peak_mb, f"{summary['reused']} of {summary['tiles']} tiles reused")


def measure() -> list[Row]:
    return [
        stroke_row("Re-bake after a 100 m stroke, 16 km in tiles", 16000, ["--ground", "tiles", "--forest", "tiles"], "10x"),
        stroke_row("Re-bake after a 100 m stroke, 4 km field", 4096, [], ""),
    ]
