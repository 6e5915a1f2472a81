// Roads are proven by driving them: a physics engine's car, on the triangles that were baked.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { readJson, scratch, sharedData, wold } from '../cli/support.mjs';
import { drive, loadTrack } from './car.mjs';

async function proveDrivable(t, options) {
  const folder = scratch(t);
  wold(['bake', '--ground', 'tiles', '--forest', 'none', '--output', folder, ...options]);
  const [road] = readJson(folder, 'tileset.json').extras.roads;
  const track = await loadTrack(folder);
  t.after(() => track.world.free());

  const run = drive(track, road, 0.8);
  const story = JSON.stringify(run, (_, value) => (typeof value === 'number' ? Number(value.toFixed(2)) : value));
  t.diagnostic(story);
  assert.equal(run.mishap, null, story);
  assert.ok(run.metres > 0.98 * road.length && run.aside < 1.5, story);
  assert.ok(run.slowest > 0.75 && run.fastest < 0.85, story);

  // The car is not on rails.
  assert.notEqual(drive(track, road, 1.8).mishap, null);
}

test('a car laps the default circuit at 80% of its design speed', (t) => proveDrivable(t, []));

test('a car climbs the Stelvio Pass at 80% of its design speed', async (t) => {
  const dem = sharedData(t, 'dem/N46E010.hgt');
  const route = dem && sharedData(t, 'routes/stelvio.gpx');
  if (route) await proveDrivable(t, ['--dem', dem, '--route', route, '--max-grade', 0.12, '--design-speed', 50]);
});
