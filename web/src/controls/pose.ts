import { type Camera, Euler, MathUtils, Vector3 } from 'three';
import { across, type Road } from '../world/roads';
import type { World } from '../world/world';

const MAX_PITCH = Math.PI / 2 - 1e-3;
const DRIVER_EYE_HEIGHT = 1.3;

/** Where the eye is and which way it faces. */
export class Pose {
  readonly eye = new Vector3();
  /** Radians about +Y; 0 faces north. */
  yaw = 0;
  /** Radians above the horizon. */
  pitch = 0;

  get rotation(): Euler {
    return new Euler(this.pitch, this.yaw, 0, 'YXZ');
  }

  get forward(): Vector3 {
    return new Vector3(0, 0, -1).applyEuler(this.rotation);
  }

  turn(yaw: number, pitch: number): void {
    this.yaw += yaw;
    this.pitch = MathUtils.clamp(this.pitch + pitch, -MAX_PITCH, MAX_PITCH);
  }

  place({ eye, look }: Sight): void {
    const way = look.clone().sub(eye);
    this.eye.copy(eye);
    this.yaw = this.pitch = 0;
    this.turn(Math.atan2(-way.x, 0 - way.z), Math.atan2(way.y, Math.hypot(way.x, way.z)));
  }

  applyTo(camera: Camera): void {
    camera.position.copy(this.eye);
    camera.rotation.copy(this.rotation);
  }
}

export interface Sight {
  eye: Vector3;
  look: Vector3;
}

/** From the right-hand lane, along the road. */
export function driversSeat(road: Road, station: number): Sight {
  const here = road.section(station);
  const eye = across(here, road.info.carriagewayWidth / 4);
  const way = road.section(here.station + 25).crown.sub(road.section(here.station - 1).crown);
  eye.y += DRIVER_EYE_HEIGHT;
  return { eye, look: eye.clone().add(way) };
}

/** From the south-west, with the sun to one side so that the relief shows. */
export function overview({ heights }: World): Sight {
  const { extent, lowest, highest } = heights;
  const look = new Vector3(0, (lowest + highest) / 2, 0);
  return { eye: new Vector3(-0.36 * extent, highest + 0.2 * extent, 0.52 * extent), look };
}
