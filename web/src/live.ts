import { Group } from 'three';
import { Viewer } from './viewer';
import { WorldFiles } from './world/files';
import { TILESET } from './world/manifest';
import { World } from './world/world';

type Report = (error: unknown) => void;

/** A viewer that follows its folder: after a re-bake, another is made out of sight and takes over. */
export class LiveViewer {
  /** Drawn with every world. */
  readonly overlay = new Group();
  /** Called when a new world has taken over, before it is first drawn. */
  onSwap?: (world: World) => void;
  private queue: Promise<unknown> = Promise.resolve();

  private constructor(
    public viewer: Viewer,
    private version: string | null,
    private readonly report: Report,
  ) {
    viewer.stage.scene.add(this.overlay);
  }

  /** `folder` ends with a slash. */
  static async create(canvas: HTMLCanvasElement, folder: URL, report: Report): Promise<LiveViewer> {
    // Asked first, so that a bake that ends while this loads counts as a change.
    const version = await new WorldFiles(folder).version(TILESET).catch(() => null);
    const viewer = await Viewer.create(canvas, await World.load(folder), report);
    return new LiveViewer(viewer, version, report);
  }

  /** Swaps in the newest bake, and tells whether there was one. Calls may overlap. */
  refresh(): Promise<boolean> {
    const done = this.queue.then(() => this.catchUp());
    this.queue = done.catch(() => undefined);
    return done;
  }

  private async catchUp(): Promise<boolean> {
    const { files } = this.viewer.world;
    const before = this.viewer;
    let version = await files.version(TILESET);
    while (version !== null && version !== this.version) {
      this.version = version;
      const faults: unknown[] = [];
      await this.replace((error) => faults.push(error)).catch((error: unknown) =>
        faults.push(error),
      );
      version = await files.version(TILESET);
      // Files that vanished under a further bake are no fault.
      if (version === this.version) faults.forEach((error) => this.report(error));
    }
    return this.viewer !== before;
  }

  private async replace(hold: Report): Promise<void> {
    const old = this.viewer;
    old.report = () => undefined;
    try {
      const next = await old.successor(await World.load(old.world.files.folder), hold);
      await next.settle();
      next.stage.scene.add(this.overlay);
      next.takeOver(old);
      this.viewer = next;
      this.onSwap?.(next.world);
    } finally {
      this.viewer.report = this.report;
    }
  }
}
