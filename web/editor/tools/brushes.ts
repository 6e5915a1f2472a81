// The tools that are dragged over the ground: Sculpt and Forest.
import { clamp, distance, type Place, roundStep } from '../../toolkit/geometry';
import type { Pen } from '../../toolkit/pen';
import type { Field } from '../../toolkit/properties';
import type { Pointer } from '../../toolkit/surface';
import type { Drag, Tool } from '../../toolkit/tool';
import type { Editor } from '../editor';
import type { Change } from '../protocol';

const RADII = [2, 5000] as const;

interface Mode {
  label: string;
  hint: string;
  colour: string;
  /** What it becomes while Shift is held. */
  opposite?: string;
}

/** A round brush with modes. A whole stroke becomes one change, when it ends. */
class Brush {
  mode: string;
  private chosenRadius?: number;
  /** Kept in sight until the map shows what it did. */
  private stroke?: { points: Place[]; mode: string };

  constructor(
    private readonly editor: Editor,
    private readonly modes: Record<string, Mode>,
  ) {
    this.mode = Object.keys(modes)[0];
  }

  /** Until it is set, it suits the size of the world. */
  get radius(): number {
    return this.chosenRadius ?? clamp(roundStep(this.editor.store.state.extent / 10), ...RADII);
  }

  resize(factor: number): void {
    const round = factor > 1 ? Math.ceil : Math.floor;
    this.chosenRadius = clamp(round(this.radius * factor), ...RADII);
  }

  hint(pointer?: Pointer): string {
    if (this.editor.toolbox.dragging) return 'Release to apply the stroke. Escape cancels it.';
    return `${this.modes[this.modeAt(pointer)].hint} [ and ] change the radius.`;
  }

  grab(pointer: Pointer, settings: () => Change): Drag | undefined {
    const { editor, radius } = this;
    if (!editor.contains(pointer.place)) return undefined;
    const points = [editor.snap(pointer.place)];
    const stroke = (this.stroke = { points, mode: this.modeAt(pointer) });
    return {
      move({ place }) {
        const at = editor.snap(place);
        if (distance(at, points[points.length - 1]) > radius / 6) points.push(at);
      },
      end: () => editor.store.change({ ...settings(), ...stroke, radius }),
      cancel: () => (this.stroke = undefined),
    };
  }

  draw(pen: Pen, pointer?: Pointer): void {
    const { editor, radius, modes } = this;
    if (editor.store.settled && !editor.toolbox.dragging) this.stroke = undefined;
    if (this.stroke) pen.swath(this.stroke.points, radius, `${modes[this.stroke.mode].colour}60`);
    if (!pointer) return;
    const { colour } = modes[this.modeAt(pointer)];
    pen.ring(pointer.place, radius, { colour, width: 2, fill: `${colour}20` });
    pen.handle(pointer.place, { colour, size: 2 });
  }

  fields(): Field[] {
    return [
      {
        kind: 'choice',
        label: '',
        value: this.mode,
        choices: Object.entries(this.modes).map(([name, { label }]) => [name, label]),
        set: (mode) => (this.mode = mode),
      },
      {
        kind: 'number',
        label: 'Radius',
        unit: 'm',
        range: RADII,
        step: 1,
        logarithmic: true,
        value: this.radius,
        set: (radius) => (this.chosenRadius = radius),
      },
    ];
  }

  private modeAt(pointer?: Pointer): string {
    return (pointer?.shift ? this.modes[this.mode].opposite : undefined) ?? this.mode;
  }
}

const SCULPT_MODES: Record<string, Mode> = {
  raise: {
    label: 'Raise',
    hint: 'Click or drag to raise the ground. Shift lowers it.',
    colour: '#ffb82e',
    opposite: 'lower',
  },
  lower: {
    label: 'Lower',
    hint: 'Click or drag to lower the ground.',
    colour: '#6cb2ff',
    opposite: 'raise',
  },
  smooth: { label: 'Smooth', hint: 'Click or drag to smooth the ground.', colour: '#c49bff' },
  flatten: { label: 'Flatten', hint: 'Click or drag to level the ground.', colour: '#ffffff' },
};

export function sculptTool(editor: Editor): Tool {
  const brush = new Brush(editor, SCULPT_MODES);
  const settings = { strength: 0.5, detail: 0.35 };
  const share = (label: string, key: keyof typeof settings, least: number): Field => ({
    kind: 'number',
    label,
    unit: '%',
    range: [least, 100],
    step: 1,
    value: 100 * settings[key],
    set: (percent = 0) => (settings[key] = percent / 100),
  });
  return {
    label: 'Sculpt',
    key: 'S',
    icon: 'M2 19l7-12 4.5 7.5L16 11l6 8z',
    hint: (pointer) => brush.hint(pointer),
    grab: (pointer) => brush.grab(pointer, () => ({ do: 'sculpt', ...settings })),
    draw: (pen, pointer) => brush.draw(pen, pointer),
    resize: (factor) => brush.resize(factor),
    fields: () => [
      ...brush.fields(),
      share('Strength', 'strength', 1),
      ...(SCULPT_MODES[brush.mode].opposite ? [share('Detail', 'detail', 0)] : []),
    ],
  };
}

const FOREST_MODES: Record<string, Mode> = {
  paint: {
    label: 'Paint',
    hint: 'Click or drag to plant trees. Shift clears them.',
    colour: '#7be08a',
    opposite: 'clear',
  },
  clear: {
    label: 'Clear',
    hint: 'Click or drag to clear trees.',
    colour: '#ffb82e',
    opposite: 'paint',
  },
};

export function forestTool(editor: Editor): Tool {
  const brush = new Brush(editor, FOREST_MODES);
  const bare = () => editor.project.forest === false;
  const count = () => {
    const { forest } = editor.project;
    return typeof forest === 'object' ? (forest?.patches?.length ?? 0) : 0;
  };
  const removeAll = () => editor.store.set('forest.patches', undefined);
  return {
    label: 'Forest',
    key: 'F',
    icon: 'M12 3l5 7h-2.5l4.5 7H5l4.5-7H7zM12 17v4',
    hint: (pointer) =>
      bare() ? 'This world has no forest. Switch it on in the World tool.' : brush.hint(pointer),
    grab: (pointer) => (bare() ? undefined : brush.grab(pointer, () => ({ do: 'forest' }))),
    draw: (pen, pointer) => brush.draw(pen, pointer),
    resize: (factor) => brush.resize(factor),
    fields: () => [
      ...brush.fields(),
      { kind: 'note', label: 'Trees keep off roads and water wherever you paint.' },
      {
        kind: 'actions',
        actions: [{ label: 'Remove all forest strokes', run: removeAll, disabled: !count() }],
      },
    ],
  };
}
