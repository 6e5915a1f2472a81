import type { Command } from './commands';
import { blankContext, el, icon, oncePerFrame } from './dom';
import { distance, type Pixel } from './geometry';
import { Pen } from './pen';
import { PropertyPanel } from './properties';
import type { Pointer, Surface } from './surface';
import type { Drag, Tool } from './tool';

/** Pixels that a press may wander and still be a click. */
const CLICK_SLACK = 4;

interface Press {
  button: number;
  start: Pixel;
  last: Pixel;
  moved: boolean;
  drag?: Drag;
}

function pixelOf({ element }: Surface, event: MouseEvent): Pixel {
  const { left, top } = element.getBoundingClientRect();
  return [event.clientX - left, event.clientY - top];
}

/** Holds the tools, gives the current one the pointer in every surface, and shows its marks. */
export class Toolbox {
  readonly buttons = el('nav', { className: 'tools', ariaLabel: 'Tools' });
  readonly hint = el('p', { className: 'hint' });
  readonly title = el('h2');
  readonly panel = new PropertyPanel(() => this.refresh());
  /** Drawn beneath the current tool's marks, whichever it is. */
  readonly layers: ((pen: Pen) => void)[] = [];
  /** Told of each refresh, to keep other panels in step. */
  readonly watchers: (() => void)[] = [];
  current?: Tool;
  pointer?: Pointer;
  private readonly tools = new Map<Tool, HTMLElement>();
  private readonly overlays = new Map<Surface, HTMLCanvasElement>();
  private press?: Press;

  /** Asks for the marks, the hint and the properties to be shown afresh. */
  readonly refresh = oncePerFrame(() => {
    const { current, pointer } = this;
    if (!current) return;
    for (const [surface, overlay] of this.overlays) {
      if (!overlay.clientWidth) continue;
      const pen = new Pen(surface, blankContext(overlay));
      for (const layer of this.layers) layer(pen);
      current.draw?.(pen, pointer);
    }
    this.hint.textContent = this.hint.title = current.hint(pointer);
    this.panel.show(current.fields?.() ?? []);
    for (const watcher of this.watchers) watcher();
  });

  get dragging(): boolean {
    return this.press?.drag !== undefined;
  }

  /** Gives the command that picks the tool. The first tool starts as the current one. */
  add(tool: Tool): Command {
    const run = () => this.pick(tool);
    const button = el(
      'button',
      { title: `${tool.label} (${tool.key})`, ariaPressed: 'false', onclick: run },
      icon(tool.icon),
      tool.label,
    );
    this.tools.set(tool, this.buttons.appendChild(button));
    if (!this.current) run();
    return { label: tool.label, keys: [tool.key], run };
  }

  pick(tool: Tool): void {
    this.cancelDrag();
    if (tool !== this.current) this.current?.leave?.();
    this.current = tool;
    this.title.textContent = tool.label;
    for (const [other, button] of this.tools) button.ariaPressed = String(other === tool);
    this.refresh();
  }

  /** Cancels the drag; or if there is none, tells the tool. */
  escape(): void {
    if (this.dragging) this.cancelDrag();
    else this.current?.escape?.();
    this.refresh();
  }

  cancelDrag(): void {
    this.press?.drag?.cancel();
    this.press = undefined;
    this.refresh();
  }

  attach(surface: Surface): void {
    const overlay = surface.element.appendChild(el('canvas', { className: 'overlay' }));
    this.overlays.set(surface, overlay);
    surface.onMove = this.refresh;
    new ResizeObserver(this.refresh).observe(overlay);
    overlay.oncontextmenu = (event) => event.preventDefault();
    overlay.onpointerdown = (event) => {
      if (!event.isPrimary) return;
      overlay.setPointerCapture(event.pointerId);
      // A value that is being typed belongs to what was selected before this press.
      if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
      this.pressed(surface, event);
    };
    overlay.onpointermove = (event) => event.isPrimary && this.moved(surface, event);
    overlay.onpointerup = (event) => event.isPrimary && this.released();
    overlay.onpointercancel = () => this.cancelDrag();
    overlay.onpointerleave = () => {
      this.pointer = undefined;
      this.refresh();
    };
    overlay.onwheel = (event) => {
      event.preventDefault();
      const notches = event.deltaY / (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 100 : 3);
      surface.zoom(pixelOf(surface, event), 1.25 ** notches);
      this.track(surface, event);
    };
  }

  private track(surface: Surface, event: MouseEvent): Pixel {
    const pixel = pixelOf(surface, event);
    const place = surface.toPlace(pixel);
    this.pointer = place && { surface, pixel, place, shift: event.shiftKey };
    this.refresh();
    return pixel;
  }

  private pressed(surface: Surface, event: PointerEvent): void {
    const start = this.track(surface, event);
    const { button } = event;
    const drag = button === 0 && this.pointer ? this.current?.grab?.(this.pointer) : undefined;
    this.press = { button, start, last: start, moved: false, drag };
  }

  private moved(surface: Surface, event: PointerEvent): void {
    const pixel = this.track(surface, event);
    const { press, pointer } = this;
    if (!press) return;
    press.moved ||= distance(press.start, pixel) > CLICK_SLACK;
    if (!press.moved) return;
    if (!press.drag) surface.navigate(press.last, pixel, press.button === 2);
    else if (pointer) press.drag.move(pointer);
    press.last = pixel;
  }

  private released(): void {
    const { press, pointer } = this;
    this.press = undefined;
    if (press?.drag) press.drag.end();
    else if (press?.button === 0 && !press.moved && pointer) this.current?.click?.(pointer);
    this.refresh();
  }
}
