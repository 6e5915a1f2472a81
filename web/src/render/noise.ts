// Seeded noise that tiles, for the textures that the viewer makes itself.
import { DataTexture } from 'three';
import { filtered, repeating } from './textures';

export type Random = () => number;

/** A hash of an integer, from 0 up to 1. */
export function hash(value: number): number {
  let bits = Math.imul(value ^ (value >>> 16), 0x7feb352d);
  bits = Math.imul(bits ^ (bits >>> 15), 0x846ca68b);
  return ((bits ^ (bits >>> 16)) >>> 0) / 2 ** 32;
}

export function seeded(seed: number): Random {
  let count = seed << 24;
  return () => hash(++count);
}

export interface Octaves {
  /** Lattice cells across the image, and down it, in the first octave. */
  cells: [number, number];
  count: number;
  /** Each octave's strength against the one before. */
  gain: number;
  /** Folds each octave into creases. */
  creased?: boolean;
}

function addOctave(
  image: Float32Array,
  size: number,
  across: number,
  down: number,
  weight: number,
  creased: boolean,
  random: Random,
): void {
  const angles = Array.from({ length: across * down }, () => random() * 2 * Math.PI);
  const [gx, gy] = [angles.map(Math.cos), angles.map(Math.sin)];
  const [shiftX, shiftY] = [random(), random()];
  for (let y = 0; y < size; y++) {
    const row = (y * down) / size + shiftY;
    const v = row % 1;
    const easeV = v * v * v * (v * (6 * v - 15) + 10);
    const top = (Math.floor(row) % down) * across;
    const bottom = (Math.floor(row + 1) % down) * across;
    for (let x = 0; x < size; x++) {
      const column = (x * across) / size + shiftX;
      const whole = Math.floor(column);
      const u = column - whole;
      const easeU = u * u * u * (u * (6 * u - 15) + 10);
      const left = whole % across;
      const right = (whole + 1) % across;
      const a = gx[top + left] * u + gy[top + left] * v;
      const b = gx[top + right] * (u - 1) + gy[top + right] * v;
      const c = gx[bottom + left] * u + gy[bottom + left] * (v - 1);
      const d = gx[bottom + right] * (u - 1) + gy[bottom + right] * (v - 1);
      const value = (a + (b - a) * easeU) * (1 - easeV) + (c + (d - c) * easeU) * easeV;
      image[y * size + x] += weight * (creased ? Math.abs(value) : value);
    }
  }
}

export function mean(values: Float32Array): number {
  let sum = 0;
  for (let i = 0; i < values.length; i++) sum += values[i];
  return sum / values.length;
}

/** A square of gradient noise with mean 0 and standard deviation 1. */
export function fractal(size: number, octaves: Octaves, random: Random): Float32Array {
  const image = new Float32Array(size * size);
  const { cells, count, gain, creased = false } = octaves;
  for (let i = 0; i < count; i++) {
    addOctave(image, size, cells[0] << i, cells[1] << i, gain ** i, creased, random);
  }
  const middle = mean(image);
  const deviation = Math.sqrt(mean(image.map((value) => (value - middle) ** 2)));
  return image.map((value) => (value - middle) / deviation);
}

/** Red and green are two fractals; blue and alpha are the slopes of a third, for ripples. */
export function noiseTexture(): DataTexture {
  const size = 256;
  const random = seeded(1);
  const red = fractal(size, { cells: [4, 4], count: 6, gain: 0.56 }, random);
  const green = fractal(size, { cells: [4, 4], count: 6, gain: 0.66 }, random);
  const waves = fractal(size, { cells: [7, 10], count: 3, gain: 0.45 }, random);
  const bytes = new Uint8ClampedArray(4 * size * size);
  for (let i = 0; i < size * size; i++) {
    bytes[4 * i] = 127.5 + 42 * red[i];
    bytes[4 * i + 1] = 127.5 + 42 * green[i];
    bytes[4 * i + 2] = 127.5 + 200 * (waves[i - (i % size) + ((i + 1) % size)] - waves[i]);
    bytes[4 * i + 3] = 127.5 + 200 * (waves[(i + size) % waves.length] - waves[i]);
  }
  return repeating(filtered(new DataTexture(new Uint8Array(bytes.buffer), size, size), 1));
}
