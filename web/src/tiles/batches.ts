import { Group, InstancedBufferAttribute, InstancedMesh, type Object3D } from 'three';
import { eachPlacing, fingerprint, type TileInstances } from './models';

/** One model's placings in one tile, 16 numbers each. */
interface Placings {
  batch: InstancedMesh;
  matrices: Float32Array;
}

/** Draws the instances that all tiles hold of a model in one call, rather than one for each tile. */
export class Batches {
  readonly object = new Group();
  private readonly batches = new Map<string, InstancedMesh>();
  private readonly placings = new WeakMap<Object3D, Placings[]>();

  /** Takes over a mesh of a tile. `dress` is given the new batch, if the model is a new one. */
  adopt(tile: Object3D, source: TileInstances, dress: (batch: InstancedMesh) => void): void {
    const model = fingerprint(source);
    let batch = this.batches.get(model);
    if (!batch) {
      batch = new InstancedMesh(source.geometry.clone(), undefined, 0);
      batch.frustumCulled = false;
      dress(batch);
      this.batches.set(model, batch);
      this.object.add(batch);
    }
    const matrices = new Float32Array(16 * source.count);
    eachPlacing(source, (matrix, i) => matrix.toArray(matrices, 16 * i));
    this.placings.set(tile, [...(this.placings.get(tile) ?? []), { batch, matrices }]);
  }

  /** Draws the instances of these tiles, and no others. */
  show(tiles: Object3D[]): void {
    const all = tiles.flatMap((tile) => this.placings.get(tile) ?? []);
    for (const batch of this.batches.values()) {
      const lists = all.filter((own) => own.batch === batch).map(({ matrices }) => matrices);
      const length = lists.reduce((sum, list) => sum + list.length, 0);
      if (length > batch.instanceMatrix.array.length) {
        batch.dispose();
        batch.instanceMatrix = new InstancedBufferAttribute(new Float32Array(2 * length), 16);
      }
      batch.count = 0;
      for (const list of lists) {
        batch.instanceMatrix.set(list, 16 * batch.count);
        batch.count += list.length / 16;
      }
      batch.instanceMatrix.needsUpdate = true;
      batch.visible = length > 0;
    }
  }
}
