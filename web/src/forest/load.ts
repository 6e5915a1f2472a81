// A field forest: trees.npz and the species that it names.
import { BufferAttribute, BufferGeometry } from 'three';
import type { Stage } from '../render/depth-map';
import { colourTexture, repeating } from '../render/textures';
import type { WorldFiles } from '../world/files';
import type { Manifest, SpeciesInfo } from '../world/manifest';
import { Npz } from '../world/npz';
import { Forest } from './forest';
import { Species } from './species';
import { MAX_TREES, type Trees } from './table';

/** Metres within which every tree has a card. */
const FULL_REACH = 1700;

function readGeometry(npz: Npz, { arrays, colours }: SpeciesInfo['parts'][number]): BufferGeometry {
  const [positions, normals, uvs, indices] = [0, 1, 2, 3].map((i) => npz.array(arrays[i]));
  const floats = (values: ArrayLike<number>, size: number) =>
    new BufferAttribute(Float32Array.from(values), size);
  const geometry = new BufferGeometry()
    .setIndex(new BufferAttribute(Uint32Array.from(indices), 1))
    .setAttribute('position', floats(positions, 3))
    .setAttribute('normal', floats(normals, 3))
    .setAttribute('uv', floats(uvs, 2));
  if (npz.has(colours))
    geometry.setAttribute(
      'color',
      new BufferAttribute(Uint8Array.from(npz.array(colours)), 4, true),
    );
  return geometry;
}

async function loadSpecies(files: WorldFiles, info: SpeciesInfo): Promise<Species> {
  const [geometries, images] = await Promise.all([
    files.read(info.mesh, (bytes) => {
      const npz = new Npz(bytes);
      return info.parts.map((part) => readGeometry(npz, part));
    }),
    Promise.all(info.parts.map((part) => files.image(part.texture))),
  ]);
  return new Species(
    info.parts.map(({ foliage }, i) => ({
      geometry: geometries[i],
      texture: repeating(colourTexture(images[i], 2)),
      foliage,
    })),
  );
}

function readTrees(npz: Npz, speciesCount: number): Trees {
  const [positions, yaws, heights, species] = ['positions', 'yaws', 'heights', 'species'].map(
    (name) => npz.array(name),
  );
  if (yaws.length > MAX_TREES) throw new Error(`it has more than ${MAX_TREES} trees`);
  if ([positions.length / 3, heights.length, species.length].some((n) => n !== yaws.length)) {
    throw new Error('its arrays differ in length');
  }
  for (let tree = 0; tree < species.length; tree++) {
    if (!(species[tree] >= 0 && species[tree] < speciesCount)) {
      throw new Error(`tree ${tree} has species ${species[tree]}, of ${speciesCount}`);
    }
  }
  return { positions, yaws, heights, species };
}

export async function loadForest(
  stage: Stage,
  files: WorldFiles,
  info: NonNullable<Manifest['forest']>,
): Promise<Forest> {
  const [trees, species] = await Promise.all([
    files.read(info.table, (bytes) => readTrees(new Npz(bytes), info.species.length)),
    Promise.all(info.species.map((kind) => loadSpecies(files, kind))),
  ]);
  const forest = new Forest(stage, species, FULL_REACH);
  forest.table.add(trees);
  return forest;
}
