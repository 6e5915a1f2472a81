import { el } from './dom';
import type { Action } from './properties';

/**
 * Shows a dialog until a button is pressed, and gives that button's label; or undefined after
 * Escape. The last button is the one that Enter presses.
 */
export function ask(title: string, body: (Node | string)[], buttons: string[]) {
  const dialog = el('dialog', { ariaLabel: title });
  const row = buttons.map((label) => el('button', { onclick: () => dialog.close(label) }, label));
  const main = row[row.length - 1];
  Object.assign(main, { className: 'primary', autofocus: true });
  dialog.append(el('h2', {}, title), el('div', {}, ...body), el('footer', {}, ...row));
  dialog.onkeydown = (event) => {
    if (event.key !== 'Enter' || event.target instanceof HTMLButtonElement) return;
    event.preventDefault();
    main.focus();
    main.click();
  };
  document.body.appendChild(dialog).showModal();
  return new Promise<string | undefined>((resolve) => {
    dialog.onclose = () => {
      dialog.remove();
      resolve(dialog.returnValue || undefined);
    };
  });
}

export interface Notice {
  tone: 'info' | 'warning' | 'error';
  text: string;
  actions?: Action[];
}

/** Messages that stay in sight while they are true, one for each topic. */
export class Notices {
  readonly element = el('div', { className: 'notices' });
  private readonly shown = new Map<string, { element: HTMLElement; words: string }>();

  /** Shows the notice in place of the topic's last. Without one, takes that away. */
  set(topic: string, notice?: Notice | false): void {
    const words = JSON.stringify(notice);
    if (this.shown.get(topic)?.words === words) return;
    this.shown.get(topic)?.element.remove();
    this.shown.delete(topic);
    if (!notice) return;
    const { tone, text, actions = [] } = notice;
    const element = el(
      'div',
      { className: tone, role: tone === 'info' ? 'status' : 'alert' },
      el('p', {}, text),
      ...actions.map((action) => el('button', { onclick: () => action.run() }, action.label)),
    );
    this.shown.set(topic, { element: this.element.appendChild(element), words });
  }

  /** Something that has happened, rather than a state. It stays until dismissed or replaced. */
  tell(tone: Notice['tone'], text: string): void {
    this.set('news', { tone, text, actions: [{ label: 'Dismiss', run: () => this.set('news') }] });
  }
}
