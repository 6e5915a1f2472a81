// A rigid body on four sprung rays. It faces its own +X, and its right is +Z.
import RAPIER from '@dimforge/rapier3d-compat';
import { Euler, Quaternion, Vector3 } from 'three';
import type { Course } from './course';

/** Nothing may use the engine before this resolves. */
export const ready = RAPIER.init();

/** Seconds in one step of the physics. */
export const STEP = 1 / 60;
export const GRAVITY = 9.81;
export const WHEELBASE = 2.5;
export const WHEEL_RADIUS = 0.32;
/** Of the body's origin over a level road, at rest. */
export const RIDE_HEIGHT = 0.56;
/** Where the springs meet the body. The first two wheels steer. */
export const HUBS = [0, 1, 2, 3].map(
  (i) => new Vector3((i < 2 ? 0.5 : -0.5) * WHEELBASE, 0, i % 2 ? 0.78 : -0.78),
);

const MASS = 1200;
const SPRING_LENGTH = 0.32;

export interface Command {
  /** Radians of the front wheels, to the left. */
  steer: number;
  /** What the wheels push forwards with, in m/s². At 0 they hold the car with the brakes. */
  pull: number;
}

export function createPhysics(): RAPIER.World {
  const physics = new RAPIER.World({ x: 0, y: -GRAVITY, z: 0 });
  physics.timestep = STEP;
  return physics;
}

export class Car {
  readonly shell: RAPIER.Collider;
  readonly vehicle: RAPIER.DynamicRayCastVehicleController;
  private readonly body: RAPIER.RigidBody;

  /** `grip` is the tyres' friction. Roads are designed for 1. */
  constructor(
    private readonly physics: RAPIER.World,
    readonly grip: number,
  ) {
    this.body = physics.createRigidBody(RAPIER.RigidBodyDesc.dynamic().setCanSleep(false));
    // 4 m long, 1.7 m wide, and from 0.26 to 1.46 m over the road.
    const shell = RAPIER.ColliderDesc.cuboid(2, 0.6, 0.85)
      .setTranslation(0, 0.3, 0)
      .setFriction(0.15)
      .setFrictionCombineRule(RAPIER.CoefficientCombineRule.Min)
      .setMassProperties(
        MASS,
        new Vector3(0, -0.35, 0),
        new Vector3(500, 1900, 1700),
        new Quaternion(),
      );
    this.shell = physics.createCollider(shell, this.body);
    const vehicle = (this.vehicle = physics.createVehicleController(this.body));
    HUBS.forEach((hub, i) => {
      vehicle.addWheel(
        hub,
        new Vector3(0, -1, 0),
        new Vector3(0, 0, 1),
        SPRING_LENGTH,
        WHEEL_RADIUS,
      );
      vehicle.setWheelSuspensionStiffness(i, 30);
      vehicle.setWheelSuspensionCompression(i, 3);
      vehicle.setWheelSuspensionRelaxation(i, 3);
      vehicle.setWheelMaxSuspensionForce(i, 30000);
      vehicle.setWheelFrictionSlip(i, grip);
    });
  }

  get position(): Vector3 {
    return new Vector3().copy(this.body.translation());
  }

  get rotation(): Quaternion {
    const { x, y, z, w } = this.body.rotation();
    return new Quaternion(x, y, z, w);
  }

  get forward(): Vector3 {
    return new Vector3(1, 0, 0).applyQuaternion(this.rotation);
  }

  /** Metres a second; negative in reverse. */
  get speed(): number {
    return this.forward.dot(this.body.linvel());
  }

  /** How far each wheel's middle hangs below its hub. */
  get springs(): number[] {
    return HUBS.map((_, i) => this.vehicle.wheelSuspensionLength(i) ?? SPRING_LENGTH);
  }

  /** Stands the car on the centreline, leaning with the road. */
  place(course: Course, index: number, speed = 0): void {
    const { body } = this;
    const way = course.way(index);
    const turn = [Math.atan(course.bank(index)), Math.atan2(-way.z, way.x), Math.asin(way.y)];
    body.setTranslation(course.at(index).add(new Vector3(0, RIDE_HEIGHT, 0)), true);
    body.setRotation(
      new Quaternion().setFromEuler(new Euler(turn[0], turn[1], turn[2], 'YZX')),
      true,
    );
    body.setLinvel(way.multiplyScalar(speed), true);
    body.setAngvel(new Vector3(), true);
  }

  /** Moves the whole physics world on by one STEP. */
  step({ steer, pull }: Command): void {
    const { vehicle, shell } = this;
    HUBS.forEach((_, i) => {
      vehicle.setWheelSteering(i, i < 2 ? steer : 0);
      vehicle.setWheelEngineForce(i, (MASS * pull) / 4);
      vehicle.setWheelBrake(i, pull ? 0 : (MASS * GRAVITY * STEP) / 4);
    });
    vehicle.updateVehicle(STEP, undefined, undefined, ({ handle }) => handle !== shell.handle);
    this.physics.step();
  }

  remove(): void {
    this.physics.removeVehicleController(this.vehicle);
    this.physics.removeRigidBody(this.body);
  }
}
