// The car as it is drawn: a coupé, lofted from a few outlines. Heights here are from the road.
import {
  BoxGeometry,
  BufferGeometry,
  CatmullRomCurve3,
  CylinderGeometry,
  DataTexture,
  Float32BufferAttribute,
  Group,
  type Material,
  MathUtils,
  Mesh,
  MeshStandardMaterial,
  type MeshStandardMaterialParameters,
  PlaneGeometry,
  SphereGeometry,
  Vector3,
} from 'three';
import type { Environment } from '../render/environment';
import { gridIndices } from '../render/shapes';
import { filtered, WHITE } from '../render/textures';
import { TileMaterials } from '../tiles/materials';
import { HUBS, RIDE_HEIGHT, WHEEL_RADIUS, WHEELBASE } from './car';
import type { Race } from './race';

const FINISHES = {
  paint: { color: 0xc4160f, roughness: 0.3, metalness: 0.25 },
  stripe: { color: 0xeeeeea, roughness: 0.3 },
  glass: { color: 0x1c2a38, roughness: 0.15, metalness: 0.8 },
  black: { color: 0x161618, roughness: 0.8 },
  alloy: { color: 0xc8ccd2, roughness: 0.4, metalness: 0.5 },
  headlamp: { color: 0xffffff, emissive: 0xfff2d0 },
  tailLamp: { color: 0x300000, emissive: 0xff2a12 },
} satisfies Record<string, MeshStandardMaterialParameters>;

type Finishes = Record<keyof typeof FINISHES, Material>;

/** From the tail to the nose: x, the top's height, and half the width. */
// prettier-ignore
const BODY = [
  [-2.04, 0.6, 0], [-2.03, 0.78, 0.62], [-1.93, 0.88, 0.8], [-1.3, 0.93, 0.91], [-0.3, 0.88, 0.86],
  [0.6, 0.87, 0.87], [1.25, 0.82, 0.9], [1.8, 0.68, 0.8], [2.03, 0.55, 0.55], [2.08, 0.42, 0],
];
// prettier-ignore
const CABIN = [
  [-1.72, 0.86, 0.45], [-1.25, 1.08, 0.64], [-0.7, 1.26, 0.7], [-0.25, 1.29, 0.72],
  [0.15, 1.23, 0.72], [0.6, 1.01, 0.69], [0.95, 0.8, 0.55],
];
const SILL = 0.19;
const ARCH_RADIUS = WHEEL_RADIUS + 0.06;

/** The body's lower edge, which rises over each wheel. */
function sill(x: number): number {
  const rise = ARCH_RADIUS ** 2 - (Math.abs(x) - WHEELBASE / 2) ** 2;
  return rise > 0 ? WHEEL_RADIUS + Math.sqrt(rise) : SILL;
}

interface Shape {
  outline: number[][];
  /** Where its arches stand, and what is cut away below. */
  base: number;
  floor?: (x: number) => number;
  /** 1 for a round arch, and less for a squarer one. */
  roundness: number;
}

/** A skin of arches, or the part of it between two shares of its length and within a share of its width. */
function loft(
  shape: Shape,
  [from, to] = [0, 1],
  [left, right] = [-1, 1],
  lift = 0,
): BufferGeometry {
  const { outline, base, floor, roundness } = shape;
  const [rings, sides] = [120, 33];
  const curve = new CatmullRomCurve3(outline.map((point) => new Vector3(...point)));
  const positions = [];
  for (let ring = 0; ring < rings; ring++) {
    const { x, y: top, z: half } = curve.getPoint(MathUtils.lerp(from, to, ring / (rings - 1)));
    for (let side = 0; side < sides; side++) {
      const turn = MathUtils.lerp(left, right, side / (sides - 1));
      // A superellipse, walked by its angle.
      const [out, up] = [Math.sin((turn * Math.PI) / 2), Math.cos((turn * Math.PI) / 2)];
      const power = 2 / roundness;
      const reach = (Math.abs(out) ** power + Math.abs(up) ** power) ** (-1 / power) * (1 + lift);
      const y = Math.max(base + (top - base) * up * reach, floor?.(x) ?? 0);
      positions.push(x, y, -half * out * reach);
    }
  }
  const geometry = new BufferGeometry()
    .setIndex(gridIndices(sides, rings))
    .setAttribute('position', new Float32BufferAttribute(positions, 3));
  geometry.computeVertexNormals();
  return geometry;
}

