import {
  type BufferGeometry,
  Group,
  InstancedBufferAttribute,
  type InstancedMesh,
  Matrix4,
  type Object3D,
  type ShaderMaterial,
} from 'three';

/** One model's placings in one tile. */
interface Placings {
  model: string;
  /** In the world, 16 numbers each. */
  matrices: Float32Array;
}

/** Draws the instances that all tiles hold of a model in one call, rather than one for each tile. */
export class Batches {
  readonly object = new Group();
  private readonly meshes = new Map<string, InstancedMesh>();
  private readonly placings = new WeakMap<Object3D, Placings[]>();

  /**
   * Takes over a mesh of a tile. `model` is the same for every mesh that looks the same, and
   * `create` is called for the first of them.
   */
  adopt(
    tile: Object3D,
    source: InstancedMesh,
    model: string,
    create: (geometry: BufferGeometry) => InstancedMesh<BufferGeometry, ShaderMaterial>,
  ): void {
    if (!this.meshes.has(model)) {
      const mesh = create(source.geometry.clone());
      mesh.frustumCulled = false;
      this.meshes.set(model, mesh);
      this.object.add(mesh);
    }
    const matrices = new Float32Array(16 * source.count);
    const matrix = new Matrix4();
    for (let i = 0; i < source.count; i++) {
      source.getMatrixAt(i, matrix);
      matrix.premultiply(source.matrixWorld).toArray(matrices, 16 * i);
    }
    source.visible = false;
    this.placings.set(tile, [...(this.placings.get(tile) ?? []), { model, matrices }]);
  }

  /** Draws the instances of these tiles, and no others. */
  show(tiles: Object3D[]): void {
    const all = tiles.flatMap((tile) => this.placings.get(tile) ?? []);
    for (const [model, mesh] of this.meshes) {
      const lists = all
        .filter((placings) => placings.model === model)
        .map(({ matrices }) => matrices);
      const length = lists.reduce((sum, list) => sum + list.length, 0);
      if (length > mesh.instanceMatrix.array.length) {
        mesh.dispose();
        mesh.instanceMatrix = new InstancedBufferAttribute(new Float32Array(2 * length), 16);
      }
      let filled = 0;
      for (const list of lists) {
        mesh.instanceMatrix.set(list, filled);
        filled += list.length;
      }
      mesh.instanceMatrix.clearUpdateRanges();
      mesh.instanceMatrix.addUpdateRange(0, length);
      mesh.instanceMatrix.needsUpdate = true;
      mesh.count = length / 16;
      mesh.visible = length > 0;
    }
  }
}
