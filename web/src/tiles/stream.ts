// The world's 3D Tiles, streamed, turned Y-up and given the viewer's materials.
import type { Tile } from '3d-tiles-renderer/core';
import { TilesRenderer } from '3d-tiles-renderer/three';
import {
  Box3,
  type BufferGeometry,
  Group,
  InstancedMesh,
  Mesh,
  type MeshStandardMaterial,
  type Object3D,
  type ShaderMaterial,
  type Texture,
} from 'three';
import type { Stage } from '../render/depth-map';
import { type Part, Pass, type View } from '../render/part';
import { describe, WorldError } from '../world/files';
import { TILESET } from '../world/manifest';
import type { World } from '../world/world';
import { Batches } from './batches';
import { SharedTextures, useTileLoader } from './loader';
import { TileMaterials } from './materials';

/** Pixels of error that a tile may show before its children replace it. */
const ERROR_PIXELS = 6;

type TileMesh = Mesh<BufferGeometry, MeshStandardMaterial>;

/** What the library keeps but does not declare. */
interface Internals {
  stats: { queued: number; downloading: number; parsing: number };
}
interface LoadedTile {
  engineData: { textures: Texture[] | null };
}

/** The glTF node that a mesh came from: itself, or the group that holds the node's several parts. */
function nodeOf(mesh: Object3D): Object3D {
  return 'name' in mesh.userData || !mesh.parent ? mesh : mesh.parent;
}

function heightOf(node: Object3D): number {
  const box = new Box3();
  node.traverse((part) => {
    if (!(part instanceof Mesh)) return;
    const { geometry } = part as TileMesh;
    geometry.computeBoundingBox();
    if (geometry.boundingBox) box.union(geometry.boundingBox);
  });
  return box.max.y;
}

function passesOf(material: string, isTree: boolean): number[] {
  if (isTree) return [Pass.shadow];
  if (material === 'ground') return [Pass.tiledGround];
  return material === 'water' ? [Pass.obstacle] : [Pass.shadow, Pass.obstacle];
}

export class TileStream implements Part {
  readonly object = new Group();
  /** Counts the changes to which tiles are on show. */
  revision = 0;
  private readonly tiles: TilesRenderer;
  private readonly materials: TileMaterials;
  private readonly shared: SharedTextures;
  private readonly batches = new Batches();
  private batchedRevision = 0;
  private opened = false;

  constructor(
    private readonly stage: Stage,
    world: World,
    detail: Texture,
    report: (error: unknown) => void,
  ) {
    const { files } = world;
    const tiles = (this.tiles = new TilesRenderer(files.url(TILESET)));
    this.materials = new TileMaterials(stage.environment, detail);
    this.shared = new SharedTextures(files, report);
    useTileLoader(tiles.manager, this.shared);
    tiles.errorTarget = ERROR_PIXELS;
    tiles.autoDisableRendererCulling = false;
    tiles.registerPlugin({
      // A root's transform places the world on the globe; extras, and so the viewer, stay local.
      preprocessNode(tile: Tile, _folder: string, parent: Tile | null) {
        if (!parent) delete tile.transform;
      },
      disposeTile: (tile: LoadedTile) => this.keepSharedTextures(tile),
    });
    tiles.addEventListener('load-root-tileset', () => (this.opened = true));
    tiles.addEventListener('load-model', ({ scene }) => this.dress(scene));
    tiles.addEventListener('tile-visibility-change', () => this.revision++);
    tiles.addEventListener('load-error', ({ url, error }) => {
      this.opened = true;
      report(
        new WorldError(
          files.nameOf(url),
          `cannot be read (${describe(error)}); if the world was baked again, reload the page`,
        ),
      );
    });
    tiles.group.rotation.x = -Math.PI / 2;
    tiles.group.updateMatrixWorld();
    this.object.add(tiles.group, this.batches.object);
  }

  /** Tiles that are wanted and not yet here. */
  get pending(): number {
    const { queued, downloading, parsing } = (this.tiles as unknown as Internals).stats;
    return (
      queued + downloading + parsing + Number(!this.opened || this.tiles.processNodeQueue.running)
    );
  }

  /** Asks for the tiles that a view needs. Call it before the view's revision is taken. */
  request(camera: View['camera']): void {
    const { tiles } = this;
    tiles.setCamera(camera);
    tiles.setResolutionFromRenderer(camera, this.stage.renderer);
    tiles.update();
  }

  update(): void {
    if (this.batchedRevision === this.revision) return;
    this.batchedRevision = this.revision;
    this.batches.show(this.tiles.group.children);
  }

  /** The library closes every image of a tile that it drops. */
  private keepSharedTextures({ engineData }: LoadedTile): void {
    engineData.textures &&= engineData.textures.filter((texture) => !this.shared.has(texture));
  }

  private dress(scene: Object3D): void {
    scene.matrixWorld.multiplyMatrices(this.tiles.group.matrixWorld, scene.matrix);
    for (const child of scene.children) child.updateMatrixWorld(true);
    scene.traverse((object) => {
      if (!(object instanceof Mesh)) return;
      const mesh = object as TileMesh;
      const source = mesh.material;
      const node = nodeOf(mesh);
      const name = String(node.userData.name);
      const isTree = mesh instanceof InstancedMesh && name.startsWith('tree');
      const finish = <T extends Mesh>(target: T) => {
        for (const pass of passesOf(source.name, isTree)) target.layers.enable(pass);
        return Object.assign(target, {
          material: this.materials.create(source, isTree ? heightOf(node) : undefined),
        });
      };
      // An embedded texture goes with its tile, and so cannot serve a batch.
      if (mesh instanceof InstancedMesh && (!source.map || this.shared.has(source.map))) {
        const model = JSON.stringify([
          name,
          source.name,
          (mesh as TileMesh).geometry.attributes.position.count,
        ]);
        this.batches.adopt(scene, mesh as InstancedMesh, model, (geometry) =>
          finish(new InstancedMesh<BufferGeometry, ShaderMaterial>(geometry, undefined, 0)),
        );
      } else {
        const { material } = finish(mesh as Mesh);
        source.addEventListener('dispose', () => material.dispose());
      }
    });
  }
}
