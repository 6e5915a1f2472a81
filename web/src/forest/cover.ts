// Grass and other low plants round the eye, grown on the GPU from the world's recipe.
import { Box3, DoubleSide, Group, MathUtils, Uniform, Vector2, Vector3 } from 'three';
import { DepthMap, type Stage } from '../render/depth-map';
import { materialMask } from '../render/environment';
import { Instances } from '../render/instances';
import { Order, type Part, Pass, type View } from '../render/part';
import { quads } from '../render/shapes';
import { colourTexture } from '../render/textures';
import type { World } from '../world/world';

const CELL_METRES = 8;
const REACH = 80;
/** Cover is at its full density out to this share of its reach. */
const DENSE_SHARE = 0.4;
const CARDS = 3;
const CLUMPS_PER_BATCH = 16;
const MAX_KINDS = 16;
/** Clumps per square metre. */
const MAX_DENSITY = 16;
const UP = new Vector3(0, 1, 0);

export class Cover implements Part {
  readonly object = new Group();
  private readonly kinds: { clumps: Instances; clumpsPerCell: number }[];
  // Drawn from above: the roads, water and rocks to keep off, and the ground where that is in tiles.
  private readonly plans = [new DepthMap(1024, UP, Pass.obstacle)];

  private constructor(
    private readonly stage: Stage,
    private readonly world: World,
    cards: ImageBitmap[],
  ) {
    const TILED_GROUND = !world.manifest.terrain?.drawnAsField;
    if (TILED_GROUND) this.plans.push(new DepthMap(1024, UP, Pass.tiledGround));
    this.kinds = cards.map((card, kind) => {
      const plant = world.manifest.cover[kind];
      const clumpsPerCell = MathUtils.clamp(plant.density, 0, MAX_DENSITY) * CELL_METRES ** 2;
      const material = stage.environment.material('cover', {
        defines: { CELL_METRES, DENSE_SHARE, CARDS, TILED_GROUND },
        uniforms: {
          map: new Uniform(colourTexture(card, 1)),
          kind: new Uniform(kind),
          clumpsPerCell: new Uniform(clumpsPerCell),
          reach: new Uniform(REACH),
          patchiness: new Uniform(plant.patchiness),
          patchMetres: new Uniform(plant.patchMetres),
          size: new Uniform(new Vector2(plant.cardWidth * plant.height, plant.height)),
          closureRange: new Uniform(new Vector2(...plant.canopy)),
          growsOn: new Uniform(materialMask(plant.on)),
          obstacleMap: new Uniform(this.plans[0].texture),
          tiledGroundMap: new Uniform(this.plans.at(-1)?.texture),
          planMatrix: new Uniform(this.plans[0].matrix),
        },
        alphaToCoverage: true,
        side: DoubleSide,
      });
      const clumps = new Instances(quads(CARDS * CLUMPS_PER_BATCH), material);
      clumps.renderOrder = Order.cover;
      this.object.add(clumps);
      return { clumps, clumpsPerCell };
    });
  }

  static async load(stage: Stage, world: World): Promise<Cover> {
    const plants = world.manifest.cover.slice(0, MAX_KINDS);
    return new Cover(
      stage,
      world,
      await Promise.all(plants.map(({ card }) => world.files.image(card))),
    );
  }

  update(view: View): void {
    const { eye } = view;
    this.object.visible = view.clearance < REACH;
    if (!this.object.visible) return;
    for (const plan of this.plans) {
      if (plan.aim(eye, 1.25 * REACH, 4 * REACH, view.revision)) plan.draw(this.stage);
    }
    const cells = (metres: number) =>
      [-REACH, REACH].map((way) => Math.floor((metres + way) / CELL_METRES));
    const [[west, east], [north, south]] = [cells(eye.x), cells(eye.z)];
    for (let row = north; row <= south; row++) {
      for (let column = west; column <= east; column++) this.pushCell(view, column, row);
    }
    for (const { clumps } of this.kinds) clumps.commit();
  }

  private pushCell(view: View, column: number, row: number): void {
    const { heights } = this.world;
    const [x, z] = [(column + 0.5) * CELL_METRES, (row + 0.5) * CELL_METRES];
    const size = new Vector3(CELL_METRES + 2, 2 * CELL_METRES + heights.spacing, CELL_METRES + 2);
    const box = new Box3().setFromCenterAndSize(new Vector3(x, heights.at(x, z), z), size);
    const distance = box.distanceToPoint(view.eye);
    if (distance > REACH || !view.frustum.intersectsBox(box)) return;
    const share = Math.min(1, ((DENSE_SHARE * REACH) / distance) ** 2);
    for (const { clumps, clumpsPerCell } of this.kinds) {
      for (let first = 0; first < share * clumpsPerCell; first += CLUMPS_PER_BATCH)
        clumps.push(column, row, first);
    }
  }
}
