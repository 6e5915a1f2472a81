import { Mesh } from 'three';
import type { Environment } from './environment';
import { Order, type Part } from './part';
import { quads } from './shapes';

export function createSky(environment: Environment): Part {
  const object = new Mesh(quads(1), environment.material('sky', { depthWrite: false }));
  object.frustumCulled = false;
  object.renderOrder = Order.sky;
  return { object };
}
