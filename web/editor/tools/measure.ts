import { distance, formatLength, type Place } from '../../toolkit/geometry';
import { ACCENT, draped } from '../../toolkit/pen';
import type { Tool } from '../../toolkit/tool';
import type { Editor } from '../editor';
import type { Measurement } from '../protocol';
import { post } from '../server';

export function measureTool(editor: Editor): Tool {
  let points: Place[] = [];
  let result: Measurement | undefined;
  const lay = (tape: Place[]) => {
    points = tape;
    result = editor.section = undefined;
    if (tape.length < 2) return;
    void editor.store.inTurn(async () => {
      const measured = await post<Measurement>('measure', { points: tape });
      if (points !== tape) return;
      result = measured;
      editor.section = { length: measured.length, heights: measured.profile };
    });
  };
  return {
    label: 'Measure',
    key: 'M',
    icon: 'M3 16L16 3l5 5L8 21zM7 12l2 2M10 9l3 3M13 6l2 2',
    hint: () =>
      points.length
        ? 'Click to measure on to the next point. Escape starts again.'
        : 'Click where the tape should start.',
    click: ({ place }) => lay([...points, editor.snap(place)]),
    escape: () => lay([]),
    leave: () => lay([]),
    remove: () => lay(points.slice(0, -1)),
    draw(pen, pointer) {
      const last = points.at(-1);
      pen.line(draped(points, 32), { colour: ACCENT, width: 2 });
      if (last && pointer && distance(last, pointer.place) > 1) {
        pen.line(draped([last, pointer.place], 32), { dash: [5, 4] });
        pen.label(pointer.place, `+ ${formatLength(distance(last, pointer.place))}`);
      }
      for (const point of points) pen.handle(point, { size: 4 });
      if (last && result) pen.label(last, formatLength(result.length), ACCENT);
    },
    fields() {
      if (!result) return [{ kind: 'note', label: 'Two points or more give length and slope.' }];
      return Object.entries({
        'On the map': formatLength(result.length),
        'Over the ground': formatLength(result.groundLength),
        Rise: `${result.rise.toFixed(1)} m`,
        'Mean grade': `${((100 * result.rise) / result.length || 0).toFixed(1)}%`,
        Steepest: `${(100 * result.steepest).toFixed(0)}%`,
      }).map(([label, value]) => ({ kind: 'fact', label, value }));
    },
  };
}
