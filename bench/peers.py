"""Peers from conda-forge and npm, and ground to give them."""
from __future__ import annotations

import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import numpy.typing as npt
from harness import BUILD


def conda_python(package: str, *also: str) -> Path | None:
    """A Python that has the package, installed under build/ on first use; None if it cannot be."""
    prefix = BUILD / "peers" / package
    python = prefix / "bin" / "python"
    if not python.exists() and shutil.which("micromamba"):
        print(f"Installing {package} from conda-forge into {prefix}", file=sys.stderr)
        command = ["micromamba", "create", "-y", "-q", "-p", str(prefix), "-c", "conda-forge", package, *also]
        if subprocess.run(command, stdout=subprocess.DEVNULL, check=False).returncode:
            return None
    return python if python.exists() else None


def fractal_heights(side: int) -> npt.NDArray[np.float32]:
    """Rough hills with 400 m of relief, and hollows of every size."""
    size = side - 1
    frequency = np.hypot(*np.meshgrid(np.fft.rfftfreq(size), np.fft.fftfreq(size)))
    phase = np.random.default_rng(1).uniform(0, 2 * np.pi, frequency.shape)
    heights = np.fft.irfft2(np.exp(1j * phase) * np.maximum(frequency, 2 / size) ** -1.8)
    return np.pad(400 * (heights - heights.min()) / np.ptp(heights), (0, 1), "wrap").astype(np.float32)


def npm_package(package: str, version: str) -> Path | None:
    """The package's folder, installed under build/ on first use; None if it cannot be."""
    prefix = BUILD / "peers" / package
    folder = prefix / "node_modules" / package
    if not folder.exists() and shutil.which("npm"):
        print(f"Installing {package} from npm into {prefix}", file=sys.stderr)
        command = ["npm", "install", "--silent", "--ignore-scripts", "--prefix", str(prefix), f"{package}@{version}"]
        subprocess.run(command, stdout=subprocess.DEVNULL, check=False)
    return folder if folder.exists() else None
