export type Pair = readonly [number, number];
/** `[x, z]` in metres: X is east and -Z is north. */
export type Place = Pair;
/** CSS pixels from a view's top left corner. */
export type Pixel = Pair;
/** A place on the ground, or `[x, z, y]` at a height of its own. */
export type Spot = Place | readonly [number, number, number];

export const add = (a: Pair, b: Pair): Pair => [a[0] + b[0], a[1] + b[1]];
export const subtract = (a: Pair, b: Pair): Pair => [a[0] - b[0], a[1] - b[1]];
export const distance = (a: Pair, b: Pair): number => Math.hypot(a[0] - b[0], a[1] - b[1]);
export const clamp = (value: number, low: number, high: number): number =>
  Math.min(Math.max(value, low), high);

export function between(a: Pair, b: Pair, share: number): Pair {
  return [a[0] + share * (b[0] - a[0]), a[1] + share * (b[1] - a[1])];
}

/** The place at a distance and a bearing: degrees anticlockwise from east, on a map. */
export function towards(from: Place, degrees: number, metres: number): Place {
  const angle = (degrees * Math.PI) / 180;
  return [from[0] + metres * Math.cos(angle), from[1] - metres * Math.sin(angle)];
}

export function bearing(from: Place, to: Place): number {
  return (Math.atan2(from[1] - to[1], to[0] - from[0]) * 180) / Math.PI;
}

export function distanceToSegment(point: Pair, a: Pair, b: Pair): number {
  const [along, offset] = [subtract(b, a), subtract(point, a)];
  const share = (along[0] * offset[0] + along[1] * offset[1]) / distance(a, b) ** 2 || 0;
  return distance(point, between(a, b, clamp(share, 0, 1)));
}

/** The largest of 1, 2, 5, 10, 20... that is no more than `limit`. */
export function roundStep(limit: number): number {
  const power = 10 ** Math.floor(Math.log10(limit));
  return power * ([5, 2].find((step) => step * power <= limit) ?? 1);
}

export function formatLength(metres: number): string {
  if (metres >= 1000) return `${Number((metres / 1000).toFixed(2))} km`;
  return `${Number(metres.toFixed(metres < 10 ? 1 : 0))} m`;
}
