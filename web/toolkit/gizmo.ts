import { add, bearing, clamp, distance, type Place, subtract, towards } from './geometry';
import { ACCENT, type Pen } from './pen';
import { type Pointer, pointUnder, type Surface } from './surface';

/** Where a thing stands on the ground. */
export interface Placement {
  at: Place;
  /** Degrees, anticlockwise on a map. */
  rotation: number;
  scale: number;
}

const PARTS = ['move', 'east', 'north', 'turn', 'scale'] as const;
export type GizmoPart = (typeof PARTS)[number];

const HINTS: Record<GizmoPart, string> = {
  move: 'Drag to move it.',
  east: 'Drag to move it east or west.',
  north: 'Drag to move it north or south.',
  turn: 'Drag to turn it. Shift turns by 15°.',
  scale: 'Drag outwards to make it larger, or inwards to make it smaller.',
};

/** The ring's radius on the screen, in pixels. */
const RADIUS = 62;
const SCALE_RANGE = [0.05, 50] as const;

/** Handles that move, turn and scale a placement, in any surface. It keeps no state. */
export class Gizmo {
  constructor(private readonly placement: Placement) {}

  partUnder(pointer: Pointer): GizmoPart | undefined {
    const index = pointUnder(pointer, this.handles(pointer.surface));
    return index === undefined ? undefined : PARTS[index];
  }

  hint(pointer: Pointer): string | undefined {
    const part = this.partUnder(pointer);
    return part && HINTS[part];
  }

  /** Takes hold of a part. The result gives the placement for each later place of the pointer. */
  grab(part: GizmoPart, from: Place): (pointer: Pointer) => Placement {
    const { at, rotation, scale } = this.placement;
    return ({ place, shift }) => {
      if (part === 'turn') {
        const step = shift ? 15 : 1;
        const turned = rotation + bearing(at, place) - bearing(at, from);
        return { at, scale, rotation: (((step * Math.round(turned / step)) % 360) + 360) % 360 };
      }
      if (part === 'scale') {
        const grown = clamp((scale * distance(at, place)) / distance(at, from), ...SCALE_RANGE);
        return { at, rotation, scale: Number(grown.toFixed(2)) };
      }
      const [east, south] = subtract(place, from);
      const shifted = add(at, [part === 'north' ? 0 : east, part === 'east' ? 0 : south]);
      return { at: shifted, rotation, scale };
    };
  }

  draw(pen: Pen, pointer?: Pointer): void {
    const hot = pointer && this.partUnder(pointer);
    const colour = (part: GizmoPart, usual: string) => (part === hot ? ACCENT : usual);
    const [at, east, north, turn, scale] = this.handles(pen.surface);
    pen.ring(at, distance(at, turn), { colour: colour('turn', '#8fe39b') });
    pen.line([at, scale], { dash: [3, 3], width: 1 });
    pen.arrow(at, east, colour('east', '#ff7066'));
    pen.arrow(at, north, colour('north', '#6cb2ff'));
    pen.handle(turn, { colour: colour('turn', '#8fe39b'), size: 6 });
    pen.handle(scale, { colour: colour('scale', '#fff'), square: true });
    pen.handle(at, { colour: colour('move', '#fff'), size: 6 });
  }

  /** In the order of PARTS. */
  private handles(surface: Surface): Place[] {
    const { at, rotation } = this.placement;
    const radius = RADIUS * surface.metresPerPixel(at);
    return [
      at,
      towards(at, 0, 0.62 * radius),
      towards(at, 90, 0.62 * radius),
      towards(at, rotation, radius),
      towards(at, rotation + 225, 1.3 * radius),
    ];
  }
}
