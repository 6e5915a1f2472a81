// The tree table drawn: models near the eye, and a card for each of the rest.
import { DoubleSide, Group, MathUtils, Sphere, Uniform } from 'three';
import type { Stage } from '../render/depth-map';
import { Instances } from '../render/instances';
import { Order, type Part, Pass, type View } from '../render/part';
import { quads } from '../render/shapes';
import type { Manifest } from '../world/manifest';
import { Npz } from '../world/npz';
import type { World } from '../world/world';
import { drawPortraits, PORTRAIT_LAYOUT } from './portraits';
import { loadSpecies, partMaterial, type Species } from './species';
import { type Cell, TreeTable } from './table';

/** Cards in one instance: GPUs are slow at instances of only two triangles. */
const BATCH = 64;
/** Metres within which every tree has a card. */
const FULL_REACH = 1700;
const MAX_MODEL_REACH = 100;
/** What the models in view may come to, in the thickest of the forest. */
const MODEL_TRIANGLES = 700_000;

/** How far out models can be afforded, if the view takes in a third of the circle. */
function affordableReach(table: TreeTable, species: Species[]): number {
  const densest = table.cells.reduce(
    (most, { count, box }) =>
      Math.max(most, count / ((box.max.x - box.min.x) * (box.max.z - box.min.z))),
    1e-9,
  );
  const triangles = species.reduce((sum, kind) => sum + kind.triangles, 0) / species.length;
  return MathUtils.clamp(
    Math.sqrt((3 * MODEL_TRIANGLES) / (Math.PI * densest * triangles)),
    20,
    MAX_MODEL_REACH,
  );
}

function pushBatches(cards: Instances, first: number, count: number): void {
  for (let done = 0; done < count; done += BATCH)
    cards.push(first + done, Math.min(BATCH, count - done));
}

export class Forest implements Part {
  readonly object = new Group();
  /** For each species, its parts. */
  private readonly models: Instances[][];
  private readonly cards: Instances;
  private readonly shadowCards: Instances;
  private readonly modelReach: number;

  private constructor(
    stage: Stage,
    readonly table: TreeTable,
    species: Species[],
  ) {
    const { environment } = stage;
    this.modelReach = affordableReach(table, species);
    const uniforms = { ...table.createUniforms(), modelReach: new Uniform(this.modelReach) };
    this.models = species.map(({ parts }) =>
      parts.map(
        (part) =>
          new Instances(
            part.geometry,
            partMaterial(environment, part, { uniforms, alphaToCoverage: true }),
          ),
      ),
    );
    for (const model of this.models.flat()) model.renderOrder = Order.nearTrees;

    const { colours, normals } = drawPortraits(stage, species);
    const material = environment.material('tree_card', {
      defines: { ...PORTRAIT_LAYOUT, SPECIES_COUNT: species.length },
      uniforms: {
        ...uniforms,
        portraitColours: new Uniform(colours),
        portraitNormals: new Uniform(normals),
        crownRadii: new Uniform(species.map(({ radius }) => radius)),
        fullReach: new Uniform(FULL_REACH),
      },
      alphaToCoverage: true,
      side: DoubleSide,
    });
    this.cards = new Instances(quads(BATCH), material);
    this.cards.renderOrder = Order.farTrees;
    this.shadowCards = new Instances(quads(BATCH), material);
    this.shadowCards.layers.set(Pass.shadow);
    this.object.add(...this.models.flat(), this.cards, this.shadowCards);
  }

  static async load(
    stage: Stage,
    world: World,
    info: NonNullable<Manifest['forest']>,
  ): Promise<Forest> {
    const { files, heights } = world;
    const [table, species] = await Promise.all([
      files.read(
        info.table,
        (bytes) => new TreeTable(new Npz(bytes), info.species.length, heights.extent),
      ),
      Promise.all(info.species.map((kind) => loadSpecies(files, kind))),
    ]);
    return new Forest(stage, table, species);
  }

  update(view: View): void {
    const seen = this.table.cells
      .filter((cell) => view.frustum.intersectsBox(cell.box))
      .map((cell) => ({ cell, distance: cell.box.distanceToPoint(view.eye) }))
      .sort((a, b) => a.distance - b.distance);
    for (const { cell, distance } of seen) {
      // The same thinning as the shader's, which fades each tree out at its own distance.
      const share = Math.min(1, 1.2 * (FULL_REACH / distance) ** 2);
      pushBatches(this.cards, cell.first, Math.ceil(share * cell.count));
      if (distance < this.modelReach) this.pushModels(view, cell);
    }
    this.cards.commit();
    for (const model of this.models.flat()) model.commit();
  }

  updateShadow(sun: View): void {
    for (const { first, count, box } of this.table.cells) {
      if (sun.frustum.intersectsBox(box)) pushBatches(this.shadowCards, first, count);
    }
    this.shadowCards.commit();
  }

  private pushModels(view: View, cell: Cell): void {
    const { places, traits } = this.table;
    const sphere = new Sphere();
    for (let tree = cell.first; tree < cell.first + cell.count; tree++) {
      const height = places[4 * tree + 3];
      sphere.center.fromArray(places, 4 * tree).y += height / 2;
      sphere.radius = 0.6 * height;
      const reach = this.modelReach * (1 - (0.2 * traits[4 * tree + 2]) / 255);
      if (sphere.center.distanceTo(view.eye) > reach || !view.frustum.intersectsSphere(sphere))
        continue;
      for (const part of this.models[traits[4 * tree + 3]]) part.push(tree);
    }
  }
}
