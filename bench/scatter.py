"""Scattering and thinning, against fast-2d-poisson-disk-sampling, on one thread and in CPU time.

Both make as many points, the same least distance apart. The peer packs them as tightly as it can,
and so into a smaller square; it gives them no height, turn or size.
"""
from __future__ import annotations

import json
import math

from harness import BUILD, Row, median, run
from peers import npm_package

PEER = "fast-2d-poisson-disk-sampling"
JOB = "500,000 trees scattered and thinned, 1 thread"
PEER_DENSITY = 0.87  # points in a square whose side is their least distance

PEER_SCRIPT = """
const [folder, side, radius] = process.argv.slice(1);
const Sampler = require(folder);
const start = process.cpuUsage();
const points = new Sampler({ shape: [+side, +side], radius: +radius }).fill();
const { user, system } = process.cpuUsage(start);
console.log(JSON.stringify({ count: points.length, seconds: (user + system) / 1e6 }));
"""


def scatter(ground: str) -> dict[str, float]:
    figures: dict[str, float] = json.loads(run([BUILD / "bench" / "scatter", ground]).output)
    return figures


def measure() -> list[Row]:
    folder = npm_package(PEER, "1.0.3")
    if folder is None:
        return [Row(JOB, note=f"skipped: {PEER} could not be installed with npm")]
    ours = scatter("level")
    side = ours["apart"] * math.sqrt(ours["count"] / PEER_DENSITY)

    def peer_seconds() -> float:
        theirs = json.loads(run(["node", "-e", PEER_SCRIPT, folder, str(side), str(ours["apart"])]).output)
        return float(theirs["seconds"] * ours["count"] / theirs["count"])

    on_hills = median(lambda: scatter("hills")["seconds"])
    note = f"{ours['count']:,.0f} on level ground; {on_hills * 1e3:.0f} ms with each one's height from the procedural base"
    return [Row(JOB, median(lambda: scatter("level")["seconds"]), PEER, median(peer_seconds), "30x", note=note)]
