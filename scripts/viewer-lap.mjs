#!/usr/bin/env node
// What a lap of a world's first road costs the viewer at 1920x1080: draw calls, triangles and bytes.
// Exits with 1 if a frame is over the budget.
import { launchChromium, openViewer, serve } from './browser.mjs';

const BUDGET = { calls: 300, triangles: 3e6 };
const STEP_METRES = 100;

/** Runs in the page. */
async function driveLap(step) {
  // The counts are the same when nothing is drawn, and need no GPU.
  const skipped = [
    'clear',
    'drawArrays',
    'drawElements',
    'drawElementsInstanced',
    'generateMipmap',
  ];
  for (const name of skipped) WebGL2RenderingContext.prototype[name] = () => {};
  performance.setResourceTimingBufferSize(1e6);
  const session = await window.wold;
  const [road] = session.viewer.world.network.roads;
  if (!road) throw new Error('the world has no road');
  const frames = [];
  for (let station = 0; station < road.length; station += step) {
    await session.settle(`station=${station}`);
    frames.push(session.viewer.draw(0));
  }
  const fetched = performance.getEntriesByType('resource');
  return { frames, bytes: fetched.reduce((sum, entry) => sum + entry.transferSize, 0) };
}

if (process.argv.length !== 3) {
  console.error('usage: viewer-lap.mjs WORLD');
  process.exit(2);
}
const server = await serve(['view', process.argv[2], '--no-open']);
let browser;
try {
  browser = await launchChromium();
  const { page } = await openViewer(browser, `${server.url}?still`, [1920, 1080]);
  const { frames, bytes } = await page.evaluate(driveLap, STEP_METRES);
  const result = { frames: frames.length, bytes };
  for (const [name, limit] of Object.entries(BUDGET)) {
    const sorted = frames.map((frame) => frame[name]).sort((a, b) => a - b);
    result[name] = { median: sorted[sorted.length >> 1], most: sorted.at(-1) };
    if (sorted.at(-1) > limit) process.exitCode = 1;
  }
  console.log(JSON.stringify(result));
} finally {
  await browser?.close();
  await server.stop();
}
