// The height field's coarser levels of detail.
import type { Heights } from '../world/heights';
import { across, type RoadNetwork } from '../world/roads';

/** Cells along the side of a patch, at every level. */
export const PATCH_CELLS = 16;
/** Metres that a coarse level stays below a road. */
const ROAD_CLEARANCE = 0.15;

/** Every 2^level-th sample. The last column and row repeat the field's, whatever its size. */
function thin(heights: Heights, level: number): { values: Float32Array; side: number } {
  const last = heights.side - 1;
  const side = Math.ceil(last / 2 ** level) + 1;
  const values = new Float32Array(side * side);
  for (let j = 0; j < side; j++) {
    const row = Math.min(j << level, last) * heights.side;
    for (let i = 0; i < side; i++)
      values[j * side + i] = heights.values[row + Math.min(i << level, last)];
  }
  return { values, side };
}

/** Points over every road that lies in the open, as column, row and the height to stay under. */
function roadCeilings(heights: Heights, network: RoadNetwork): number[] {
  const ceilings = [];
  for (const road of network.roads) {
    for (const station of road.stations) {
      const section = road.section(station);
      if (section.structure === 'tunnel') continue;
      for (const side of [-1, 0, 1]) {
        const { x, y, z } = across(section, side * section.halfWidth);
        ceilings.push(heights.index(x), heights.index(z), y - ROAD_CLEARANCE);
      }
    }
  }
  return ceilings;
}

/** Lowers the corners of each triangle that rises through a ceiling, by the least that will do. */
function sinkBelow(ceilings: number[], values: Float32Array, side: number, step: number): void {
  for (let c = 0; c < ceilings.length; c += 3) {
    const [column, row] = [ceilings[c] / step, ceilings[c + 1] / step];
    const [i, j] = [Math.min(Math.floor(column), side - 2), Math.min(Math.floor(row), side - 2)];
    const [u, v] = [column - i, row - j];
    const k = j * side + i;
    const corners = [u + v <= 1 ? k : k + side + 1, k + 1, k + side];
    const weights = u + v <= 1 ? [1 - u - v, u, v] : [u + v - 1, 1 - v, 1 - u];
    const excess =
      corners.reduce((y, corner, n) => y + values[corner] * weights[n], 0) - ceilings[c + 2];
    if (excess <= 0) continue;
    const squares = weights.reduce((sum, weight) => sum + weight * weight, 0);
    corners.forEach((corner, n) => (values[corner] -= (excess * weights[n]) / squares));
  }
}

export interface Levels {
  /** The level at which one patch covers the world. */
  top: number;
  /** Levels 1 to top + 1, side by side from the left, in one image. */
  atlas: Float32Array;
  width: number;
  height: number;
  /** Each level's first column in the atlas. */
  offsets: number[];
}

export function buildLevels(heights: Heights, network: RoadNetwork): Levels {
  const top = Math.max(0, Math.ceil(Math.log2((heights.side - 1) / PATCH_CELLS)));
  const ceilings = roadCeilings(heights, network);
  const levels = Array.from({ length: top + 1 }, (_, i) => thin(heights, i + 1));
  const width = levels.reduce((sum, { side }) => sum + side, 0);
  const height = levels[0].side;
  const atlas = new Float32Array(width * height);
  const offsets = [0, 0];
  levels.forEach(({ values, side }, i) => {
    sinkBelow(ceilings, values, side, 2 ** (i + 1));
    for (let j = 0; j < side; j++)
      atlas.set(values.subarray(j * side, (j + 1) * side), j * width + offsets[i + 1]);
    offsets.push(offsets[i + 1] + side);
  });
  return { top, atlas, width, height, offsets };
}

/** For each level, the lowest and highest ground of each of its patches, row by row. */
export function patchRanges({ values, side }: Heights, top: number): Float32Array[] {
  const ranges = Array.from({ length: top + 1 }, (_, level) =>
    new Float32Array(2 * 4 ** (top - level)).map((_zero, i) => (i % 2 ? -Infinity : Infinity)),
  );
  for (let row = 0; row * PATCH_CELLS < side - 1; row++) {
    for (let column = 0; column * PATCH_CELLS < side - 1; column++) {
      let [low, high] = [Infinity, -Infinity];
      for (let j = row * PATCH_CELLS; j <= Math.min((row + 1) * PATCH_CELLS, side - 1); j++) {
        for (
          let i = column * PATCH_CELLS;
          i <= Math.min((column + 1) * PATCH_CELLS, side - 1);
          i++
        ) {
          low = Math.min(low, values[j * side + i]);
          high = Math.max(high, values[j * side + i]);
        }
      }
      ranges.forEach((range, level) => {
        const k = 2 * (((row >> level) << (top - level)) + (column >> level));
        range[k] = Math.min(range[k], low);
        range[k + 1] = Math.max(range[k + 1], high);
      });
    }
  }
  return ranges;
}
