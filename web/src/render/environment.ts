// The light, air and land that every shader shares; shaders/environment.glsl is the other half.
import {
  Color,
  type IUniform,
  type Material,
  Matrix4,
  ShaderChunk,
  ShaderMaterial,
  type ShaderMaterialParameters,
  Texture,
  Uniform,
  Vector3,
  Vector4,
} from 'three';
import { reliefTexture } from '../ground/relief';
import type { World } from '../world/world';
import { noiseTexture } from './noise';
import { filtered, floatTexture, plainTexture, WHITE } from './textures';

/** Unit vector from the ground to the sun. */
export const TO_SUN = new Vector3(0.5, 0.72, 0.48).normalize();

/** The ground's four materials, in the order of the shaders' weights, and names that count as each. */
const MATERIAL_NAMES = [
  ['grass', 'moss'],
  ['forest_floor', 'bark'],
  ['rock'],
  ['dirt', 'ground', 'sand'],
];

/** 1 for each of the four materials that one of the names stands for, else 0. */
export function materialMask(names: string[]): Vector4 {
  return new Vector4(
    ...MATERIAL_NAMES.map((known) => Number(known.some((name) => names.includes(name)))),
  );
}

// Any shader may include another as <wold_NAME>.
const SHADERS = import.meta.glob<string>('../shaders/*.glsl', {
  query: '?raw',
  import: 'default',
  eager: true,
});
for (const [path, source] of Object.entries(SHADERS)) {
  Object.assign(ShaderChunk, { [path.replace(/.*\/(\w+)\.glsl/, 'wold_$1')]: source });
}

// In three's own slot, so that its stock materials are mapped the same way.
ShaderChunk.tonemapping_pars_fragment = SHADERS['../shaders/tone.glsl'];

/** Stands for "no such level" in a uniform. */
const FAR_AWAY = 1e7;

function sharedUniforms(world: World, control: Texture, canopy: Texture) {
  const { heights } = world;
  const { terrain } = world.manifest;
  const layers = terrain?.control ? terrain.layers : ['grass'];
  const layerColumns = [0, 1, 2, 3].flatMap((i) => materialMask(layers.slice(i, i + 1)).toArray());
  return {
    time: new Uniform(0),
    toSun: new Uniform(TO_SUN),
    extent: new Uniform(heights.extent),
    spacing: new Uniform(heights.spacing),
    lowest: new Uniform(heights.lowest),
    highest: new Uniform(heights.highest),
    snowLine: new Uniform(terrain?.snowLine ?? FAR_AWAY),
    waterLevel: new Uniform(terrain?.waterLevel ?? -FAR_AWAY),
    heightMap: new Uniform(floatTexture(heights.values, heights.side, heights.side)),
    reliefMap: new Uniform(reliefTexture(heights, TO_SUN)),
    controlMap: new Uniform(control),
    controlToMaterials: new Uniform(new Matrix4().fromArray(layerColumns)),
    canopyMap: new Uniform(canopy),
    noiseMap: new Uniform(noiseTexture()),
    crownColour: new Uniform(new Color(0.058, 0.098, 0.03)),
    nearShadowMap: new Uniform<Texture | null>(null),
    farShadowMap: new Uniform<Texture | null>(null),
    nearShadowMatrix: new Uniform(new Matrix4()),
    farShadowMatrix: new Uniform(new Matrix4()),
  };
}

export interface MaterialOptions extends Omit<ShaderMaterialParameters, 'uniforms' | 'defines'> {
  uniforms?: Record<string, IUniform>;
  defines?: Record<string, boolean | number>;
}

export class Environment {
  private readonly depthTwins = new WeakMap<Material, ShaderMaterial>();

  private constructor(readonly uniforms: ReturnType<typeof sharedUniforms>) {}

  static async load(world: World): Promise<Environment> {
    const map = async (name: string | undefined, fallback: Texture) =>
      name ? filtered(new Texture(await world.files.image(name)), 4) : fallback;
    const [control, canopy] = await Promise.all([
      map(world.manifest.terrain?.control, plainTexture(255, 0, 0, 0)),
      map(world.manifest.canopyImage, WHITE),
    ]);
    return new Environment(sharedUniforms(world, control, canopy));
  }

  /** A material from shaders/NAME.glsl, which holds both stages and tells them apart by VERTEX. */
  material(name: string, options: MaterialOptions = {}): ShaderMaterial {
    const source = `#include <wold_environment>\n#include <wold_${name}>\n`;
    const material = new ShaderMaterial({
      ...options,
      name,
      defines: options.defines ?? {},
      uniforms: { ...this.uniforms, ...options.uniforms },
      vertexShader: `#define VERTEX\n${source}`,
      fragmentShader: source,
    });
    // All programs share the values of absent attributes, so every default has to be the same.
    Object.assign(material.defaultAttributeValues, { color: [1, 1, 1, 1], uv: [1, 1, 1, 1] });
    return material;
  }

  /** The same shader with DEPTH_ONLY defined, for the passes that want only shapes. */
  depthTwin(material: ShaderMaterial): ShaderMaterial {
    let twin = this.depthTwins.get(material);
    if (!twin) {
      const { name, uniforms, defines, side } = material;
      twin = this.material(name, {
        uniforms,
        side,
        defines: { ...defines, DEPTH_ONLY: true },
        colorWrite: false,
      });
      this.depthTwins.set(material, twin);
    }
    return twin;
  }
}