function createShell(finishes: Finishes): Group {
  const body = { outline: BODY, base: SILL, floor: sill, roundness: 0.4 };
  const cabin = { outline: CABIN, base: 0.76, roundness: 0.55 };
  const block = (size: number[], x: number, y: number, z = 0) =>
    new BoxGeometry(...size).translate(x, y, z);
  const bulb = ([a, b, c]: number[], x: number, y: number, z: number) =>
    new SphereGeometry(1, 12, 8).scale(a, b, c).translate(x, y, z);
  const parts: [keyof Finishes, BufferGeometry][] = [
    ['paint', loft(body)],
    ['glass', loft(cabin)],
    ['paint', loft(cabin, [0.28, 0.66], [-0.46, 0.46], 0.012)],
    ['black', block([3.7, 0.5, 1.2], 0, 0.4)],
    ['black', block([0.3, 0.2, 1.36], -1.93, 0.28)],
    ['black', block([0.3, 0.14, 1], 1.94, 0.3)],
    ['black', block([0.3, 0.03, 1.6], -1.88, 1.07)],
    ['stripe', block([0.02, 0.11, 0.42], -2.05, 0.5)],
  ];
  for (const side of [-1, 1]) {
    const span = (a: number, b: number): [number, number] => (side > 0 ? [a, b] : [-b, -a]);
    parts.push(
      ['stripe', loft(body, [0.12, 0.9], span(0.025, 0.12), 0.006)],
      ['stripe', loft(cabin, [0.28, 0.66], span(0.03, 0.15), 0.022)],
      ['paint', loft(cabin, [0, 1], span(0.44, 0.54), 0.014)],
      ['paint', loft(cabin, [0, 0.32], span(0.5, 1), 0.012)],
      ['paint', bulb([0.06, 0.055, 0.11], 0.5, 0.93, 0.86 * side)],
      ['black', block([0.14, 0.22, 0.03], -1.84, 0.95, 0.5 * side)],
      ['headlamp', bulb([0.16, 0.05, 0.16], 1.8, 0.6, 0.54 * side)],
      ['tailLamp', bulb([0.06, 0.05, 0.22], -2.01, 0.68, 0.42 * side)],
      ['alloy', bulb([0.06, 0.045, 0.06], -2.06, 0.28, 0.45 * side)],
    );
  }
  const shell = new Group().add(...parts.map(([name, shape]) => new Mesh(shape, finishes[name])));
  return shell.translateY(-RIDE_HEIGHT);
}

function createWheel({ black, alloy }: Finishes): Group {
  const disc = (radius: number, width: number) =>
    new CylinderGeometry(radius, radius, width, 24).rotateX(Math.PI / 2);
  const spoke = (i: number) =>
    new BoxGeometry(0.22, 0.05, 0.28).translate(0.11, 0, 0).rotateZ(0.4 * Math.PI * i);
  return new Group().add(
    new Mesh(disc(WHEEL_RADIUS, 0.25), black),
    new Mesh(disc(0.235, 0.26), alloy),
    new Mesh(disc(0.205, 0.27), black),
    ...[0, 1, 2, 3, 4].map((i) => new Mesh(spoke(i), alloy)),
  );
}

/** The shadow maps are not redrawn for a car, so it carries a soft shadow of its own. */
function shadowTexture(): DataTexture {
  const side = 32;
  const bytes = new Uint8Array(4 * side * side);
  for (let k = 0; k < side * side; k++) {
    const [u, v] = [k % side, Math.floor(k / side)].map((i) => (2 * i) / (side - 1) - 1);
    bytes[4 * k + 3] = 235 * (1 - MathUtils.smoothstep((u ** 4 + v ** 4) ** 0.25, 0.62, 1));
  }
  return filtered(new DataTexture(bytes, side, side), 1);
}

export class Bodywork {
  readonly object = new Group();
  private readonly wheels: Group[];
  private readonly shadow: Mesh;
  private roll = 0;

  constructor(environment: Environment) {
    const materials = new TileMaterials(environment, WHITE);
    const make = (look: MeshStandardMaterialParameters) =>
      materials.create(new MeshStandardMaterial(look));
    const finishes = Object.fromEntries(
      Object.entries(FINISHES).map(([name, look]): [string, Material] => [name, make(look)]),
    ) as Finishes;
    this.wheels = HUBS.map(() => createWheel(finishes));
    this.shadow = new Mesh(
      new PlaneGeometry(5.5, 3).rotateX(-Math.PI / 2),
      make({ map: shadowTexture(), transparent: true }),
    );
    this.object.add(createShell(finishes), this.shadow, ...this.wheels);
  }

  follow({ pose, car, command }: Race, seconds: number): void {
    const { springs } = car;
    this.object.position.copy(pose.position);
    this.object.quaternion.copy(pose.rotation);
    this.roll -= (car.speed * seconds) / WHEEL_RADIUS;
    this.wheels.forEach((wheel, i) => {
      wheel.position.copy(HUBS[i]).setY(-springs[i]);
      wheel.rotation.set(0, i < 2 ? command.steer : 0, this.roll, 'YXZ');
    });
    // It lies in the plane of the four tyres' feet.
    const [frontLeft, frontRight, backLeft, backRight] = springs;
    const lean = (frontRight + backRight - frontLeft - backLeft) / (4 * HUBS[1].z);
    const dive = (backLeft + backRight - frontLeft - frontRight) / (2 * WHEELBASE);
    this.shadow.position.y = 0.05 - WHEEL_RADIUS - springs.reduce((a, b) => a + b) / 4;
    this.shadow.rotation.set(lean, 0, dive);
    this.shadow.visible = HUBS.some((_, i) => car.vehicle.wheelIsInContact(i));
  }
}
