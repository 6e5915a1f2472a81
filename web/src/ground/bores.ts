// The field keeps its hills whole, so the viewer opens the tunnels' mouths in it.
import { Box3, Uniform, type Vector3, Vector4 } from 'three';
import { across, type Road } from '../world/roads';
import type { World } from '../world/world';

/** The shader tests this many pieces, the nearest to the eye. */
export const MAX_PIECES = 24;
const PIECE_METRES = 10;

/** A straight length of bore. Each end is a crown point; w is the half-width, then the clearance. */
interface Piece {
  from: Vector4;
  to: Vector4;
  box: Box3;
}

/** True if the ground comes into the bore between two stations. */
function meetsGround(world: World, road: Road, from: number, to: number): boolean {
  return [from, (from + to) / 2, to].some((station) => {
    const section = road.section(station);
    return [-1, 0, 1].some((side) => {
      const { x, y, z } = across(section, side * section.halfWidth);
      return world.heights.at(x, z) < y + road.info.bore.clearance + world.heights.spacing;
    });
  });
}

function piecesOf(world: World, road: Road, from: number, to: number): Piece[] {
  const { clearance, margin } = road.info.bore;
  const count = Math.ceil((to - from) / PIECE_METRES);
  const pieces = [];
  for (let i = 0; i < count; i++) {
    const [first, last] = [i, i + 1].map((n) => from + ((to - from) * n) / count);
    if (!meetsGround(world, road, first, last)) continue;
    const [a, b] = [road.section(first), road.section(last)];
    const halfWidth = Math.max(a.halfWidth, b.halfWidth) + margin;
    pieces.push({
      from: new Vector4(...a.crown.toArray(), halfWidth),
      to: new Vector4(...b.crown.toArray(), clearance),
      box: new Box3()
        .setFromPoints([a.crown, b.crown])
        .expandByScalar(Math.max(halfWidth, clearance)),
    });
  }
  return pieces;
}

export class Bores {
  readonly uniforms = {
    boreCount: new Uniform(0),
    boreEnds: new Uniform(Array.from({ length: 2 * MAX_PIECES }, () => new Vector4())),
  };
  private readonly pieces: Piece[];
  private nearest: Piece[] = [];

  constructor(world: World) {
    // The ground starts to climb up to a cell's diagonal before the portal.
    const approach = 1.5 * world.heights.spacing;
    this.pieces = world.network.roads.flatMap((road) =>
      road.info.structures
        .filter(({ kind }) => kind === 'tunnel')
        .flatMap(({ from, to }) =>
          piecesOf(world, road, Math.max(from, 0) - approach, Math.min(to, road.length) + approach),
        ),
    );
  }

  update(eye: Vector3): void {
    this.pieces.sort((a, b) => a.box.distanceToPoint(eye) - b.box.distanceToPoint(eye));
    this.nearest = this.pieces.slice(0, MAX_PIECES);
    this.uniforms.boreCount.value = this.nearest.length;
    this.nearest.forEach(({ from, to }, i) =>
      this.uniforms.boreEnds.value.splice(2 * i, 2, from, to),
    );
  }

  pierce(box: Box3): boolean {
    return this.nearest.some((piece) => piece.box.intersectsBox(box));
  }
}
