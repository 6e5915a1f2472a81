"""Reads a baked field forest as OpenGLContext would, checks its arrays, and prints figures as JSON."""
import json
import sys
from pathlib import Path

import numpy as np
from PIL import Image


def foliage_triangles(folder, species):
    mesh = np.load(folder / species["mesh"])
    for part in "ob":
        positions, normals, uvs, indices = (mesh[part + name] for name in "PNUI")
        assert positions.shape == normals.shape == (len(uvs), 3) and uvs.shape[1] == 2
        assert indices.ndim == 1 and len(indices) % 3 == 0 and indices.max() < len(positions)
    assert abs(mesh["bP"][:, 1].max() - 1) < 1e-4
    for key in ("solidTexture", "foliageTexture", "impostor", "crown"):
        Image.open(folder / species[key]).load()
    return len(mesh["bI"]) // 3


def field_under(folder, terrain, x, z):
    """Height, and slope in degrees, of the field's triangles."""
    field = terrain["base"] + terrain["relief"] * np.asarray(Image.open(folder / terrain["height"]), float) / 65535
    step = terrain["extent"] / (len(field) - 1)
    (i, u), (j, v) = (np.divmod((axis + terrain["extent"] / 2) / step, 1) for axis in (x, z))
    i, j = i.astype(int), j.astype(int)
    nw, ne, sw, se = field[j, i], field[j, i + 1], field[j + 1, i], field[j + 1, i + 1]
    near = u + v <= 1
    y = np.where(near, nw + u * (ne - nw) + v * (sw - nw), se + (1 - u) * (sw - se) + (1 - v) * (ne - se))
    rise = np.where(near, np.hypot(ne - nw, sw - nw), np.hypot(sw - se, ne - se))
    return y, np.degrees(np.arctan(rise / step))


def closest_pair(x, z):
    order = np.argsort(x)
    x, z, least, apart = x[order], z[order], np.inf, 1
    while apart < len(x) and (x[apart:] - x[:-apart]).min() < least:
        least = min(least, np.hypot(x[apart:] - x[:-apart], z[apart:] - z[:-apart]).min())
        apart += 1
    return least


def nearest_to_open_road(road, x, z):
    line = np.array(road["centreline"])
    station = np.concatenate([[0], np.cumsum(np.linalg.norm(np.diff(line, axis=0), axis=1))])
    in_open = np.ones(len(line), bool)
    for span in road["structures"]:
        in_open &= (span["kind"] != "tunnel") | (station < span["from"]) | (station > span["to"])
    return min(np.hypot(x - point[0], z - point[2]).min() for point in line[in_open])


def measure(folder):
    extras = json.loads((folder / "tileset.json").read_text())["extras"]
    table = np.load(folder / extras["vegetation"]["trees"])
    count = extras["vegetation"]["count"]
    assert {name: (array.dtype, array.shape) for name, array in table.items()} == {
        "positions": (np.float32, (count, 3)), "yaws": (np.float32, (count,)),
        "heights": (np.float32, (count,)), "species": (np.int32, (count,))}
    if not count:
        return {"count": 0}
    x, y, z = table["positions"].astype(float).T
    ground, slope = field_under(folder, extras["terrain"], x, z)
    light = np.asarray(Image.open(folder / extras["canopy"]["image"])) / 255
    column, row = (np.round((axis / extras["terrain"]["extent"] + 0.5) * (len(light) - 1)).astype(int) for axis in (x, z))
    species = extras["vegetation"]["species"]
    return {
        "count": count, "closest": closest_pair(x, z), "lowest": y.min(), "steepest": slope.max(),
        "furthestOffGround": np.abs(y - ground).max(),
        "nearestToOpenRoad": min((nearest_to_open_road(road, x, z) for road in extras.get("roads", [])), default=None),
        "perSpecies": np.bincount(table["species"]).tolist(),
        "medianHeights": [float(np.median(table["heights"][table["species"] == i])) for i in range(len(species))],
        "foliageTriangles": [foliage_triangles(folder, one) for one in species],
        "lightUnderTrees": light[row, column].mean(), "mostLight": light.max()}


if __name__ == "__main__":
    print(json.dumps(measure(Path(sys.argv[1]))))
