import {
  BufferAttribute,
  BufferGeometry,
  DoubleSide,
  type ShaderMaterial,
  type Texture,
  Uniform,
} from 'three';
import type { Environment, MaterialOptions } from '../render/environment';
import { colourTexture, repeating } from '../render/textures';
import type { WorldFiles } from '../world/files';
import type { SpeciesInfo } from '../world/manifest';
import { Npz } from '../world/npz';

export interface SpeciesPart {
  geometry: BufferGeometry;
  texture: Texture;
  foliage: boolean;
}

/** A tree's model, one unit tall with its base at the origin. */
export interface Species {
  parts: SpeciesPart[];
  /** How far it reaches from its trunk. */
  radius: number;
  triangles: number;
}

function readGeometry(npz: Npz, { arrays, colours }: SpeciesInfo['parts'][number]): BufferGeometry {
  const [positions, normals, uvs, indices] = [0, 1, 2, 3].map((i) => npz.array(arrays[i]));
  const floats = (values: ArrayLike<number>, size: number) =>
    new BufferAttribute(Float32Array.from(values), size);
  const shades = npz.has(colours)
    ? Uint8Array.from(npz.array(colours))
    : new Uint8Array((4 * positions.length) / 3).fill(255);
  return new BufferGeometry()
    .setIndex(new BufferAttribute(Uint32Array.from(indices), 1))
    .setAttribute('position', floats(positions, 3))
    .setAttribute('normal', floats(normals, 3))
    .setAttribute('uv', floats(uvs, 2))
    .setAttribute('color', new BufferAttribute(shades, 4, true));
}

export async function loadSpecies(files: WorldFiles, info: SpeciesInfo): Promise<Species> {
  const [geometries, images] = await Promise.all([
    files.read(info.mesh, (bytes) => {
      const npz = new Npz(bytes);
      return info.parts.map((part) => readGeometry(npz, part));
    }),
    Promise.all(info.parts.map((part) => files.image(part.texture))),
  ]);
  let radius = 0.01;
  let triangles = 0;
  for (const geometry of geometries) {
    const { position } = geometry.attributes;
    for (let i = 0; i < position.count; i++)
      radius = Math.max(radius, Math.hypot(position.getX(i), position.getZ(i)));
    triangles += (geometry.index?.count ?? 0) / 3;
  }
  const parts = info.parts.map(({ foliage }, i) => ({
    geometry: geometries[i],
    texture: repeating(colourTexture(images[i], 2)),
    foliage,
  }));
  return { parts, radius, triangles };
}

export function partMaterial(
  environment: Environment,
  part: SpeciesPart,
  options: MaterialOptions,
): ShaderMaterial {
  const uniforms = {
    ...options.uniforms,
    map: new Uniform(part.texture),
    leafy: new Uniform(Number(part.foliage)),
  };
  return environment.material('tree_model', { ...options, uniforms, side: DoubleSide });
}
