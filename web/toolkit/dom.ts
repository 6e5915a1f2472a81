// Builds elements. Strings only ever become text nodes, so a user's words cannot become markup.

type Child = Node | string | false | undefined;

/** An element with the given DOM properties and children. */
export function el<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<Omit<HTMLElementTagNameMap[Tag], 'innerHTML' | 'outerHTML'>> = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children.filter((child) => child !== false && child !== undefined));
  return element;
}

/** A line drawing, from SVG path data in a square of 24. */
export function icon(pathData: string): SVGElement {
  const namespace = 'http://www.w3.org/2000/svg';
  const svg = document.createElementNS(namespace, 'svg');
  svg.setAttribute('viewBox', '0 0 24 24');
  svg.setAttribute('aria-hidden', 'true');
  svg.appendChild(document.createElementNS(namespace, 'path')).setAttribute('d', pathData);
  return svg;
}

export function iconButton(label: string, pathData: string, run: () => void): HTMLButtonElement {
  return el(
    'button',
    { className: 'icon', title: label, ariaLabel: label, onclick: run },
    icon(pathData),
  );
}

/** Sizes a canvas to its box and the screen, and gives a blank context that counts CSS pixels. */
export function blankContext(canvas: HTMLCanvasElement): CanvasRenderingContext2D {
  const context = canvas.getContext('2d');
  if (!context) throw new Error('This browser cannot draw on a canvas.');
  const width = Math.round(canvas.clientWidth * devicePixelRatio);
  const height = Math.round(canvas.clientHeight * devicePixelRatio);
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  context.reset();
  context.scale(devicePixelRatio, devicePixelRatio);
  return context;
}

/** A function that asks for `work` before the next frame: once, however often it is called. */
export function oncePerFrame(work: () => void): () => void {
  let asked = false;
  return () => {
    if (asked) return;
    asked = true;
    requestAnimationFrame(() => {
      asked = false;
      work();
    });
  };
}
