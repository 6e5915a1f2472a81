import { blankContext, el, oncePerFrame } from './dom';
import { clamp, formatLength, type Pixel, type Place, roundStep, type Spot } from './geometry';
import type { Surface } from './surface';

/** A rectangle of the world, as a picture. */
export interface MapWindow {
  centre: Place;
  /** Metres from its west edge to its east. */
  span: number;
  /** Pixels. */
  width: number;
  height: number;
}

/** Draws exactly that window, with north at the top; or gives nothing if it cannot for now. */
export type MapSource = (window: MapWindow) => Promise<ImageBitmap | undefined>;

/** Metres a pixel. */
const CLOSEST = 0.02;
/** Larger views are drawn with this many pixels, and stretched. */
const MAX_PIXELS = 1600 * 1200;
/** Earlier pictures fill in round the newest while the view moves. */
const KEPT_PICTURES = 4;

/** A plan of a square world, at any zoom. It stretches the pictures that it has until the next. */
export class MapView implements Surface {
  private readonly canvas = el('canvas');
  private readonly scaleBar = el('p', { className: 'scale-bar' });
  readonly element = el('section', { className: 'view', ariaLabel: 'Map' }, this.canvas);
  onMove?: () => void;
  private centre: Place = [0, 0];
  private scale = 1;
  private extent = 0;
  /** Until the user moves it, the view keeps the whole world in sight as its box changes. */
  private fitted = true;
  private size: Pixel = [0, 0];
  private pictures: { window: MapWindow; image: ImageBitmap }[] = [];
  private stale = false;
  private fetching = false;

  constructor(private readonly source: MapSource) {
    this.element.append(this.scaleBar);
    new ResizeObserver(() => {
      this.size = [this.canvas.clientWidth, this.canvas.clientHeight];
      if (this.fitted) this.fit();
      else this.moveTo(this.centre, this.scale);
    }).observe(this.canvas);
  }

  /** Says that the world has changed, and how wide it now is. */
  update(extent: number): void {
    const resized = extent !== this.extent;
    this.extent = extent;
    this.pictures = this.pictures.slice(-1);
    if (resized) this.fit();
    else void this.fetch();
  }

  /** Shows the whole world. */
  fit(): void {
    this.moveTo([0, 0], this.wholeScale);
    this.fitted = true;
  }

  /** Brings a place to the middle, unless it is already well in sight. */
  reveal(place: Place): void {
    const inSight = this.toPixel(place).every((at, axis) => at > 20 && at < this.size[axis] - 20);
    if (!inSight) this.moveTo(place, this.scale);
  }

  toPixel([x, z]: Spot): Pixel {
    const { centre, scale, size } = this;
    return [(x - centre[0]) / scale + size[0] / 2, (z - centre[1]) / scale + size[1] / 2];
  }

  toPlace([x, y]: Pixel): Place {
    const { centre, scale, size } = this;
    return [centre[0] + (x - size[0] / 2) * scale, centre[1] + (y - size[1] / 2) * scale];
  }

  metresPerPixel(): number {
    return this.scale;
  }

  navigate(from: Pixel, to: Pixel): void {
    this.pin(this.toPlace(from), to, this.scale);
  }

  zoom(about: Pixel, factor: number): void {
    this.pin(this.toPlace(about), about, clamp(this.scale * factor, CLOSEST, 2 * this.wholeScale));
  }

  private get wholeScale(): number {
    return (1.04 * this.extent) / Math.max(Math.min(...this.size), 1);
  }

  private pin([x, z]: Place, pixel: Pixel, scale: number): void {
    const [width, height] = this.size;
    this.moveTo([x - (pixel[0] - width / 2) * scale, z - (pixel[1] - height / 2) * scale], scale);
  }

  private moveTo([x, z]: Place, scale: number): void {
    const half = this.extent / 2;
    this.centre = [clamp(x, -half, half), clamp(z, -half, half)];
    this.scale = scale || 1;
    this.fitted = false;
    this.paint();
    this.onMove?.();
    void this.fetch();
  }

  /** One request at a time, always for the newest view. */
  private async fetch(): Promise<void> {
    this.stale = true;
    if (this.fetching) return;
    this.fetching = true;
    this.element.ariaBusy = 'true';
    try {
      while (this.stale && this.extent && Math.min(...this.size) >= 16) {
        this.stale = false;
        const window = this.window();
        const image = await this.source(window);
        if (image) this.pictures = [...this.pictures, { window, image }].slice(-KEPT_PICTURES);
        this.paint();
      }
    } finally {
      this.fetching = false;
      this.element.ariaBusy = 'false';
    }
  }

  private window(): MapWindow {
    const { centre, scale, size } = this;
    const density = Math.min(devicePixelRatio, Math.sqrt(MAX_PIXELS / (size[0] * size[1])));
    const [width, height] = size.map((pixels) => Math.round(pixels * density));
    return { centre, span: size[0] * scale, width, height };
  }

  private readonly paint = oncePerFrame(() => {
    const { scale, extent } = this;
    const context = blankContext(this.canvas);
    context.rect(...this.toPixel([-extent / 2, -extent / 2]), extent / scale, extent / scale);
    context.clip();
    for (const { window, image } of this.pictures) {
      const [x, y] = this.toPixel(window.centre);
      const width = window.span / scale;
      const height = (width * window.height) / window.width;
      context.drawImage(image, x - width / 2, y - height / 2, width, height);
    }
    const metres = roundStep(120 * scale);
    this.scaleBar.style.width = `${metres / scale}px`;
    this.scaleBar.textContent = formatLength(metres);
  });
}
