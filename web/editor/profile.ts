import { blankContext, el } from '../toolkit/dom';
import { formatLength, roundStep } from '../toolkit/geometry';
import { ACCENT } from '../toolkit/pen';
import type { Editor } from './editor';
import type { Road } from './protocol';
import { FAULTS, faultRuns, runsOf, spotsOf, STRUCTURES } from './road-marks';

const GROUND = { name: 'Ground', colour: '#7f9370' };
const CUT = { name: 'Cut', colour: '#c9695a' };
const FILL = { name: 'Fill', colour: '#d4b25a' };
const MARGIN = { left: 52, right: 14, top: 8, bottom: 20 };

/** Heights against distance, on a canvas. */
class Chart {
  readonly context: CanvasRenderingContext2D;
  readonly floor: number;
  private readonly width: number;
  private readonly low: number;
  private readonly high: number;

  constructor(
    canvas: HTMLCanvasElement,
    private readonly stations: number[],
    heights: number[],
  ) {
    this.context = blankContext(canvas);
    this.width = canvas.clientWidth - MARGIN.left - MARGIN.right;
    this.floor = canvas.clientHeight - MARGIN.bottom;
    const low = heights.reduce((a, b) => Math.min(a, b));
    const high = heights.reduce((a, b) => Math.max(a, b));
    const room = Math.max(0.1 * (high - low), 2);
    [this.low, this.high] = [low - room, high + room];
    this.drawAxes();
  }

  private get length(): number {
    return Math.max(this.stations.at(-1) ?? 0, 1);
  }

  x(station: number): number {
    return MARGIN.left + (this.width * station) / this.length;
  }

  y(height: number): number {
    return this.floor - ((this.floor - MARGIN.top) * (height - this.low)) / (this.high - this.low);
  }

  line(heights: number[], colour: string, width: number, from = 0, to = heights.length - 1): void {
    this.context.beginPath();
    for (let i = from; i <= to; i++) this.lineTo(i, heights[i]);
    Object.assign(this.context, { strokeStyle: colour, lineWidth: width }).stroke();
  }

  /** Without a lower edge, fills down to the axis. */
  area(colour: string, upper: number[], lower?: number[]): void {
    this.context.beginPath();
    upper.forEach((height, i) => this.lineTo(i, height));
    for (let i = upper.length - 1; i >= 0; i--) this.lineTo(i, lower?.[i] ?? this.low);
    Object.assign(this.context, { fillStyle: colour }).fill();
  }

  private lineTo(index: number, height: number): void {
    this.context.lineTo(this.x(this.stations[index]), this.y(height));
  }

  private drawAxes(): void {
    const { context, low, high, length } = this;
    const text = (words: string, x: number, y: number, textAlign: CanvasTextAlign) =>
      Object.assign(context, { fillStyle: '#939daa', textAlign }).fillText(words, x, y);
    Object.assign(context, { font: '11px system-ui, sans-serif', textBaseline: 'middle' });
    const rise = roundStep((high - low) / 2);
    for (let height = rise * Math.ceil(low / rise); height < high; height += rise) {
      text(`${Math.round(height)} m`, MARGIN.left - 6, this.y(height), 'right');
      context.fillStyle = '#ffffff14';
      context.fillRect(MARGIN.left, Math.round(this.y(height)), this.width, 1);
    }
    const run = roundStep((160 * length) / this.width);
    for (let station = 0; station < 0.99 * length; station += run)
      text(formatLength(station), this.x(station), this.floor + 11, 'center');
  }
}

function drawRoadProfile(chart: Chart, road: Road): void {
  const { land, y, structure, station } = road;
  const earthworks = (pick: (a: number, b: number) => number) =>
    land.map((height, i) => (structure[i] ? height : pick(height, y[i])));
  chart.area(CUT.colour, land, earthworks(Math.min));
  chart.area(FILL.colour, earthworks(Math.max), land);
  for (const { value, from, to } of runsOf(structure))
    chart.line(y, STRUCTURES[value].colour, value ? 3 : 1.75, from, to);
  FAULTS.forEach(({ flag, colour }, row) => {
    chart.context.fillStyle = colour;
    for (const { from, to } of faultRuns(road, flag)) {
      const [left, right] = [chart.x(station[from]), chart.x(station[to])];
      chart.context.fillRect(left, chart.floor - 4 - 5 * row, Math.max(right - left, 2), 4);
    }
  });
}

function describePoint({ station, y, land, structure }: Road, i: number): string {
  const next = Math.min(i + 1, y.length - 1);
  const grade = (100 * (y[next] - y[next - 1])) / (station[next] - station[next - 1]) || 0;
  const depth = `${y[i] < land[i] ? 'cut' : 'fill'} ${formatLength(Math.abs(y[i] - land[i]))}`;
  const what = structure[i] ? STRUCTURES[structure[i]].name.toLowerCase() : depth;
  return `At ${formatLength(station[i])}: height ${y[i].toFixed(1)} m, grade ${grade.toFixed(1)}%, ${what}`;
}

function swatch({ name, colour }: { name: string; colour: string }): HTMLElement {
  const patch = el('i');
  patch.style.background = colour;
  return el('span', {}, patch, name);
}

/** The chosen road from the side. Pointing at it marks the same point in the views. */
export function profilePanel(editor: Editor): HTMLElement {
  const { toolbox } = editor;
  const canvas = el('canvas');
  const caption = el('p');
  const legend = [GROUND, CUT, FILL, ...STRUCTURES.slice(1), ...FAULTS].map(swatch);
  let pointed: number | undefined;

  canvas.onpointermove = canvas.onpointerleave = ({ type, offsetX }) => {
    const { station = [], length = 0 } = editor.road ?? {};
    const share = (offsetX - MARGIN.left) / (canvas.clientWidth - MARGIN.left - MARGIN.right);
    const index = station.findIndex((metres) => metres >= share * length);
    pointed = type === 'pointermove' && index >= 0 && !editor.section ? index : undefined;
    toolbox.refresh();
  };
  toolbox.layers.push((pen) => {
    const spot = pointed === undefined ? undefined : spotsOf(editor.road).at(pointed);
    if (spot) pen.handle(spot, { colour: ACCENT, size: 7 });
  });

  const drawGround = (stations: number[], land: number[], others: number[] = []) => {
    const chart = new Chart(canvas, stations, land.concat(others));
    chart.area(`${GROUND.colour}40`, land);
    chart.line(land, GROUND.colour, 1.25);
    return chart;
  };
  const draw = (): string => {
    const { road, section } = editor;
    if (section) {
      const { heights, length } = section;
      const stations = heights.map((_, i) => (length * i) / (heights.length - 1));
      drawGround(stations, heights);
      return 'The ground along the tape';
    }
    if (!road?.y.length) {
      blankContext(canvas);
      return road?.problem ?? 'Draw a road with the Route tool to see it from the side.';
    }
    const chart = drawGround(road.station, road.land, road.y);
    drawRoadProfile(chart, road);
    if (pointed === undefined || pointed >= road.y.length)
      return `${road.name}: ${formatLength(road.length)}`;
    chart.context.fillStyle = ACCENT;
    chart.context.fillRect(chart.x(road.station[pointed]), 0, 1, chart.floor);
    return describePoint(road, pointed);
  };
  toolbox.watchers.push(() => {
    if (canvas.clientWidth > MARGIN.left + MARGIN.right) caption.textContent = draw();
  });
  return el(
    'section',
    { className: 'profile', ariaLabel: 'Profile' },
    el('header', {}, el('h2', {}, 'Profile'), caption, ...legend),
    canvas,
  );
}
