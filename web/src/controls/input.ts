import { Vector2, Vector3 } from 'three';

/** What the user did since the last frame. */
export interface Gestures {
  /** Dragging with the main button or one finger, in heights of the canvas. */
  drag: Vector2;
  /** The same with another button, with Shift, or with two fingers. */
  slide: Vector2;
  /** Notches of the wheel towards the user, or a pinch. */
  zoom: number;
  /** Keys held: -1 to 1 for right, up and back. */
  move: Vector3;
  fast: boolean;
}

/** Gathers pointer and key events between frames. Keys go by position, whatever the layout. */
export class Input {
  private readonly held = new Set<string>();
  private readonly pointers = new Map<number, Vector2>();
  private readonly commands = new Map<string, () => void>();
  private drag = new Vector2();
  private slide = new Vector2();
  private zoom = 0;

  /** A drag is left alone if `isTaken` says so at its start. */
  constructor(
    private readonly canvas: HTMLCanvasElement,
    isTaken?: (event: PointerEvent) => boolean,
  ) {
    canvas.addEventListener('pointerdown', (event) => {
      if (isTaken?.(event)) return;
      canvas.setPointerCapture(event.pointerId);
      this.pointers.set(event.pointerId, new Vector2(event.clientX, event.clientY));
    });
    canvas.addEventListener('pointermove', (event) => this.pointerMoved(event));
    canvas.addEventListener('lostpointercapture', (event) => this.pointers.delete(event.pointerId));
    canvas.addEventListener('contextmenu', (event) => event.preventDefault());
    canvas.addEventListener(
      'wheel',
      (event) => {
        event.preventDefault();
        this.zoom += event.deltaY / (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 100 : 3);
      },
      { passive: false },
    );
    addEventListener('keydown', (event) => {
      if (
        event.ctrlKey ||
        event.metaKey ||
        event.altKey ||
        event.target instanceof HTMLInputElement
      )
        return;
      if (!event.repeat) this.commands.get(event.code)?.();
      this.held.add(event.code);
    });
    addEventListener('keyup', (event) => this.held.delete(event.code));
    addEventListener('blur', () => this.held.clear());
  }

  /** `code` is a KeyboardEvent.code. */
  onKey(code: string, command: () => void): void {
    this.commands.set(code, command);
  }

  take(): Gestures {
    const any = (...codes: string[]) => Number(codes.some((code) => this.held.has(code)));
    const { drag, slide, zoom } = this;
    [this.drag, this.slide, this.zoom] = [new Vector2(), new Vector2(), 0];
    const move = new Vector3(
      any('KeyD', 'ArrowRight') - any('KeyA', 'ArrowLeft'),
      any('KeyE', 'PageUp') - any('KeyQ', 'PageDown'),
      any('KeyS', 'ArrowDown') - any('KeyW', 'ArrowUp'),
    );
    return { drag, slide, zoom, move, fast: any('ShiftLeft', 'ShiftRight') > 0 };
  }

  private pointerMoved(event: PointerEvent): void {
    const last = this.pointers.get(event.pointerId);
    if (!last) return;
    const now = new Vector2(event.clientX, event.clientY);
    const step = now
      .clone()
      .sub(last)
      .divideScalar(this.canvas.clientHeight * this.pointers.size);
    const other = [...this.pointers.values()].find((pointer) => pointer !== last);
    if (other)
      this.zoom += 6 * Math.log((1 + last.distanceTo(other)) / (1 + now.distanceTo(other)));
    (other || event.shiftKey || event.buttons > 1 ? this.slide : this.drag).add(step);
    last.copy(now);
  }
}
