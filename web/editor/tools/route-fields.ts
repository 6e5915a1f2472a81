// The property panel of the Route tool.
import { formatLength } from '../../toolkit/geometry';
import type { Field, NumberField } from '../../toolkit/properties';
import type { Editor } from '../editor';
import type { ProjectRoad, Road } from '../protocol';
import { runsOf, STRUCTURES } from '../road-marks';

type Limit = Pick<NumberField, 'label' | 'range' | 'step' | 'unit'> & {
  key: 'maximumGrade' | 'designSpeedKmh' | 'maximumBank';
  /** What is shown for 1 in the project. */
  factor: number;
};

const LIMITS: Limit[] = [
  {
    key: 'maximumGrade',
    label: 'Grade limit',
    range: [0.5, 40],
    step: 0.1,
    unit: '%',
    factor: 100,
  },
  { key: 'designSpeedKmh', label: 'Speed', range: [5, 400], step: 1, unit: 'km/h', factor: 1 },
  { key: 'maximumBank', label: 'Bank limit', range: [0, 50], step: 0.5, unit: '%', factor: 100 },
];

function limits({ store }: Editor, index: number, road: ProjectRoad): Field[] {
  return LIMITS.map(({ key, factor, ...limit }): Field => {
    const value = road[key];
    if (Array.isArray(value)) return { kind: 'fact', label: limit.label, value: 'by point' };
    return {
      ...limit,
      kind: 'number',
      automatic: 'auto',
      value: typeof value === 'number' ? value * factor : undefined,
      set: (to) => store.set(`roads[${index}].${key}`, to && Number((to / factor).toFixed(4))),
    };
  });
}

function facts(road?: Road): Field[] {
  const runs = runsOf(road?.structure ?? []);
  const structures = STRUCTURES.flatMap(({ name }, kind) => {
    const { length } = runs.filter(({ value }) => value === kind);
    return kind && length ? [`${length} ${name.toLowerCase()}${length > 1 ? 's' : ''}`] : [];
  });
  return [
    { kind: 'fact', label: 'Length', value: formatLength(road?.length ?? 0) },
    { kind: 'fact', label: 'Structures', value: structures.join(', ') || 'none' },
  ];
}

/** `extra` goes after the road's name. */
export function roadFields(
  editor: Editor,
  index: number | undefined,
  choose: (index?: number) => void,
  extra: Field[],
): Field[] {
  const { store } = editor;
  const roads = editor.project.roads ?? [];
  const nameOf = (i: number) => roads[i].name ?? store.roads.at(i)?.name ?? 'road';
  const picker: Field = {
    kind: 'choice',
    label: 'Road',
    value: String(index ?? ''),
    choices: [
      ...roads.map((_, i) => [String(i), `${i + 1}. ${nameOf(i)}`] as const),
      ['', 'New road'],
    ],
    set: (value) => choose(value ? Number(value) : undefined),
  };
  if (index === undefined) {
    const label =
      'Click where the corners should be. Wold rounds them, grades the road, and adds the bridges and tunnels that it needs.';
    return [...(roads.length ? [picker] : []), { kind: 'note', label }];
  }
  const remove = () => {
    choose(undefined);
    store.change({ do: 'route.remove', road: index });
  };
  const rename = (name: string) => store.set(`roads[${index}].name`, name || undefined);
  return [
    picker,
    { kind: 'text', label: 'Name', value: nameOf(index), set: rename },
    ...extra,
    ...limits(editor, index, roads[index]),
    ...facts(store.roads.at(index)),
    {
      kind: 'actions',
      actions: [
        { label: 'Reverse', run: () => store.change({ do: 'route.reverse', road: index }) },
        { label: 'New road', run: () => choose(undefined) },
        { label: 'Delete', run: remove },
      ],
    },
  ];
}
