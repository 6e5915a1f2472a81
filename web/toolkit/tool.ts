import type { Pen } from './pen';
import type { Field } from './properties';
import type { Pointer } from './surface';

/** One press of the main button. Exactly one of `end` and `cancel` finishes it. */
export interface Drag {
  /** Not called until the pointer has gone a few pixels, so a shaky click moves nothing. */
  move(pointer: Pointer): void;
  end(): void;
  /** Escape was pressed, or the pointer was lost: put everything back. */
  cancel(): void;
}

/** A mode of the pointer. It works in every surface alike. */
export interface Tool {
  readonly label: string;
  /** SVG path data, in a square of 24. */
  readonly icon: string;
  /** The shortcut that picks it, such as `R`. */
  readonly key: string;
  /** One line that says what a click would do. There is no pointer when it is off the ground. */
  hint(pointer?: Pointer): string;
  /** Takes the press; or leaves it to become a `click`, or a drag that moves the view. */
  grab?(pointer: Pointer): Drag | undefined;
  click?(pointer: Pointer): void;
  /** Called for each surface, whenever anything may have changed. */
  draw?(pen: Pen, pointer?: Pointer): void;
  /** What the property panel shows. */
  fields?(): Field[];
  /** Escape, outside a drag. */
  escape?(): void;
  /** The Delete key. */
  remove?(): void;
  /** The [ and ] keys. */
  resize?(factor: number): void;
  /** Another tool has been picked. */
  leave?(): void;
}
