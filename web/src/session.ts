import { Pilot } from './controls/pilot';
import { Input } from './controls/input';
import type { Hud } from './ui/hud';
import type { FrameCost, Viewer } from './viewer';
import { TILESET } from './world/manifest';

/** The longest step that one frame may take, so that a stall does not throw the eye far. */
const MAX_STEP_SECONDS = 0.5;

/** One page's viewer, pilot and panels. Scripts reach it as `window.wold`. */
export class Session {
  readonly pilot: Pilot;

  constructor(
    readonly viewer: Viewer,
    readonly hud: Hud,
  ) {
    const canvas = viewer.stage.renderer.domElement;
    this.pilot = new Pilot(viewer.world, new Input(canvas), hud);
    this.pilot.followAddress(location.hash);
    addEventListener('hashchange', () => this.pilot.followAddress(location.hash));
    canvas.addEventListener('webglcontextlost', () => {
      hud.report('The browser took the GPU away from this page. Reload it.');
    });
  }

  /** Moves and draws at the screen's rate from now on, and starts afresh after a re-bake. */
  run(): void {
    this.viewer.world.files.replaced(TILESET).then(
      () => location.reload(),
      () => this.hud.report('wold view has stopped, so no more of the world can be loaded.'),
    );
    let last = performance.now();
    this.viewer.stage.renderer.setAnimationLoop((now) => {
      this.advance(Math.min(Math.max(now - last, 0) / 1000, MAX_STEP_SECONDS));
      last = now;
      this.viewer.draw(now / 1000);
      this.hud.showLoading(this.viewer.pending > 0);
    });
  }

  /** Moves the eye by what the user has done, without drawing. */
  advance(seconds: number): void {
    this.pilot.step(seconds);
    this.pilot.pose.applyTo(this.viewer.camera);
  }

  /** Goes to a view, given as in the address, and waits until all that it needs has loaded. */
  async settle(address: string): Promise<void> {
    const { viewer, pilot } = this;
    pilot.followAddress(address);
    pilot.pose.applyTo(viewer.camera);
    // A tile that arrives can ask for its children, so one quiet moment proves nothing.
    for (let quiet = 0; quiet < 3; quiet = viewer.pending > 0 ? 0 : quiet + 1) {
      await new Promise((resolve) => setTimeout(resolve, 20));
      viewer.prepare();
    }
    this.hud.showLoading(false);
  }

  /** Settles on a view, and draws one frame of it. */
  async capture(address: string, seconds = 0): Promise<FrameCost & { png: string }> {
    await this.settle(address);
    const { viewer } = this;
    return { ...viewer.draw(seconds), png: viewer.stage.renderer.domElement.toDataURL() };
  }
}
