import { decode } from 'fast-png';
import { MathUtils, type Vector3 } from 'three';
import type { TerrainInfo } from './manifest';

const MAX_SIDE = 4097;

/** The ground's heights: a square of samples centred on the origin, row by row from the north. */
export class Heights {
  /** Metres between samples. */
  readonly spacing: number;
  readonly lowest: number;
  readonly highest: number;

  constructor(
    readonly values: Float32Array,
    readonly side: number,
    readonly extent: number,
  ) {
    this.spacing = extent / (side - 1);
    let lowest = Infinity;
    let highest = -Infinity;
    for (let i = 0; i < values.length; i++) {
      if (values[i] < lowest) lowest = values[i];
      if (values[i] > highest) highest = values[i];
    }
    this.lowest = lowest;
    this.highest = highest;
  }

  static fromPng(bytes: Uint8Array, terrain: TerrainInfo): Heights {
    const { width, height, depth, channels, data } = decode(bytes);
    if (width !== height || width < 2 || width > MAX_SIDE || depth !== 16) {
      throw new Error(`heights must be a 16-bit square of 2 to ${MAX_SIDE} samples a side`);
    }
    const values = new Float32Array(width * width);
    const step = terrain.relief / 65535;
    for (let i = 0; i < values.length; i++) values[i] = terrain.base + step * data[i * channels];
    return new Heights(values, width, terrain.extent);
  }

  /** The column of an x, or the row of a z, with its fraction; held within the square. */
  index(metres: number): number {
    return MathUtils.clamp((metres + this.extent / 2) / this.spacing, 0, this.side - 1);
  }

  /**
   * Past the edge there is scenery: the world's own land, mirrored. This gives the place that
   * lends its land to another, before mirroring; the way is bent to hide the symmetry.
   */
  lender(x: number, z: number): [number, number] {
    const [u, v] = [x / this.extent, z / this.extent];
    const beyond = Math.max(Math.abs(u), Math.abs(v), 0.5) - 0.5;
    const bend = this.extent * (0.11 * (1 - Math.exp(-4 * beyond)));
    return [x + bend * Math.sin(4.1 * v + 1.7 * u + 1), z + bend * Math.sin(3.7 * u - 1.3 * v + 2)];
  }

  /** The height of the ground, or of the scenery beyond it. */
  at(x: number, z: number): number {
    const half = this.extent / 2;
    if (Math.abs(x) <= half && Math.abs(z) <= half) return this.within(x, z);
    const [mirroredX, mirroredZ] = this.lender(x, z).map(
      (metres) => MathUtils.pingpong(metres + half, this.extent) - half,
    );
    return this.within(mirroredX, mirroredZ);
  }

  /** The height of the triangles, whose diagonals run from (i + 1, j) to (i, j + 1). */
  private within(x: number, z: number): number {
    const { values, side } = this;
    const column = this.index(x);
    const row = this.index(z);
    const i = Math.min(Math.floor(column), side - 2);
    const j = Math.min(Math.floor(row), side - 2);
    const u = column - i;
    const v = row - j;
    const k = j * side + i;
    return u + v <= 1
      ? values[k] * (1 - u - v) + values[k + 1] * u + values[k + side] * v
      : values[k + side + 1] * (u + v - 1) + values[k + 1] * (1 - v) + values[k + side] * (1 - u);
  }

  /** Roughly how far a point is from the nearest ground; 0 beneath it. */
  clearance(point: Vector3): number {
    const above = Math.max(0, point.y - this.at(point.x, point.z));
    let nearest = above;
    for (let i = 1; i <= 32; i++) {
      // A spiral at the golden angle covers the disc evenly.
      const reach = above * Math.sqrt(i / 32);
      const ground = this.at(
        point.x + reach * Math.cos(i * 2.4),
        point.z + reach * Math.sin(i * 2.4),
      );
      nearest = Math.min(nearest, Math.hypot(reach, Math.max(0, point.y - ground)));
    }
    return nearest;
  }
}
