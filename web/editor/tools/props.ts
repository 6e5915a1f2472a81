import { Gizmo, type Placement } from '../../toolkit/gizmo';
import { ACCENT, type Pen } from '../../toolkit/pen';
import type { Field } from '../../toolkit/properties';
import { type Pointer, pointUnder } from '../../toolkit/surface';
import type { Drag, Tool } from '../../toolkit/tool';
import type { Editor } from '../editor';
import type { Change, Prop } from '../protocol';

/** Each kind's label, and its radius in metres at a scale of 1. */
const KINDS = new Map<string, readonly [string, number]>([
  ['boulder', ['Boulder', 2.2]],
  ['rock', ['Rock', 0.8]],
  ['tree', ['Tree', 3]],
  ['cone', ['Cone', 0.3]],
  ['tyres', ['Tyre wall', 1.5]],
  ['barrier', ['Barrier', 1.5]],
]);

const placementOf = ({ at, yaw, scale }: Prop): Placement => ({
  at,
  rotation: yaw ?? 0,
  scale: scale ?? 1,
});

/** Places props, and moves, turns and scales them with a gizmo. */
export class PropsTool implements Tool {
  readonly label = 'Props';
  readonly key = 'P';
  readonly icon = 'M12 3l8 4.5v9L12 21l-8-4.5v-9zM4 7.5l8 4.5 8-4.5M12 12v9';
  private kind = 'boulder';
  private chosen = Infinity;
  /** Where a drag has the chosen prop, until the project has caught up. */
  private dragged?: Placement;

  constructor(private readonly editor: Editor) {}

  private get props(): Prop[] {
    return this.editor.project.props ?? [];
  }

  private get placement(): Placement | undefined {
    const prop = this.props.at(this.chosen);
    return prop && (this.dragged ?? placementOf(prop));
  }

  hint(pointer?: Pointer): string {
    const { placement } = this;
    if (this.editor.toolbox.dragging) return 'Release to keep it so. Escape puts it back.';
    const onGizmo = pointer && placement && new Gizmo(placement).hint(pointer);
    if (onGizmo) return onGizmo;
    if (pointer && this.under(pointer) !== undefined)
      return 'Click to select this prop, or drag to move it.';
    return `Click to place a ${KINDS.get(this.kind)?.[0].toLowerCase() ?? 'prop'}. Then move, turn and scale it by its handles.`;
  }

  grab(pointer: Pointer): Drag | undefined {
    const { editor } = this;
    const part = this.placement && new Gizmo(this.placement).partUnder(pointer);
    const index = part ? this.chosen : this.under(pointer);
    if (index === undefined) return undefined;
    [this.chosen, this.dragged] = [index, undefined];
    const follow = new Gizmo(placementOf(this.props[index])).grab(part ?? 'move', pointer.place);
    const changeTo = ({ at, rotation, scale }: Placement): Change => {
      if (part === 'turn') return { do: 'prop.turn', index, rotation };
      if (part === 'scale') return { do: 'prop.scale', index, scale };
      return { do: 'prop.move', index, at: editor.snap(at) };
    };
    return {
      move: (to) => (this.dragged = follow(to)),
      end: () => this.dragged && editor.store.change(changeTo(this.dragged)),
      cancel: () => (this.dragged = undefined),
    };
  }

  click({ place }: Pointer): void {
    const { editor, kind } = this;
    if (!editor.contains(place)) return;
    const change = { do: 'prop.add', kind, at: editor.snap(place) };
    editor.store.change(change, (index) => (this.chosen = index));
  }

  escape(): void {
    this.chosen = Infinity;
  }

  remove(): void {
    if (this.placement) this.editor.store.change({ do: 'prop.remove', index: this.chosen });
    this.escape();
  }

  draw(pen: Pen, pointer?: Pointer): void {
    const { store, toolbox } = this.editor;
    if (!store.busy && !toolbox.dragging) this.dragged = undefined;
    const { placement, props, chosen } = this;
    const hot = pointer && this.under(pointer);
    props.forEach(({ at }, i) => pen.handle(at, { colour: i === hot ? ACCENT : '#fff', size: 4 }));
    if (!placement) return;
    const radius = KINDS.get(props[chosen].kind ?? '')?.[1] ?? 1;
    pen.ring(placement.at, radius * placement.scale, { colour: ACCENT, fill: `${ACCENT}30` });
    new Gizmo(placement).draw(pen, pointer);
  }

  fields(): Field[] {
    const { placement, chosen: index } = this;
    const { store } = this.editor;
    const picker: Field = {
      kind: 'choice',
      label: 'Place',
      value: this.kind,
      choices: [...KINDS].map(([kind, [label]]) => [kind, label]),
      set: (kind) => (this.kind = kind),
    };
    if (!placement) return [picker];
    const { kind = '', file = kind } = this.props[index];
    const look = () => this.editor.scene.lookAt(placement.at, 30 * Math.max(placement.scale, 1));
    return [
      picker,
      { kind: 'fact', label: 'Selected', value: KINDS.get(kind)?.[0] ?? file },
      {
        kind: 'number',
        label: 'Rotation',
        unit: '°',
        range: [0, 360],
        step: 1,
        value: placement.rotation,
        set: (rotation) => store.change({ do: 'prop.turn', index, rotation }),
      },
      {
        kind: 'number',
        label: 'Scale',
        unit: '×',
        range: [0.01, 100],
        step: 0.01,
        logarithmic: true,
        value: placement.scale,
        set: (scale) => store.change({ do: 'prop.scale', index, scale }),
      },
      {
        kind: 'actions',
        actions: [
          { label: 'Show in 3D', run: look, disabled: !!this.editor.scene.element.hidden },
          { label: 'Delete', run: () => this.remove() },
        ],
      },
    ];
  }

  private under(pointer: Pointer): number | undefined {
    const places = this.props.map(({ at }) => at);
    return pointUnder(pointer, places);
  }
}
