// Scenery past the world's edge: its own land, mirrored and bent, fading into the haze.
import {
  BufferGeometry,
  DoubleSide,
  Float32BufferAttribute,
  Mesh,
  type Texture,
  Uniform,
} from 'three';
import type { Environment } from '../render/environment';
import { Order, type Part } from '../render/part';
import { gridIndices } from '../render/shapes';
import type { Heights } from '../world/heights';

const STEPS_PER_SIDE = 256;
const RINGS = 80;
/** How far the scenery reaches past the edge, in extents. */
const SURROUND_REACH = 3;

/** The point of the square from -1 to 1 that lies so many sides along its edge, clockwise. */
function onSquare(sides: number): [number, number] {
  const t = 2 * (sides % 1) - 1;
  const edges: [number, number][] = [
    [t, -1],
    [1, t],
    [-t, 1],
    [-1, -t],
  ];
  return edges[Math.floor(sides) % 4];
}

export function createSurround(heights: Heights, environment: Environment, detail: Texture): Part {
  const { extent } = heights;
  const positions = [];
  const sources = [];
  // Ring -1 is a skirt that slopes in under the world, and closes the gaps along its edge.
  for (let ring = -1; ring <= RINGS; ring++) {
    const t = Math.max(ring, 0) / RINGS;
    const beyond = extent * SURROUND_REACH * (0.1 * t + 0.9 * t ** 3);
    const tuck = ring < 0 ? extent / STEPS_PER_SIDE : 0;
    for (let step = 0; step <= 4 * STEPS_PER_SIDE; step++) {
      const [x, z] = onSquare(step / STEPS_PER_SIDE).map(
        (unit) => unit * (extent / 2 + beyond - tuck),
      );
      positions.push(x, heights.at(x, z) - 2 * tuck, z);
      sources.push(...heights.lender(x, z));
    }
  }
  const geometry = new BufferGeometry()
    .setIndex(gridIndices(4 * STEPS_PER_SIDE + 1, RINGS + 2))
    .setAttribute('position', new Float32BufferAttribute(positions, 3))
    .setAttribute('source', new Float32BufferAttribute(sources, 2));
  const uniforms = { detailMap: new Uniform(detail) };
  const object = new Mesh(
    geometry,
    environment.material('surround', { uniforms, side: DoubleSide }),
  );
  object.renderOrder = Order.surround;
  return { object };
}
