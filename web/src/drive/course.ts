import { MathUtils, Vector3 } from 'three';
import type { RoadInfo } from '../world/manifest';

/** Metres a second, on a road that does not say. */
const PLAIN_SPEED = 12;

/**
 * A road as something to drive along. A place on it is an index of its points, with a fraction;
 * on a circuit the index goes on counting, lap after lap.
 */
export class Course {
  readonly closed: boolean;
  /** The index of the last point, which on a circuit is the first again. */
  readonly last: number;
  /** Metres between points, seen from above. */
  readonly step: number;

  constructor(private readonly road: Pick<RoadInfo, 'centreline' | 'closed' | 'speed' | 'bank'>) {
    const points = road.centreline;
    this.closed = road.closed;
    this.last = points.length - 1;
    const gaps = points
      .slice(1)
      .map(([x, , z], i) => Math.hypot(x - points[i][0], z - points[i][2]));
    this.step = Math.max(gaps.reduce((sum, gap) => sum + gap) / this.last, 0.01);
  }

  at(index: number): Vector3 {
    const { centreline } = this.road;
    const [i, share] = this.split(index);
    return new Vector3(...centreline[i]).lerp(new Vector3(...centreline[i + 1]), share);
  }

  /** A unit vector along the road. */
  way(index: number): Vector3 {
    return this.at(index + 0.5)
      .sub(this.at(index - 0.5))
      .normalize();
  }

  /** The design speed, in metres a second. */
  speed(index: number): number {
    return this.blend(this.road.speed, index) ?? PLAIN_SPEED;
  }

  bank(index: number): number {
    return this.blend(this.road.bank, index) ?? 0;
  }

  /**
   * The index abreast of a place, and how far aside the place lies. It walks from `from`, so it
   * never jumps to another leg of the road that passes close by.
   */
  locate(from: number, place: Vector3): { index: number; aside: number } {
    const gap = (i: number) => this.at(i).sub(place).setY(0);
    let nearest = Math.round(from);
    for (const stride of [1, -1]) {
      while (gap(nearest + stride).lengthSq() < gap(nearest).lengthSq()) nearest += stride;
    }
    const along = -gap(nearest).dot(this.way(nearest).setY(0).normalize()) / this.step;
    const index = nearest + MathUtils.clamp(along, -1, 1);
    return { index, aside: gap(index).length() };
  }

  /** The index of the point that is nearest of all to a place. */
  nearest(place: Vector3): number {
    const gaps = this.road.centreline.map((_, i) => this.at(i).distanceToSquared(place));
    return gaps.reduce((best, gap, i) => (gap < gaps[best] ? i : best), 0);
  }

  private split(index: number): [number, number] {
    const { closed, last } = this;
    const within = closed
      ? MathUtils.euclideanModulo(index, last)
      : MathUtils.clamp(index, 0, last);
    const i = Math.min(Math.floor(within), last - 1);
    return [i, within - i];
  }

  private blend(values: number[], index: number): number | undefined {
    const [i, share] = this.split(index);
    return values.length > this.last ? MathUtils.lerp(values[i], values[i + 1], share) : undefined;
  }
}
