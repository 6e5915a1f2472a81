// How the land's shape takes the light, worked out once from the heights.
import { DataTexture, type Vector3 } from 'three';
import { filtered } from '../render/textures';
import type { Heights } from '../world/heights';

/** Samples from a point to the neighbours that tell whether it lies in a hollow. */
const HOLLOW_REACH = 5;

/**
 * Red and green are the normal's x and z. Blue is the square root of how far the hills' shadow
 * reaches above the ground, 1 being 256 m. Alpha is under a half in hollows and over it on ridges.
 */
export function reliefTexture({ values, side, spacing }: Heights, toSun: Vector3): DataTexture {
  const bytes = new Uint8ClampedArray(4 * side * side);
  const last = side - 1;
  // The sun is in the south-east, so a sweep from the south has always met a row's shade before it.
  const drift = toSun.x / toSun.z;
  const whole = Math.floor(drift);
  const part = drift - whole;
  const drop = (spacing * toSun.y) / toSun.z;
  const shadeTop = new Float32Array(side + whole + 1).fill(-1e9);
  for (let j = last; j >= 0; j--) {
    const row = j * side;
    const [north, south] = [Math.max(j - 1, 0), Math.min(j + 1, last)];
    const farNorth = Math.max(j - HOLLOW_REACH, 0) * side;
    const farSouth = Math.min(j + HOLLOW_REACH, last) * side;
    for (let i = 0; i < side; i++) {
      const y = values[row + i];
      const west = Math.max(i - 1, 0);
      const east = Math.min(i + 1, last);
      const slopeX = (values[row + east] - values[row + west]) / ((east - west) * spacing);
      const slopeZ =
        (values[south * side + i] - values[north * side + i]) / ((south - north) * spacing);
      const scale = 127.5 / Math.sqrt(1 + slopeX * slopeX + slopeZ * slopeZ);
      const shade = shadeTop[i + whole] * (1 - part) + shadeTop[i + whole + 1] * part - drop;
      shadeTop[i] = Math.max(shade, y);
      const around =
        values[farNorth + i] +
        values[farSouth + i] +
        values[row + Math.max(i - HOLLOW_REACH, 0)] +
        values[row + Math.min(i + HOLLOW_REACH, last)];
      const k = 4 * (row + i);
      bytes[k] = 127.5 - slopeX * scale;
      bytes[k + 1] = 127.5 - slopeZ * scale;
      bytes[k + 2] = shade > y ? 16 * Math.sqrt(shade - y) : 0;
      bytes[k + 3] = 127.5 + (500 * (y - around / 4)) / (HOLLOW_REACH * spacing);
    }
  }
  return filtered(new DataTexture(new Uint8Array(bytes.buffer), side, side), 4);
}
