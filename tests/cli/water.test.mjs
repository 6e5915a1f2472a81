import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import test from 'node:test';
import { hashes, readJson, refused, scratch, wold, woldJson } from './support.mjs';

const HILLS = { kind: 'preset', name: 'hills' };

function project(t, keys) {
  const file = path.join(scratch(t), 'project.json');
  fs.writeFileSync(file, JSON.stringify({ wold: 1, ...keys }, null, 1));
  return file;
}

function water(file, ...options) {
  const output = `${file}.geojson`;
  const result = woldJson(['water', file, '--output', output, ...options]);
  const { features } = readJson(output);
  const [rivers, lakes] = ['river', 'lake'].map((kind) => features.filter((f) => f.properties.kind === kind));
  assert.deepEqual([result.rivers, result.lakes], [rivers.length, lakes.length]);
  return { rivers, lakes };
}

/** Heights at GeoJSON positions of made-up ground. */
function heights(file, positions) {
  const input = positions.map(([east, north]) => `${east} ${-north}\n`).join('');
  return woldJson(['sample', file], { input }).heights;
}

/** Positive for a ring that runs anticlockwise. */
function area(ring) {
  return ring.slice(1).reduce((sum, [x, y], i) => sum + (ring[i][0] * y - x * ring[i][1]) / 2, 0);
}

/** An SRTM tile of 3 arc-seconds whose heights depend on the column and the row. */
function srtm(t, heightAt) {
  const bytes = Buffer.alloc(2 * 1201 * 1201);
  for (let i = 0; i < 1201 * 1201; i++) bytes.writeInt16BE(Math.round(heightAt(i % 1201, Math.floor(i / 1201))), 2 * i);
  const file = path.join(scratch(t), 'N10E020.hgt');
  fs.writeFileSync(file, bytes);
  return { kind: 'dem', path: file, centre: [10.5, 20.5] };
}

test('rivers head downstream over their beds, and lakes are closed polygons at their level', (t) => {
  const file = project(t, { rivers: { catchmentKm2: 0.25 } });
  const { rivers, lakes } = water(file);
  assert.ok(rivers.length > 5);
  const points = rivers.flatMap(({ geometry }) => geometry.coordinates.slice(1, -1));
  heights(file, points).forEach((bed, i) => assert.ok(bed < points[i][2]));
  for (const { geometry: { type, coordinates } } of rivers) {
    assert.equal(type, 'LineString');
    coordinates.slice(1).forEach(([, , up], i) => assert.ok(up <= coordinates[i][2]));
  }
  assert.deepEqual(new Set(lakes.map(({ properties }) => properties.waterline)), new Set([false, true]));
  for (const { properties, geometry: { type, coordinates } } of lakes) {
    assert.equal(type, 'Polygon');
    assert.equal(properties.waterline, properties.level === 0);
    coordinates.forEach((ring, i) => {
      assert.deepEqual(ring[0], ring.at(-1));
      assert.equal(area(ring) > 0, i === 0);
      assert.ok(ring.every(([, , up]) => up === properties.level));
    });
    assert.ok(Math.abs(coordinates.reduce((sum, ring) => sum + area(ring), 0) - properties.area) < 2);
  }
});

test('sculpting the land reroutes a spring, and no bed is saved', (t) => {
  const keys = { extent: 2048, springs: [{ at: [700, -500] }], source: { base: HILLS } };
  const file = project(t, keys);
  const saved = fs.readFileSync(file, 'utf8');
  const course = water(file).rivers.flatMap(({ geometry }) => geometry.coordinates);
  assert.equal(fs.readFileSync(file, 'utf8'), saved);
  const [east, north] = course[Math.floor(course.length / 2)];
  keys.source.edits = [{ kind: 'sculpt', centre: [east, -north], radius: 200, amount: 60 }];
  const rerouted = water(project(t, keys)).rivers.flatMap(({ geometry }) => geometry.coordinates);
  assert.ok(rerouted.length > 20);
  assert.ok(rerouted.every(([x, y]) => Math.hypot(x - east, y - north) > 60));
});

test('a sea that the data gives as exactly 0 is water, a little above its bed', (t) => {
  const file = project(t, { source: { base: srtm(t, (column) => Math.max(0, 5 * (column - 600))) } });
  const [sea, land] = heights(file, [[-1000, 0], [912, 0]]);
  assert.ok(sea > -0.5 && sea < -0.3, `${sea}`);
  assert.ok(Math.abs(land - 50) < 0.2, `${land}`);
  const { lakes } = water(file);
  assert.equal(lakes.length, 1);
  assert.ok(Math.abs(lakes[0].properties.area / (2048 * 4096) - 1) < 0.02);
  assert.ok(lakes[0].geometry.coordinates[0].every(([longitude, latitude]) => (
    longitude > 20.48 && longitude < 20.501 && Math.abs(latitude - 10.5) < 0.019)));
});

test('a level patch of real ground is a lake if the land rises round it, but not on a summit', (t) => {
  for (const rise of [6, -6]) {
    const base = srtm(t, (column, row) => 9000 + rise * Math.max(0, Math.hypot(column - 600, row - 600) - 8));
    const { lakes } = water(project(t, { source: { base } }), '--catchment', 0.25, '--extent', 2048);
    assert.equal(lakes.length, rise > 0 ? 1 : 0);
    assert.ok(lakes.every(({ properties }) => Math.abs(properties.level - 9000) <= 0.5));
  }
});

test('a bake with rivers has the same bytes on any threads and vectors', (t) => {
  const file = project(t, { extent: 1024, rivers: { catchmentKm2: 0.05 }, springs: [{ at: [300, 300] }] });
  const [first, second] = [[1, 'scalar'], [3, '']].map(([threads, simd]) => {
    const output = `${file}.${threads}`;
    wold(['bake', file, '--name', 'Wet', '--depth', 2, '--forest', 'none', '--threads', threads, '--output', output],
      { env: { WOLD_SIMD: simd } });
    return hashes(output);
  });
  assert.deepEqual(first, second);
});

test('bad keys are refused by name and line, and nothing is written', (t) => {
  for (const [keys, words] of [
    [{ springs: [{ at: [0, 0] }, {}] }, /project\.json:\d+: springs\[1\]: a spring needs a place/],
    [{ springs: [{ at: [0] }] }, /springs\[0\]\.at/],
    [{ springs: { at: [0, 0] } }, /springs: must be a list/],
    [{ rivers: { catchmentKm2: -1 } }, /project\.json:4: rivers\.catchmentKm2: .*square kilometres/],
    [{ rivers: { catchment: 1 } }, /rivers\.catchment/],
    [{ rivers: 0.25 }, /rivers: /],
  ]) {
    const file = project(t, keys);
    refused(['water', file, '--output', `${file}.geojson`], words);
    assert.ok(!fs.existsSync(`${file}.geojson`));
  }
  refused(['water'], /--output/);
});
