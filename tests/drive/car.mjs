// The viewer's car and autopilot, on a baked world's own triangles.
import RAPIER from '@dimforge/rapier3d-compat';
import { leafFiles, meshesOf } from '../cli/meshes.mjs';
import { Car, Course, createPhysics, followCourse } from './viewer.mjs';

const WHEELS = [0, 1, 2, 3];
/** The grip that roads are designed for. */
const GRIP = 1;

/** A physics world of the finest tiles that hold road: ground, structures and all, but no trees. */
export async function loadTrack(folder) {
  const world = createPhysics();
  const materials = new Map();
  for (const file of leafFiles(folder)) {
    const meshes = (await meshesOf(file)).filter(({ node, material }) => !node.extensions && material !== 'water');
    if (!meshes.some(({ material }) => material === 'road')) continue;
    for (const { material, origin, positions, indices } of meshes) {
      const shape = RAPIER.ColliderDesc.trimesh(positions, Uint32Array.from(indices)).setTranslation(...origin);
      materials.set(world.createCollider(shape).handle, material);
    }
  }
  world.step();
  return { world, materials };
}

function mishap({ world, materials }, { shell, vehicle }) {
  if (WHEELS.some((i) => !vehicle.wheelIsInContact(i))) return 'a wheel left the ground';
  const under = WHEELS.map((i) => materials.get(vehicle.wheelGroundObject(i).handle));
  // The start line is paint.
  const wrong = under.find((material) => material !== 'road' && material !== 'paint');
  let struck = null;
  world.contactPairsWith(shell, (other) => world.contactPair(shell, other, (manifold) => {
    if (manifold.numSolverContacts()) struck = `the body struck ${materials.get(other.handle)}`;
  }));
  return wrong ? `a wheel ran onto ${wrong}` : struck;
}

/**
 * Drives a whole road, or a lap and its join, at a share of each point's design speed. Returns the
 * first mishap or null, the metres covered, the furthest from the centreline, and the lowest and
 * highest speed as shares of the design speed.
 */
export function drive(track, road, share) {
  const course = new Course(road);
  const margin = Math.ceil(5 / course.step);
  const end = course.last + (road.closed ? 2 * margin : -margin);
  const car = new Car(track.world, GRIP);
  car.place(course, margin, share * course.speed(margin));
  const run = { mishap: null, metres: 0, aside: 0, slowest: Infinity, fastest: 0 };
  for (let index = margin; index < end && !run.mishap;) {
    car.step(followCourse(car, course, index, share));
    const where = course.locate(index, car.position);
    index = where.index;
    run.metres = index * course.step;
    run.aside = Math.max(run.aside, where.aside);
    run.slowest = Math.min(run.slowest, car.speed / course.speed(index));
    run.fastest = Math.max(run.fastest, car.speed / course.speed(index));
    run.mishap = run.slowest < share / 2 ? 'the car stalled' : mishap(track, car);
  }
  car.remove();
  return run;
}
