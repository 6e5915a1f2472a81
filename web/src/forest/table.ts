import { Box3, DataTexture, RGBAFormat, Uniform } from 'three';
import { hash } from '../render/noise';
import { floatTexture } from '../render/textures';
import type { Npz } from '../world/npz';

const TEXTURE_WIDTH = 4096;
const MAX_TREES = TEXTURE_WIDTH * 8192;
const MAX_CELLS_ACROSS = 128;
const MIN_CELL_METRES = 64;

/** A square of forest. Its trees are consecutive and shuffled, so any first few are an even share. */
export interface Cell {
  first: number;
  count: number;
  box: Box3;
}

/** The trees' rows, shuffled and then grouped by cell, and where each cell's start. */
function groupByCell(
  positions: ArrayLike<number>,
  extent: number,
): { order: Uint32Array; starts: Uint32Array } {
  const count = positions.length / 3;
  const across = Math.min(Math.ceil(extent / MIN_CELL_METRES), MAX_CELLS_ACROSS);
  const index = (metres: number) =>
    Math.max(0, Math.min(across - 1, (metres / extent + 0.5) * across)) | 0;
  const cellOf = (tree: number) =>
    index(positions[3 * tree + 2]) * across + index(positions[3 * tree]);
  const starts = new Uint32Array(across * across + 1);
  for (let tree = 0; tree < count; tree++) starts[cellOf(tree) + 1]++;
  for (let cell = 1; cell < starts.length; cell++) starts[cell] += starts[cell - 1];
  const filled = new Uint32Array(across * across);
  const order = new Uint32Array(count);
  for (let tree = 0; tree < count; tree++) {
    const cell = cellOf(tree);
    const next = starts[cell] + filled[cell]++;
    const other = starts[cell] + Math.floor(hash(tree) * filled[cell]);
    order[next] = order[other];
    order[other] = tree;
  }
  return { order, starts };
}

/** trees.npz, laid out for the GPU; shaders/tree_table.glsl reads it. */
export class TreeTable {
  readonly count: number;
  readonly cells: Cell[] = [];
  /** x, y, z and height. */
  readonly places: Float32Array;
  /** Yaw, rank within the cell, a random byte, and species. */
  readonly traits: Uint8Array;

  constructor(npz: Npz, speciesCount: number, extent: number) {
    const [positions, yaws, heights, species] = ['positions', 'yaws', 'heights', 'species'].map(
      (name) => npz.array(name),
    );
    this.count = yaws.length;
    if (this.count > MAX_TREES) throw new Error(`it has more than ${MAX_TREES} trees`);
    if (
      [positions.length / 3, heights.length, species.length].some((length) => length !== this.count)
    ) {
      throw new Error('its arrays differ in length');
    }
    const slots = TEXTURE_WIDTH * Math.max(1, Math.ceil(this.count / TEXTURE_WIDTH));
    const places = (this.places = new Float32Array(4 * slots));
    const traits = (this.traits = new Uint8Array(4 * slots));
    const { order, starts } = groupByCell(positions, extent);
    for (let cell = 0; cell < starts.length - 1; cell++) {
      const [first, count] = [starts[cell], starts[cell + 1] - starts[cell]];
      for (let slot = first; slot < first + count; slot++) {
        const tree = order[slot];
        if (!(species[tree] >= 0 && species[tree] < speciesCount)) {
          throw new Error(`tree ${tree} has species ${species[tree]}, of ${speciesCount}`);
        }
        for (let axis = 0; axis < 3; axis++) places[4 * slot + axis] = positions[3 * tree + axis];
        places[4 * slot + 3] = heights[tree];
        traits[4 * slot] = (yaws[tree] / (2 * Math.PI)) * 256;
        traits[4 * slot + 1] = (256 * (slot - first + hash(cell))) / count;
        traits[4 * slot + 2] = 255 * hash(~tree);
        traits[4 * slot + 3] = species[tree];
      }
      if (count > 0) this.cells.push({ first, count, box: this.boxOf(first, count) });
    }
  }

  createUniforms(): Record<string, Uniform> {
    const rows = this.traits.length / 4 / TEXTURE_WIDTH;
    const traits = new DataTexture(this.traits, TEXTURE_WIDTH, rows);
    traits.needsUpdate = true;
    return {
      treePlaces: new Uniform(floatTexture(this.places, TEXTURE_WIDTH, rows, RGBAFormat)),
      treeTraits: new Uniform(traits),
    };
  }

  private boxOf(first: number, count: number): Box3 {
    const { places } = this;
    const box = new Box3();
    const { min, max } = box;
    for (let k = 4 * first; k < 4 * (first + count); k += 4) {
      const height = places[k + 3];
      min.set(
        Math.min(min.x, places[k] - height / 2),
        Math.min(min.y, places[k + 1]),
        Math.min(min.z, places[k + 2] - height / 2),
      );
      max.set(
        Math.max(max.x, places[k] + height / 2),
        Math.max(max.y, places[k + 1] + height),
        Math.max(max.z, places[k + 2] + height / 2),
      );
    }
    return box;
  }
}
