// The editor in Chromium, against a real `wold edit`.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { after, before, test } from 'node:test';
import { launchChromium, serve } from '../../scripts/browser.mjs';
import { hashes, readJson, scratch, wold } from '../cli/support.mjs';
import { assertNear, Designer } from './editor-support.mjs';

const CORNERS = [
  [-300, 300],
  [300, 300],
  [300, -100],
  [-300, -100],
];
const SMALL = { wold: 1, extent: 1024, source: { base: { kind: 'preset', name: 'hills' } } };

let browser;
before(async () => (browser = await launchChromium()));
after(() => browser?.close());

/** Starts `wold edit` on a file, and opens its page. */
async function edit(t, file, flags) {
  const server = await serve(['edit', file, '--no-open']);
  t.after(() => server.stop());
  const user = await Designer.open(browser, server.url, flags);
  t.after(() => user.page.close());
  return { server, user, page: user.page };
}

function writeProject(t, keys) {
  const file = path.join(scratch(t), 'my.json');
  fs.writeFileSync(file, JSON.stringify({ ...SMALL, ...keys }));
  return file;
}

test("a designer's job, from a new project to the autopilot's lap", async (t) => {
  const folder = path.dirname(writeProject(t, { extent: 512 }));
  const file = path.join(folder, 'track.json');
  const first = await edit(t, path.join(folder, 'my.json'));
  let { user, page } = first;

  await user.menu('File', 'New…');
  await page.getByRole('dialog').getByText('hills', { exact: true }).click();
  await page.getByLabel('Size').selectOption('1024');
  await page.getByLabel('File', { exact: true }).fill('track');
  await user.button('Create');
  await user.sees('track.json');
  await user.settle();

  await user.button('Sculpt');
  await user.drag([
    [-40, -330],
    [60, -330],
  ]);
  await user.press('w');
  await user.click([0, -290]);
  await user.press('r');
  for (const corner of [...CORNERS, CORNERS[0]]) await user.click(corner);
  const corner = async () => (await user.project()).roads[0].points[2];
  await user.drag([CORNERS[2], [380, -180]]);
  assertNear(await corner(), [380, -180]);
  await user.press('Control+z');
  assertNear(await corner(), CORNERS[2]);
  await user.press('Control+Shift+z');
  await user.button('Start');
  await user.click([0, 310]);
  await user.sees('Unsaved changes');
  await user.press('Control+s');

  const saved = readJson(file);
  assert.equal(saved.source.base.name, 'hills');
  assert.equal(saved.roads[0].points.length, 4);
  assertNear(saved.roads[0].points[2], [380, -180]);
  assertNear(saved.roads[0].startAt, [0, 300], 15);
  assertNear(saved.springs[0].at, [0, -290]);
  assert.ok(saved.source.edits[0].amount > 0);
  assert.deepEqual(user.problems, []);
  await page.close();
  await first.server.stop();

  ({ user, page } = await edit(t, path.join(folder, 'my.json')));
  await page.keyboard.press('Control+o');
  await page.getByLabel('Projects').selectOption('track.json');
  await user.button('Open');
  await user.sees('track.json');
  await user.settle();
  assert.deepEqual(await user.project(), saved);
  await user.menu('World', 'Bake');
  await user.sees('Baked into');
  const again = path.join(scratch(t), 'track-world');
  wold(['bake', file, '--output', again]);
  assert.deepEqual(hashes(path.join(folder, 'track-world')), hashes(again));

  await page.keyboard.press('Shift+D');
  await user.sees('Stop (Esc)');
  const progress = await page.evaluate(async () => {
    const { view } = (await window.editor).scene;
    for (let step = 0; step < 3000 && !view.drive.progress.laps; step++) view.advance(0.1);
    return view.drive.progress;
  });
  assert.deepEqual([progress.laps, progress.resets], [1, 0]);
  await user.press('Escape');
  await page.getByRole('button', { name: 'Drive' }).waitFor();
  assert.deepEqual(user.problems, []);
});
