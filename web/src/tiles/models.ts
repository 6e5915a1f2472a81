// Reading the instanced models of a tile.
import { type BufferGeometry, type InstancedMesh, Matrix4, type MeshStandardMaterial } from 'three';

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
