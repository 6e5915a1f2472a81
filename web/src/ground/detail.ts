// The four ground materials, painted at start-up. Each is a variation about its mean albedo.
import { DataArrayTexture } from 'three';
import { fractal, mean, type Random, seeded } from '../render/noise';
import { filtered, repeating } from '../render/textures';

const SIZE = 512;
const wrapped = (x: number, y: number) => (y & (SIZE - 1)) * SIZE + (x & (SIZE - 1));

/** A leaf, blade, twig or stone: half an ellipsoid. Lengths are in texels. */
interface Blob {
  length: number;
  width: number;
  base: number;
  rise: number;
  brightness: number;
  /** From -1, cool and lush, to 1, warm and dry. */
  hue: number;
}

class Painting {
  readonly height: Float32Array;
  readonly brightness: Float32Array;
  readonly hue: Float32Array;

  /** Starts as mottled soil. */
  constructor(
    readonly random: Random,
    relief: number,
    brightness: number,
  ) {
    const lumps = fractal(SIZE, { cells: [8, 8], count: 6, gain: 0.72 }, random);
    this.height = lumps.map((value) => value * relief);
    this.brightness = lumps.map(
      (value) => brightness * (1 + 0.1 * value + 0.25 * (random() - 0.5)),
    );
    this.hue = fractal(SIZE, { cells: [6, 6], count: 3, gain: 0.7 }, random).map(
      (value) => value * 0.25,
    );
  }

  between(low: number, high: number): number {
    return low + (high - low) * this.random();
  }

  /** Drops blobs at random places and angles; each shows where it is the highest thing. */
  scatter(count: number, make: (texel: number) => Blob): void {
    for (let n = 0; n < count; n++) {
      const [x, y] = [Math.floor(this.between(0, SIZE)), Math.floor(this.between(0, SIZE))];
      this.stamp(x, y, this.between(0, Math.PI), make(wrapped(x, y)));
    }
  }

  private stamp(x: number, y: number, angle: number, blob: Blob): void {
    const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
    const reachX = Math.floor(Math.abs(cos) * blob.length + blob.width);
    const reachY = Math.floor(Math.abs(sin) * blob.length + blob.width);
    for (let dy = -reachY; dy <= reachY; dy++) {
      for (let dx = -reachX; dx <= reachX; dx++) {
        const along = (dx * cos + dy * sin) / blob.length;
        const aside = (dy * cos - dx * sin) / blob.width;
        const inside = 1 - along * along - aside * aside;
        if (inside <= 0) continue;
        const k = wrapped(x + dx, y + dy);
        const top = blob.base + blob.rise * Math.sqrt(inside);
        if (top < this.height[k]) continue;
        this.height[k] = top;
        this.brightness[k] = blob.brightness * (0.82 + 0.18 * inside + 0.1 * along);
        this.hue[k] = blob.hue;
      }
    }
  }

  /** Red is brightness, with a mean of 0.4; green is hue; blue and alpha are the slopes. */
  pack(bytes: Uint8ClampedArray): void {
    const { height, brightness, hue } = this;
    const [meanBrightness, meanHue] = [mean(brightness), mean(hue)];
    for (let y = 0, k = 0; y < SIZE; y++) {
      for (let x = 0; x < SIZE; x++, k++) {
        bytes[4 * k] = (102 * brightness[k]) / meanBrightness;
        bytes[4 * k + 1] = 127.5 * (1 + hue[k] - meanHue);
        bytes[4 * k + 2] = 127.5 + 32 * (height[wrapped(x + 1, y)] - height[wrapped(x - 1, y)]);
        bytes[4 * k + 3] = 127.5 + 32 * (height[wrapped(x, y + 1)] - height[wrapped(x, y - 1)]);
      }
    }
  }
}

function grass(): Painting {
  const p = new Painting(seeded(2), 0.2, 0.4);
  const tufts = fractal(SIZE, { cells: [12, 12], count: 3, gain: 0.7 }, p.random);
  p.scatter(34000, (texel) => {
    const layer = p.random();
    return {
      length: p.between(4, 9),
      width: 0.8,
      base: 1.5 * layer + 0.4 * tufts[texel],
      rise: 0.3,
      brightness: 0.55 + 0.75 * layer + 0.1 * tufts[texel],
      hue: p.random() < 0.07 ? 0.9 : p.between(-0.35, 0.25) - 0.12 * tufts[texel],
    };
  });
  return p;
}

function forestFloor(): Painting {
  const p = new Painting(seeded(3), 0.5, 0.6);
  const moss = fractal(SIZE, { cells: [5, 5], count: 4, gain: 0.7 }, p.random);
  p.scatter(16000, (texel) => ({
    length: p.between(3, 6),
    width: 0.7,
    base: p.between(0, 1),
    rise: 0.3,
    brightness: p.between(0.6, 1.3),
    hue: moss[texel] > 0.2 ? p.between(-0.9, -0.3) : p.between(0, 0.6),
  }));
  p.scatter(2600, (texel) => ({
    length: p.between(3.5, 7),
    width: p.between(2, 3.5),
    base: p.between(0.5, 2) - Math.max(0, moss[texel]),
    rise: 0.6,
    brightness: p.between(0.7, 1.8),
    hue: p.between(0.2, 1),
  }));
  p.scatter(50, () => ({
    length: p.between(12, 36),
    width: 1.1,
    base: 2,
    rise: 1.5,
    brightness: p.between(0.5, 1.6),
    hue: 0.6,
  }));
  return p;
}

function rock(): Painting {
  const p = new Painting(seeded(4), 1.2, 1);
  const beds = fractal(SIZE, { cells: [3, 6], count: 5, gain: 0.55, creased: true }, p.random);
  const joints = fractal(SIZE, { cells: [5, 4], count: 5, gain: 0.55, creased: true }, p.random);
  for (let k = 0; k < SIZE * SIZE; k++) {
    // Rounding part of the height into steps breaks the slope into ledges.
    const mass = 1.2 * beds[k] + 0.8 * joints[k];
    p.height[k] += 3.4 * mass + 1.6 * Math.round(mass);
    const crevice = Math.max(0, -1.1 - Math.min(beds[k], joints[k]));
    p.brightness[k] *= Math.max(
      0.2,
      1 + 0.06 * mass - 1.1 * crevice + 0.14 * (Math.round(mass) - mass),
    );
    p.hue[k] += 0.15 * beds[k];
  }
  return p;
}

function dirt(): Painting {
  const p = new Painting(seeded(5), 0.9, 1);
  const stone =
    (size: number) =>
    (texel: number): Blob => ({
      length: size * p.between(0.7, 1.4),
      width: size * p.between(0.5, 0.9),
      base: p.height[texel] - 0.2 * size,
      rise: 0.7 * size,
      brightness: p.between(0.75, 1.6),
      hue: p.between(-0.9, 0.2),
    });
  p.scatter(6000, stone(1.6));
  p.scatter(600, stone(3.5));
  p.scatter(40, stone(7));
  return p;
}

/** One layer for each of grass, forest floor, rock and dirt. */
export function detailTexture(): DataArrayTexture {
  const painters = [grass, forestFloor, rock, dirt];
  const layerBytes = 4 * SIZE * SIZE;
  const bytes = new Uint8ClampedArray(painters.length * layerBytes);
  painters.forEach((paint, i) => paint().pack(bytes.subarray(i * layerBytes)));
  return repeating(
    filtered(new DataArrayTexture(new Uint8Array(bytes.buffer), SIZE, SIZE, painters.length)),
  );
}
