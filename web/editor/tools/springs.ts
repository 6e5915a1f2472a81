import { add, type Place, subtract } from '../../toolkit/geometry';
import { ACCENT } from '../../toolkit/pen';
import { type Pointer, pointUnder } from '../../toolkit/surface';
import type { Tool } from '../../toolkit/tool';
import type { Editor } from '../editor';

const WATER = '#4fc3ff';
/** Cubic metres a second. */
const USUAL_DISCHARGE = 0.01;

export function springsTool(editor: Editor): Tool {
  const { store, toolbox } = editor;
  let chosen = Infinity;
  /** Where a drag has the chosen spring, until the project has caught up. */
  let dragged: Place | undefined;
  const springs = () => editor.project.springs ?? [];
  const places = () => springs().map(({ at }, i) => (i === chosen ? (dragged ?? at) : at));
  const under = (pointer?: Pointer) => pointer && pointUnder(pointer, places());
  const remove = () => {
    if (springs().at(chosen)) store.change({ do: 'spring.remove', index: chosen });
    chosen = Infinity;
  };
  return {
    label: 'Springs',
    key: 'W',
    icon: 'M12 3c3.5 4.5 6 7.5 6 11.5a6 6 0 01-12 0C6 10.5 8.5 7.5 12 3z',
    hint: (pointer) =>
      under(pointer) === undefined
        ? 'Click to add a spring. Its stream finds its own way downhill.'
        : 'Drag to move this spring. Click to select it, and Delete removes it.',
    grab(pointer) {
      const index = under(pointer);
      if (index === undefined) return undefined;
      const offset = subtract(places()[index], pointer.place);
      [chosen, dragged] = [index, undefined];
      return {
        move: ({ place }) => (dragged = editor.snap(add(place, offset))),
        end: () => dragged && store.change({ do: 'spring.move', index, at: dragged }),
        cancel: () => (dragged = undefined),
      };
    },
    click({ place }) {
      if (!editor.contains(place)) return;
      store.change({ do: 'spring.add', at: editor.snap(place) }, (index) => (chosen = index));
    },
    remove,
    escape: () => (chosen = Infinity),
    draw(pen, pointer) {
      if (!store.busy && !toolbox.dragging) dragged = undefined;
      const hot = under(pointer);
      places().forEach((at, i) => {
        if (i === chosen || i === hot) pen.handle(at, { colour: ACCENT, size: 10 });
        pen.handle(at, { colour: WATER, size: 6 });
      });
    },
    fields() {
      const [index, spring] = [chosen, springs().at(chosen)];
      if (!spring) return [{ kind: 'note', label: 'Select a spring to set how much it gives.' }];
      return [
        {
          kind: 'number',
          label: 'Discharge',
          unit: 'm³/s',
          range: [0.001, 1000],
          step: 0.001,
          logarithmic: true,
          value: spring.discharge ?? USUAL_DISCHARGE,
          set: (discharge) => store.set(`springs[${index}].discharge`, discharge),
        },
        { kind: 'actions', actions: [{ label: 'Delete this spring', run: remove }] },
      ];
    },
  };
}
