// Reading the meshes of a tile.
import {
  BufferAttribute,
  type Mesh,
  type BufferGeometry,
  type InstancedMesh,
  Matrix4,
  type MeshStandardMaterial,
} from 'three';

export type TileMesh = Mesh<BufferGeometry, MeshStandardMaterial>;
export type TileInstances = InstancedMesh<BufferGeometry, MeshStandardMaterial>;

/** The same text for the copies of one model that different tiles hold. */
export function fingerprint({ geometry, material }: TileInstances): string {
  const { position } = geometry.attributes;
  let sum = 0;
  for (let i = 0; i < position.count; i++) {
    sum += (i + 1) * (position.getX(i) + 2 * position.getY(i) + 3 * position.getZ(i));
  }
  return JSON.stringify([material.name, position.count, sum]);
}

/** Calls back with each instance's place in the world. The matrix is reused. */
export function eachPlacing(
  mesh: TileInstances,
  visit: (matrix: Matrix4, i: number) => void,
): void {
  const matrix = new Matrix4();
  for (let i = 0; i < mesh.count; i++) {
    mesh.getMatrixAt(i, matrix);
    visit(matrix.premultiply(mesh.matrixWorld), i);
  }
}

/** A copy of an attribute as plain floats, `width` to a vertex; all `fallback` if it is absent. */
export function floatAttribute(
  geometry: BufferGeometry,
  name: string,
  width: number,
  fallback: number,
): BufferAttribute {
  const values = new Float32Array(width * geometry.attributes.position.count).fill(fallback);
  if (geometry.hasAttribute(name)) {
    const source = geometry.attributes[name];
    for (let i = 0; i < values.length; i++)
      values[i] = source.getComponent(Math.floor(i / width), i % width);
  }
  return new BufferAttribute(values, width);
}
