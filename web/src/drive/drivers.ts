// The two who can drive the car: the autopilot, and someone at the controls.
import { MathUtils } from 'three';
import { type Car, type Command, GRAVITY, STEP, WHEELBASE } from './car';
import type { Course } from './course';

/** Radians that the front wheels can turn for a player. */
const FULL_LOCK = 0.6;
/** In m/s². */
const ENGINE = 7;
const BRAKES = 11;
/** Watts for each kilogram, and the drag in m/s² at 1 m/s: together, about 240 km/h at most. */
const POWER = 190;
const DRAG = 0.0006;
/** In m/s. */
const REVERSE_SPEED = 9;
const CRAWL = 0.4;

export interface Controls {
  /** From -1 for right to 1 for left. */
  steer: number;
  /** Each from 0 to 1. At a standstill the brake reverses. */
  throttle: number;
  brake: number;
}

export const HANDS_OFF: Controls = { steer: 0, throttle: 0, brake: 0 };

/** Follows the centreline by pure pursuit, at a share of the design speed and no more than `limit`. */
export function followCourse(
  car: Car,
  course: Course,
  index: number,
  share: number,
  limit = Infinity,
): Command {
  const { forward, speed } = car;
  const rearAxle = car.position.addScaledVector(forward, -WHEELBASE / 2);
  const { x, z } = course.at(index + (1.2 + 0.3 * Math.abs(speed)) / course.step).sub(rearAxle);
  const bend = (2 * (x * forward.z - z * forward.x)) / (x * x + z * z);
  const wanted = Math.min(share * course.speed(index + (0.25 * speed) / course.step), limit);
  const pull = MathUtils.clamp(4 * (wanted - speed), -6, 5) + GRAVITY * forward.y;
  return { steer: Math.atan(bend * WHEELBASE), pull: wanted > 0 ? pull : 0 };
}

/** A key is all or nothing, so the wheel turns by degrees, and no further than the tyres can hold. */
export function followControls(car: Car, controls: Controls, last: Command): Command {
  const { speed, grip } = car;
  const { throttle, brake } = controls;
  const lock = Math.min(FULL_LOCK, (0.85 * grip * GRAVITY * WHEELBASE) / (speed * speed));
  const steer = MathUtils.damp(last.steer, controls.steer * lock, 7, STEP);
  if (Math.abs(speed) < CRAWL && !throttle && !brake) return { steer, pull: 0 };
  const forwards = speed < -CRAWL ? BRAKES : Math.min(ENGINE, POWER / Math.abs(speed));
  const backwards = speed > CRAWL ? BRAKES : speed > -REVERSE_SPEED ? ENGINE : 0;
  const drag = DRAG * speed * Math.abs(speed) + 0.8 * Math.sign(speed) * (1 - throttle);
  return { steer, pull: throttle * forwards - brake * backwards - drag };
}
