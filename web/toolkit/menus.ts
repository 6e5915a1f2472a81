import { type Command, runCommand } from './commands';
import { el } from './dom';

/** A row of menus, for the pointer and the arrow keys. */
export class MenuBar {
  readonly element = el('nav', { className: 'menus', role: 'menubar' });
  private open?: HTMLElement;

  constructor() {
    addEventListener('pointerdown', ({ target }) => {
      if (!(target instanceof Node && this.element.contains(target))) this.close();
    });
    this.element.onkeydown = (event) => this.keyPressed(event);
  }

  /** Each list of commands is a section, ruled off from the next. */
  add(label: string, ...sections: Command[][]): void {
    const title = el('button', { role: 'menuitem', ariaHasPopup: 'menu' }, label);
    const show = () => {
      this.close();
      const items = sections.flatMap((section) => [el('hr'), ...section.map(this.item)]).slice(1);
      title.after(el('div', { role: 'menu', ariaLabel: label }, ...items));
      title.ariaExpanded = 'true';
      title.focus();
      this.open = title;
    };
    title.onclick = () => (this.open === title ? this.close() : show());
    title.onpointerenter = () => this.open && this.open !== title && show();
    this.element.append(el('div', {}, title));
  }

  private readonly item = (command: Command): HTMLElement =>
    el(
      'button',
      {
        role: command.checked ? 'menuitemcheckbox' : 'menuitem',
        ariaChecked: command.checked ? String(command.checked()) : null,
        disabled: command.enabled?.() === false,
        onclick: () => {
          this.close();
          runCommand(command);
        },
      },
      command.label,
      el('kbd', { ariaHidden: 'true' }, command.keys?.[0]),
    );

  private close(): void {
    if (!this.open) return;
    this.open.nextElementSibling?.remove();
    this.open.ariaExpanded = 'false';
    this.open = undefined;
  }

  private keyPressed(event: KeyboardEvent): void {
    const menu = this.open?.parentElement;
    if (!menu) return;
    const items = [...menu.querySelectorAll<HTMLElement>('[role=menu] button:enabled')];
    const at = items.findIndex((item) => item === document.activeElement);
    const actions: Partial<Record<string, () => void>> = {
      Escape: () => this.close(),
      ArrowDown: () => items.at((at + 1) % items.length)?.focus(),
      ArrowUp: () => items.at(Math.max(at, 0) - 1)?.focus(),
      ArrowLeft: () => menu.previousElementSibling?.querySelector('button')?.click(),
      ArrowRight: () => menu.nextElementSibling?.querySelector('button')?.click(),
    };
    const action = actions[event.key];
    if (action) event.preventDefault();
    action?.();
  }
}
