import { between, clamp, distance, type Place, type Spot, towards } from './geometry';
import type { Surface } from './surface';

export const ACCENT = '#ffb82e';
export const INK = '#14181d';

export interface Stroke {
  colour?: string;
  /** Pixels. */
  width?: number;
  dash?: number[];
  fill?: string;
}

export interface Handle {
  colour?: string;
  /** Pixels from the middle to the edge. */
  size?: number;
  square?: boolean;
}

/** A straight line cut into steps, so that in 3D it lies on the ground. */
export function draped(corners: readonly Place[], steps = 16): Place[] {
  return corners.flatMap((to, i) =>
    i
      ? Array.from({ length: steps }, (_, k) => between(corners[i - 1], to, (k + 1) / steps))
      : [to],
  );
}

/** Draws over a surface, in the world's metres. Every mark has a dark edge, to show on any ground. */
export class Pen {
  constructor(
    readonly surface: Surface,
    private readonly context: CanvasRenderingContext2D,
  ) {
    context.lineJoin = 'round';
    context.font = '600 12px system-ui, sans-serif';
    context.textBaseline = 'middle';
  }

  line(spots: readonly Spot[], { colour = '#fff', width = 1.5, dash = [], fill }: Stroke = {}) {
    const { context } = this;
    context.beginPath();
    let joined = false;
    for (const spot of spots) {
      const pixel = this.surface.toPixel(spot);
      if (pixel) context[joined ? 'lineTo' : 'moveTo'](...pixel);
      joined = pixel !== undefined;
    }
    if (fill) {
      context.fillStyle = fill;
      context.fill();
    }
    context.setLineDash(dash);
    this.stroke(`${INK}80`, width + 2);
    this.stroke(colour, width);
    context.setLineDash([]);
  }

  ring(centre: Place, metres: number, stroke?: Stroke): void {
    this.line(
      Array.from({ length: 61 }, (_, i) => towards(centre, 6 * i, metres)),
      stroke,
    );
  }

  /** Tints all the ground within some metres of a path. */
  swath(path: readonly Place[], metres: number, fill: string): void {
    const { context } = this;
    const centres = path.flatMap((to, i) => {
      if (!i) return [to];
      const steps = clamp(Math.ceil((3 * distance(path[i - 1], to)) / metres), 1, 200);
      return draped([path[i - 1], to], steps).slice(1);
    });
    context.beginPath();
    for (const centre of centres) {
      const rim = Array.from({ length: 24 }, (_, i) => towards(centre, 15 * i, metres));
      const pixels = rim.flatMap((place) => [this.surface.toPixel(place)].filter((at) => !!at));
      pixels.forEach((pixel, i) => context[i ? 'lineTo' : 'moveTo'](...pixel));
    }
    context.fillStyle = fill;
    context.fill();
  }

  handle(spot: Spot, { colour = '#fff', size = 5, square = false }: Handle = {}): void {
    const { context } = this;
    const pixel = this.surface.toPixel(spot);
    if (!pixel) return;
    context.beginPath();
    context.roundRect(pixel[0] - size, pixel[1] - size, 2 * size, 2 * size, square ? 1 : size);
    context.fillStyle = colour;
    context.fill();
    this.stroke(INK, 1.5);
  }

  /** A line with a head, whose size is fixed on the screen. */
  arrow(from: Spot, to: Spot, colour = '#fff'): void {
    const { context } = this;
    const [tail, tip] = [this.surface.toPixel(from), this.surface.toPixel(to)];
    if (!tail || !tip) return;
    this.line([from, to], { colour, width: 2.5 });
    context.save();
    context.translate(...tip);
    context.rotate(Math.atan2(tip[1] - tail[1], tip[0] - tail[0]));
    const head = new Path2D('M7 0L-6 -6V6Z');
    Object.assign(context, { fillStyle: colour, strokeStyle: INK, lineWidth: 1 });
    context.fill(head);
    context.stroke(head);
    context.restore();
  }

  /** Text beside a spot, kept within the view. */
  label(spot: Spot, text: string, colour = '#fff'): void {
    const { context } = this;
    const pixel = this.surface.toPixel(spot);
    const room = this.surface.element.clientWidth;
    if (!pixel || pixel[0] < 0 || pixel[0] > room) return;
    const width = context.measureText(text).width + 12;
    const [left, middle] = [Math.min(pixel[0] + 10, room - width - 2), pixel[1] - 16];
    context.beginPath();
    context.roundRect(left, middle - 10, width, 20, 4);
    context.fillStyle = `${INK}d9`;
    context.fill();
    context.fillStyle = colour;
    context.fillText(text, left + 6, middle + 0.5);
  }

  private stroke(strokeStyle: string, lineWidth: number): void {
    Object.assign(this.context, { strokeStyle, lineWidth }).stroke();
  }
}
