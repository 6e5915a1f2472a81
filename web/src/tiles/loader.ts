import { type LoadingManager, type Texture } from 'three';
import { MeshoptDecoder } from 'three/addons/libs/meshopt_decoder.module.js';
import {
  GLTFLoader,
  type GLTFLoaderPlugin,
  type GLTFParser,
} from 'three/addons/loaders/GLTFLoader.js';
import { colourTexture, plainTexture, repeating } from '../render/textures';
import type { WorldFiles } from '../world/files';

const CLAMP_TO_EDGE = 33071;

/** The parts of a glTF document that are read here. */
interface Document {
  textures: { source: number; sampler?: number }[];
  images: { uri?: string }[];
  samplers?: { wrapS?: number }[];
}

/** Textures in files of their own, which many tiles name: each is fetched and uploaded once. */
export class SharedTextures {
  private readonly byName = new Map<string, Promise<Texture>>();
  private readonly loaded = new Set<Texture>();

  constructor(
    private readonly files: WorldFiles,
    private readonly report: (error: unknown) => void,
  ) {}

  has(texture: Texture): boolean {
    return this.loaded.has(texture);
  }

  /** A file that cannot be read is reported, and drawn as grey. */
  get(url: URL, clamped: boolean): Promise<Texture> {
    const name = decodeURIComponent(this.files.nameOf(url));
    const key = `${clamped} ${name}`;
    const texture = this.byName.get(key) ?? this.load(name, clamped);
    this.byName.set(key, texture);
    return texture;
  }

  private async load(name: string, clamped: boolean): Promise<Texture> {
    const texture = await this.files.image(name).then(
      (image) => colourTexture(image, 16),
      (error: unknown) => {
        this.report(error);
        return plainTexture(40, 40, 40, 255);
      },
    );
    this.loaded.add(texture);
    return clamped ? texture : repeating(texture);
  }
}

function sharingPlugin(parser: GLTFParser, shared: SharedTextures): GLTFLoaderPlugin {
  const document = parser.json as Document;
  return {
    name: 'wold_shared_textures',
    loadTexture(index) {
      const { source, sampler = -1 } = document.textures[index];
      const { uri } = document.images[source];
      if (!uri || uri.startsWith('data:')) return null;
      return shared.get(
        new URL(uri, parser.options.path),
        document.samplers?.[sampler]?.wrapS === CLAMP_TO_EDGE,
      );
    },
  };
}

/** Has the tiles that go through a manager read with meshopt and with shared textures. */
export function useTileLoader(manager: LoadingManager, shared: SharedTextures): void {
  const loader = new GLTFLoader(manager).setMeshoptDecoder(MeshoptDecoder);
  manager.addHandler(
    /\.(gltf|glb)$/,
    loader.register((parser) => sharingPlugin(parser, shared)),
  );
}
