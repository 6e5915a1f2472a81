// The panels over the view. Whatever comes from a world is set as text, never as markup.
import type { Vector3 } from 'three';
import { describe } from '../world/files';
import type { World } from '../world/world';

const MAX_PROBLEMS = 4;

function element(id: string): HTMLElement {
  const found = document.getElementById(id);
  if (!found) throw new Error(`The page has no #${id}.`);
  return found;
}

function create(tag: string, text: string): HTMLElement {
  return Object.assign(document.createElement(tag), { textContent: text });
}

const kilometres = (metres: number) => `${(metres / 1000).toFixed(1)} km`;

export class Hud {
  /** Every distinct fault so far. */
  readonly problems = new Set<string>();
  private readonly buttons = new Map<string, HTMLElement>();

  showWorld({ manifest, heights, network }: World): void {
    const roads = network.roads.reduce((sum, road) => sum + road.length, 0);
    document.title = `${manifest.name} – Wold`;
    element('name').textContent = manifest.name;
    element('facts').textContent =
      `${kilometres(heights.extent)} square${roads ? ` · ${kilometres(roads)} of road` : ''}`;
    element('credits').textContent = manifest.credits;
  }

  addMode(name: string, key: string, choose: () => void): void {
    const button = create('button', `${key} ${name[0].toUpperCase()}${name.slice(1)}`);
    button.addEventListener('click', choose);
    this.buttons.set(name, button);
    element('modes').append(button);
    element('controls').hidden = false;
  }

  offerMode(name: string, offered: boolean): void {
    this.buttons.get(name)?.toggleAttribute('hidden', !offered);
  }

  showMode(name: string, help: [string, string][]): void {
    for (const [own, button] of this.buttons)
      button.setAttribute('aria-pressed', String(own === name));
    element('keys').replaceChildren(
      ...help.flatMap(([keys, action]) => [create('dt', keys), create('dd', action)]),
    );
  }

  showPlace({ x, y, z }: Vector3): void {
    element('place').textContent = `x ${Math.round(x)} · y ${Math.round(y)} · z ${Math.round(z)}`;
  }

  showLoading(loading: boolean): void {
    element('loading').hidden = !loading;
  }

  report(error: unknown): void {
    this.problems.add(describe(error));
    const lines = [...this.problems].slice(0, MAX_PROBLEMS);
    if (this.problems.size > lines.length)
      lines.push(`and ${this.problems.size - lines.length} more`);
    Object.assign(element('problem'), { textContent: lines.join('\n'), hidden: false });
  }

  forgetProblems(): void {
    this.problems.clear();
    element('problem').hidden = true;
  }

  toggle(): void {
    document.body.classList.toggle('bare');
  }
}
