"""Fractal gradient noise against stb_perlin, on one thread and in CPU time."""
from __future__ import annotations

import json

from harness import BUILD, Row, run

JOB = "Noise, a million sample-octaves, 1 thread"


def measure() -> list[Row]:
    result = json.loads(run([BUILD / "bench" / "noise"]).output)
    if "missing" in result:
        return [Row(JOB, note=f"skipped: built without {result['missing']}")]
    note = f"{result['simd']}; Wold's noise is 2D, and stb_perlin has only 3D"
    return [Row(JOB, result["wold"] / 1000, "stb_perlin", result["stb"] / 1000, "8x", note=note)]
