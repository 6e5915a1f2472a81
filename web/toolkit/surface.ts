import { distance, distanceToSegment, type Pixel, type Place, type Spot } from './geometry';

/** A view of the ground that tools can work in. They never know whether it is a map or 3D. */
export interface Surface {
  /** Takes the pointer, and holds the overlay on which tools draw. */
  readonly element: HTMLElement;
  /** Undefined behind the eye. */
  toPixel(spot: Spot): Pixel | undefined;
  /** Undefined in the sky. */
  toPlace(pixel: Pixel): Place | undefined;
  metresPerPixel(place: Place): number;
  /** Follows a drag that no tool wanted. `other` is set for the right button. */
  navigate(from: Pixel, to: Pixel, other: boolean): void;
  /** A factor above 1 shows more of the world. */
  zoom(about: Pixel, factor: number): void;
  /** The surface calls this when places have moved on the screen. The toolbox sets it. */
  onMove?: () => void;
}

/** Where the pointer is on the ground. */
export interface Pointer {
  surface: Surface;
  pixel: Pixel;
  place: Place;
  shift: boolean;
}

/** How near, in pixels, the pointer must be to take hold of something. */
const REACH = 10;

function nearest(gaps: number[]): number | undefined {
  const best = gaps.reduce((least, gap, i) => (gap < gaps[least] ? i : least), 0);
  return gaps[best] <= REACH ? best : undefined;
}

/** The index of the spot that is under the pointer. */
export function pointUnder({ surface, pixel }: Pointer, spots: readonly Spot[]) {
  const pixels = spots.map((spot) => surface.toPixel(spot));
  return nearest(pixels.map((at) => (at ? distance(at, pixel) : Infinity)));
}

/** The index of the spot that starts the stretch of a line that is under the pointer. */
export function stretchUnder({ surface, pixel }: Pointer, line: readonly Spot[]) {
  const pixels = line.map((spot) => surface.toPixel(spot));
  return nearest(
    pixels.slice(1).map((to, i) => {
      const from = pixels[i];
      return from && to ? distanceToSegment(pixel, from, to) : Infinity;
    }),
  );
}
