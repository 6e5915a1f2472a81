import { BufferGeometry, Float32BufferAttribute } from 'three';

/** Triangles over a grid of vertices stored row by row, split as the height field's cells are. */
export function gridIndices(columns: number, rows: number): number[] {
  const indices = [];
  for (let j = 0; j < rows - 1; j++) {
    for (let i = 0; i < columns - 1; i++) {
      const k = j * columns + i;
      indices.push(k, k + columns, k + 1, k + 1, k + columns, k + columns + 1);
    }
  }
  return indices;
}

/** Loose quads for a shader to place. A position is a corner, 0 or 1 each way, and the quad's number. */
export function quads(count: number): BufferGeometry {
  const positions = [];
  const indices = [];
  for (let quad = 0; quad < count; quad++) {
    positions.push(0, 0, quad, 1, 0, quad, 0, 1, quad, 1, 1, quad);
    indices.push(...[0, 1, 2, 2, 1, 3].map((corner) => 4 * quad + corner));
  }
  return new BufferGeometry()
    .setIndex(indices)
    .setAttribute('position', new Float32BufferAttribute(positions, 3));
}
