// What the tests that open the viewer share.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { after, before } from 'node:test';
import { decode, encode } from 'fast-png';
import { capture, launchChromium, openViewer, serve } from '../../scripts/browser.mjs';
import { scratch } from '../cli/support.mjs';

const SIZE = [240, 160];

let browser;
before(async () => (browser = await launchChromium()));
after(() => browser?.close());

class Picture {
  constructor(png) {
    Object.assign(this, decode(png));
  }

  /** Red, green and blue, at shares of the width and of the height from the top left. */
  at(x, y) {
    const start =
      this.channels * (Math.floor(y * this.height) * this.width + Math.floor(x * this.width));
    return [...this.data.subarray(start, start + 3)];
  }

  /** The share of the pixels in a window, [left, top, right, bottom], that pass a test. */
  share(passes, [left, top, right, bottom] = [0, 0, 1, 1]) {
    const results = [];
    for (let y = top; y < bottom; y += 1 / this.height) {
      for (let x = left; x < right; x += 1 / this.width) results.push(passes(this.at(x, y), x, y));
    }
    return results.filter(Boolean).length / results.length;
  }
}

export const isGreen = ([r, g, b]) => g > r && g > 1.25 * b;
export const isBlue = ([r, g, b]) => b > g && b > r + 15;
export const isSky = ([r, , b]) => b > 150 && b > r - 10;
export const isGrey = (rgb) => Math.max(...rgb) - Math.min(...rgb) < 0.2 * Math.max(...rgb);

/** Serves a world and opens it. Nothing is drawn until see() asks, unless the address says so. */
export async function visit(t, world, address = '?still') {
  const server = await serve(['view', world, '--no-open']);
  const { page, problems } = await openViewer(browser, server.url + address, SIZE);
  t.after(async () => {
    await page.close();
    await server.stop();
  });
  const see = async (view, seconds) => {
    const { png, reported, ...cost } = await capture(page, view, seconds);
    assert.deepEqual([...reported, ...problems], []);
    return Object.assign(new Picture(png), cost);
  };
  /** One frame from wherever the eye is. */
  const look = async () => {
    const { png, reported } = await page.evaluate(async () => {
      const { viewer, hud } = await window.wold;
      await viewer.settle();
      viewer.draw(0);
      return { png: viewer.stage.renderer.domElement.toDataURL(), reported: [...hud.problems] };
    });
    assert.deepEqual([...reported, ...problems], []);
    return new Picture(Buffer.from(png.split(',')[1], 'base64'));
  };
  return { page, see, look };
}

/** Writes a world with no tiles, 256 m wide unless told, whose ground is height(x, z) from 0 to 100. */
export function writeWorld(
  t,
  { height, side = 65, extent = 256, name = 'Test', credits, extras, root },
) {
  const folder = scratch(t);
  const place = (i) => extent * (i / (side - 1) - 0.5);
  const data = Uint16Array.from({ length: side * side }, (_, k) =>
    Math.round(655.35 * height(place(k % side), place(Math.floor(k / side)))),
  );
  const box = [0, 0, 50, extent / 2, 0, 0, 0, extent / 2, 0, 0, 0, 50];
  const tileset = {
    asset: { version: '1.1', copyright: credits },
    geometricError: extent,
    root: { refine: 'REPLACE', geometricError: 0, boundingVolume: { box }, ...root },
    extras: { terrain: { height: 'height.png', extent, relief: 100 }, ...extras },
  };
  fs.writeFileSync(
    path.join(folder, 'height.png'),
    encode({ width: side, height: side, depth: 16, channels: 1, data }),
  );
  fs.writeFileSync(path.join(folder, 'tileset.json'), JSON.stringify(tileset));
  fs.writeFileSync(path.join(folder, 'world.json'), JSON.stringify({ name }));
  return folder;
}
