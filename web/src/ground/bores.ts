// The field keeps its hills whole, so the viewer opens the tunnels' mouths in it.
import { Box3, Uniform, type Vector3, Vector4 } from 'three';
import type { Road, RoadNetwork } from '../world/roads';

/** The shader tests this many mouths, the nearest to the eye. */
export const MAX_MOUTHS = 12;
/** How far in the ground is cut away; the portal's hood covers this much. */
const MOUTH_METRES = 15;
/** Metres by which the cut is larger than the bore, so that no ground shows within the lining. */
const SLACK = 0.5;

/** A box from a portal inwards. Each end is a point of the crown, whose w is the half-width, or the height. */
interface Mouth {
  outer: Vector4;
  inner: Vector4;
  box: Box3;
}

function mouthOf(road: Road, portal: number, inwards: number): Mouth {
  const { carriagewayWidth, totalWidth, bore } = road.info;
  const [outer, inner] = [road.section(portal), road.section(portal + inwards)];
  const widening = Math.max(outer.halfWidth, inner.halfWidth) - totalWidth / 2;
  const halfWidth = carriagewayWidth / 2 + widening + bore.beside + SLACK;
  const height = bore.clearance + SLACK;
  return {
    outer: new Vector4(...outer.crown.toArray(), halfWidth),
    inner: new Vector4(...inner.crown.toArray(), height),
    box: new Box3()
      .setFromPoints([outer.crown, inner.crown])
      .expandByScalar(Math.max(halfWidth, height)),
  };
}

export class Bores {
  readonly uniforms = {
    mouthCount: new Uniform(0),
    mouthEnds: new Uniform(Array.from({ length: 2 * MAX_MOUTHS }, () => new Vector4())),
  };
  private readonly mouths: Mouth[];
  private nearest: Mouth[] = [];

  constructor(network: RoadNetwork) {
    this.mouths = network.roads.flatMap((road) =>
      road.info.structures
        .filter(({ kind }) => kind === 'tunnel')
        .flatMap(({ from, to }) => [
          mouthOf(road, from, MOUTH_METRES),
          mouthOf(road, to, -MOUTH_METRES),
        ]),
    );
  }

  update(eye: Vector3): void {
    this.mouths.sort((a, b) => a.box.distanceToPoint(eye) - b.box.distanceToPoint(eye));
    this.nearest = this.mouths.slice(0, MAX_MOUTHS);
    this.uniforms.mouthCount.value = this.nearest.length;
    this.nearest.forEach(({ outer, inner }, i) =>
      this.uniforms.mouthEnds.value.splice(2 * i, 2, outer, inner),
    );
  }

  pierce(box: Box3): boolean {
    return this.nearest.some((mouth) => mouth.box.intersectsBox(box));
  }
}
