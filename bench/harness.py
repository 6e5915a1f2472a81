"""What the benchmarks share. Each bench/NAME.py has `measure() -> list[Row]`; run.py prints them."""
from __future__ import annotations

import os
import statistics
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Callable, Sequence

ROOT = Path(__file__).resolve().parent.parent
BUILD = ROOT / "build"
WOLD = BUILD / "wold"


@dataclass
class Row:
    """One job, timed in Wold and, in the same run, in a peer. A skipped row has only its note."""

    job: str
    seconds: float | None = None
    peer: str = ""
    peer_seconds: float | None = None
    target: str = ""  # such as "10x" or "under 20 ms"
    peak_mb: float | None = None
    note: str = ""


@dataclass
class Run:
    seconds: float
    peak_mb: float
    output: str


def run(command: Sequence[str | Path]) -> Run:
    """Runs a whole process, which must succeed, and measures it from outside."""
    start = time.perf_counter()
    with subprocess.Popen([str(word) for word in command], stdout=subprocess.PIPE, text=True) as process:
        assert process.stdout is not None
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, process.args, output)
    return Run(time.perf_counter() - start, usage.ru_maxrss * 1024 / 1e6, output)


def median(measurement: Callable[[], float], repeats: int = 3) -> float:
    return statistics.median(measurement() for _ in range(repeats))
