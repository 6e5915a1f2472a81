// A car in Rapier, and a driver who follows a road's centreline over a baked world's triangles.
import RAPIER from '@dimforge/rapier3d-compat';
import { leafFiles, meshesOf } from '../cli/meshes.mjs';

await RAPIER.init();

const STEP = 1 / 60;
const MASS = 1200;
const WHEELBASE = 2.5;
const HALF_TRACK = 0.78;
const WHEELS = [0, 1, 2, 3]; // the first two steer

/** A physics world of the finest tiles that hold road: ground, structures and all, but no trees. */
export async function loadTrack(folder) {
  const world = new RAPIER.World({ x: 0, y: -9.81, z: 0 });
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

/** The car faces its own +X, and stands on the centreline at `from`, heading for `to`. */
function makeCar(world, from, to, bank, speed) {
  const way = to.map((value, axis) => value - from[axis]);
  const [yaw, pitch] = [Math.atan2(-way[2], way[0]) / 2, Math.asin(way[1] / Math.hypot(...way)) / 2];
  const [sy, cy, sp, cp] = [Math.sin(yaw), Math.cos(yaw), Math.sin(pitch), Math.cos(pitch)];
  const [x, y, z, w] = [sy * sp, sy * cp, cy * sp, cy * cp];
  const [sr, cr] = [Math.sin(Math.atan(bank) / 2), Math.cos(Math.atan(bank) / 2)];
  const body = world.createRigidBody(RAPIER.RigidBodyDesc.dynamic()
    .setTranslation(from[0], from[1] + 0.56, from[2])
    .setRotation({ x: x * cr + w * sr, y: y * cr + z * sr, z: z * cr - y * sr, w: w * cr - x * sr })
    .setLinvel(...way.map((value) => speed * value / Math.hypot(...way)))
    .setCanSleep(false));
  // 4 m long, 1.7 m wide, and from 0.26 to 1.46 m over the road.
  const shell = world.createCollider(RAPIER.ColliderDesc.cuboid(2, 0.6, 0.85).setTranslation(0, 0.3, 0)
    .setMassProperties(MASS, { x: 0, y: -0.35, z: 0 }, { x: 500, y: 1900, z: 1700 }, { x: 0, y: 0, z: 0, w: 1 }), body);
  const vehicle = world.createVehicleController(body);
  for (const i of WHEELS) {
    const hub = { x: (i < 2 ? 0.5 : -0.5) * WHEELBASE, y: 0, z: i % 2 ? HALF_TRACK : -HALF_TRACK };
    vehicle.addWheel(hub, { x: 0, y: -1, z: 0 }, { x: 0, y: 0, z: 1 }, 0.32, 0.32);
    vehicle.setWheelSuspensionStiffness(i, 30);
    vehicle.setWheelSuspensionCompression(i, 3);
    vehicle.setWheelSuspensionRelaxation(i, 3);
    vehicle.setWheelMaxSuspensionForce(i, 30000);
    // The grip that roads are designed for.
    vehicle.setWheelFrictionSlip(i, 1);
  }
  return { body, shell, vehicle };
}

/** A road's points, with a lap's second time round, read between the points by a fractional index. */
function courseOf(road) {
  const again = (list) => (road.closed ? [...list, ...list.slice(1)] : list);
  const [points, speeds] = [again(road.centreline), again(road.speed)];
  const between = (index, value) => {
    const i = Math.min(Math.floor(index), points.length - 2);
    return value(i) + (value(i + 1) - value(i)) * (index - i);
  };
  return {
    points,
    step: Math.hypot(points[1][0] - points[0][0], points[1][2] - points[0][2]),
    at: (index) => [0, 1, 2].map((axis) => between(index, (i) => points[i][axis])),
    speed: (index) => between(index, (i) => speeds[i]),
  };
}

/** The fractional index abreast of a place, from `index` on, and how far aside the place lies. */
function locate({ points, step }, index, { x, z }) {
  for (let i = Math.floor(index); ; i++) {
    const [dx, dz] = [(points[i + 1][0] - points[i][0]) / step, (points[i + 1][2] - points[i][2]) / step];
    const along = ((x - points[i][0]) * dx + (z - points[i][2]) * dz) / step;
    if (along <= 1 || i + 2 === points.length) {
      return { index: i + Math.max(along, 0), aside: Math.abs((z - points[i][2]) * dx - (x - points[i][0]) * dz) };
    }
  }
}

/** Steers by pure pursuit, and holds the speed with the engine alone, which also brakes. */
function control({ body, vehicle }, course, index, share) {
  const [place, q, v] = [body.translation(), body.rotation(), body.linvel()];
  const forward = [1 - 2 * (q.y * q.y + q.z * q.z), 2 * (q.x * q.y + q.z * q.w), 2 * (q.x * q.z - q.y * q.w)];
  const speed = Math.hypot(v.x, v.y, v.z);
  const aim = course.at(index + (1.2 + 0.3 * speed) / course.step);
  const [dx, dz] = [aim[0] - place.x + forward[0] * WHEELBASE / 2, aim[2] - place.z + forward[2] * WHEELBASE / 2];
  const bend = 2 * (dx * forward[2] - dz * forward[0]) / (dx * dx + dz * dz);
  const wanted = share * course.speed(index + 0.25 * speed / course.step);
  const pull = Math.min(Math.max(4 * (wanted - speed), -6), 5) + 9.81 * forward[1];
  for (const i of WHEELS) {
    vehicle.setWheelSteering(i, i < 2 ? Math.atan(bend * WHEELBASE) : 0);
    vehicle.setWheelEngineForce(i, MASS * pull / 4);
  }
  return speed;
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
  const course = courseOf(road);
  const margin = Math.ceil(5 / course.step);
  const end = road.centreline.length - 1 + (road.closed ? 2 * margin : -margin);
  const car = makeCar(track.world, course.points[margin], course.points[margin + 1], road.bank[margin] ?? 0, share * course.speed(margin));
  const run = { mishap: null, metres: 0, aside: 0, slowest: Infinity, fastest: 0 };
  for (let index = margin; index < end && !run.mishap;) {
    const speed = control(car, course, index, share);
    car.vehicle.updateVehicle(STEP, undefined, undefined, (collider) => collider.handle !== car.shell.handle);
    track.world.step();
    const where = locate(course, index, car.body.translation());
    index = where.index;
    run.metres = index * course.step;
    run.aside = Math.max(run.aside, where.aside);
    run.slowest = Math.min(run.slowest, speed / course.speed(index));
    run.fastest = Math.max(run.fastest, speed / course.speed(index));
    run.mishap = run.slowest < share / 2 ? 'the car stalled' : mishap(track, car);
  }
  track.world.removeVehicleController(car.vehicle);
  track.world.removeRigidBody(car.body);
  return run;
}
