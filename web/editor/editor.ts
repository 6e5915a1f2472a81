import { Shortcuts } from '../toolkit/commands';
import { Notices } from '../toolkit/dialogs';
import { clamp, type Place } from '../toolkit/geometry';
import { MapView } from '../toolkit/map-view';
import type { Tool } from '../toolkit/tool';
import { Toolbox } from '../toolkit/toolbox';
import type { Project, Road } from './protocol';
import { Scene } from './scene';
import { getImage, Refusal } from './server';
import { describeError, type Store } from './store';

/** What tools, panels and menus share. Scripts reach it as `window.editor`, a promise. */
export class Editor {
  readonly toolbox = new Toolbox();
  readonly notices = new Notices();
  readonly shortcuts = new Shortcuts(() => !this.scene.driving);
  readonly scene = new Scene((error) => this.report(error), this.toolbox.refresh);
  readonly map = new MapView(({ centre, span, width, height }) =>
    this.fetchMap({ x: centre[0], z: centre[1], width: span, columns: width, rows: height }),
  );
  /** The parts of the map that are switched off. */
  readonly hidden = new Set(['scale', 'legend']);
  /** The index of the road that is being worked on. */
  chosenRoad: number | undefined = 0;
  /** Evenly spaced heights that a tool shows in the profile panel, in place of the road. */
  section?: { length: number; heights: number[] };
  private mapped = -1;

  constructor(readonly store: Store) {
    const { toolbox, map, scene } = this;
    toolbox.attach(map);
    toolbox.attach(scene);
    store.onError = (error) => this.report(error);
    store.onForeignChange = () => {
      toolbox.cancelDrag();
      this.notices.tell('info', 'Another tab has changed the project. This is its newest state.');
    };
    store.onChange = () => {
      const { compiled, baked, extent } = store.state;
      if (compiled !== this.mapped) map.update(extent);
      this.mapped = compiled;
      scene.update(baked);
      toolbox.refresh();
    };
    store.onChange();
  }

  get project(): Project {
    return this.store.state.project;
  }

  /** The chosen road as it would be built; or with none chosen, the first. */
  get road(): Road | undefined {
    return this.store.roads.at(this.chosenRoad ?? 0) ?? this.store.roads.at(0);
  }

  addTool(tool: Tool): void {
    this.shortcuts.add('Tools', [this.toolbox.add(tool)]);
  }

  /** The nearest place in the world, to the decimetre, so that project files stay readable. */
  snap([x, z]: Place): Place {
    const half = this.store.state.extent / 2;
    const tidy = (metres: number) => Math.round(10 * clamp(metres, -half, half)) / 10;
    return [tidy(x), tidy(z)];
  }

  contains(place: Place): boolean {
    return place.every((metres) => Math.abs(metres) <= this.store.state.extent / 2);
  }

  report(error: unknown): void {
    // A lost server has a notice of its own.
    if (error instanceof Refusal && error.code === 'lost' && this.store.lost) return;
    this.notices.tell('error', describeError(error));
  }

  private async fetchMap(window: Record<string, number>): Promise<ImageBitmap | undefined> {
    const { compiled } = this.store.state;
    if (compiled < 0) return undefined;
    const pen = Math.max(window.columns / this.map.element.clientWidth, 1).toFixed(2);
    const query = { ...window, pen, hide: [...this.hidden].join(), r: compiled };
    return getImage('map.png', query).catch((error: unknown) => {
      this.report(error);
      return undefined;
    });
  }
}
