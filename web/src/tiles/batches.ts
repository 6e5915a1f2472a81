// Joining what many tiles hold into few meshes: a road's ten materials in sixty tiles would
// otherwise take six hundred draw calls.
import {
  BufferAttribute,
  BufferGeometry,
  Group,
  InstancedBufferAttribute,
  InstancedMesh,
  Mesh,
  type MeshStandardMaterial,
  type Object3D,
} from 'three';
import { mergeGeometries } from 'three/addons/utils/BufferGeometryUtils.js';
import {
  eachPlacing,
  fingerprint,
  floatAttribute,
  type TileInstances,
  type TileMesh,
} from './models';

/** One mesh, made of a piece from each tile that is on show. */
abstract class Batch<Piece> {
  abstract readonly mesh: Mesh;
  readonly pieces = new WeakMap<Object3D, Piece[]>();
  private shown: Piece[] = [];

  add(tile: Object3D, piece: Piece): void {
    this.pieces.set(tile, [...(this.pieces.get(tile) ?? []), piece]);
  }

  show(tiles: Object3D[]): void {
    const pieces = tiles.flatMap((tile) => this.pieces.get(tile) ?? []);
    this.mesh.visible = pieces.length > 0;
    if (pieces.length === this.shown.length && pieces.every((piece, i) => piece === this.shown[i]))
      return;
    this.shown = pieces;
    if (pieces.length > 0) this.join(pieces);
  }

  protected abstract join(pieces: Piece[]): void;
}

/** The placings of one model, 16 numbers each. */
class ModelBatch extends Batch<Float32Array> {
  readonly mesh: InstancedMesh;

  constructor(model: BufferGeometry) {
    super();
    this.mesh = new InstancedMesh(model.clone(), undefined, 0);
  }

  protected join(pieces: Float32Array[]): void {
    const { mesh } = this;
    const matrices = new Float32Array(pieces.reduce((sum, piece) => sum + piece.length, 0));
    mesh.count = 0;
    for (const piece of pieces) {
      matrices.set(piece, 16 * mesh.count);
      mesh.count += piece.length / 16;
    }
    mesh.dispose();
    mesh.instanceMatrix = new InstancedBufferAttribute(matrices, 16);
  }
}

/** The triangles of one material. */
class MaterialBatch extends Batch<BufferGeometry> {
  readonly mesh = new Mesh();

  protected join(pieces: BufferGeometry[]): void {
    this.mesh.geometry.dispose();
    this.mesh.geometry = mergeGeometries(pieces);
  }
}

/** A copy in the world's frame, with the same attributes whatever the original had. */
function plainGeometry({ geometry, matrixWorld }: TileMesh): BufferGeometry {
  const { count } = geometry.attributes.position;
  return new BufferGeometry()
    .setIndex(
      geometry.index ??
        new BufferAttribute(
          Uint32Array.from({ length: count }, (_, i) => i),
          1,
        ),
    )
    .setAttribute('position', floatAttribute(geometry, 'position', 3, 0))
    .setAttribute('normal', floatAttribute(geometry, 'normal', 3, 0))
    .setAttribute('uv', floatAttribute(geometry, 'uv', 2, 0))
    .setAttribute('color', floatAttribute(geometry, 'color', 3, 1))
    .applyMatrix4(matrixWorld);
}

/** The same text for materials that look the same. */
function looks(m: MeshStandardMaterial): string {
  return JSON.stringify([
    m.name,
    m.map?.id,
    m.color,
    m.emissive,
    m.roughness,
    m.metalness,
    m.opacity,
    m.alphaTest,
    m.transparent,
    m.side,
  ]);
}

export class Batches {
  readonly object = new Group();
  private readonly models = new Map<string, ModelBatch>();
  private readonly materials = new Map<string, MaterialBatch>();

  /** `dress` gives each new batch its material, from the first glTF material that it stands for. */
  constructor(private readonly dress: (batch: Mesh, source: MeshStandardMaterial) => void) {}

  adoptInstances(tile: Object3D, source: TileInstances): void {
    const matrices = new Float32Array(16 * source.count);
    eachPlacing(source, (matrix, i) => matrix.toArray(matrices, 16 * i));
    const key = fingerprint(source);
    const batch = this.models.get(key) ?? this.open(new ModelBatch(source.geometry), source);
    this.models.set(key, batch);
    batch.add(tile, matrices);
  }

  adoptMesh(tile: Object3D, source: TileMesh): void {
    const key = looks(source.material);
    const batch = this.materials.get(key) ?? this.open(new MaterialBatch(), source);
    this.materials.set(key, batch);
    batch.add(tile, plainGeometry(source));
  }

  /** Draws what these tiles hold, and nothing else. */
  show(tiles: Object3D[]): void {
    for (const batch of [...this.models.values(), ...this.materials.values()]) batch.show(tiles);
  }

  private open<T extends ModelBatch | MaterialBatch>(batch: T, source: TileMesh): T {
    Object.assign(batch.mesh, { frustumCulled: false, visible: false });
    this.dress(batch.mesh, source.material);
    this.object.add(batch.mesh);
    return batch;
  }
}
