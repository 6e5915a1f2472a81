import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import test from 'node:test';

import { readJson, refused, scratch, wold, woldJson } from './support.mjs';

const WORLD = ['--preset', 'mountains', '--extent', 1024, '--route', 'none'];

function pngSize(file) {
  const bytes = fs.readFileSync(file);
  return [bytes.readUInt32BE(16), bytes.readUInt32BE(20)];
}

test('contours are LineStrings, east and north, that lie on the ground', (t) => {
  const output = path.join(scratch(t), 'lines.geojson');
  const result = woldJson(['contours', ...WORLD, '--interval', 25, '--output', output]);
  const { features } = readJson(output);
  assert.ok(features.length > 5);
  assert.equal(features.length, result.lines);
  const points = features.map(({ geometry }) => geometry.coordinates[1]);
  const input = points.map(([east, north]) => `${east} ${-north}`).join('\n');
  const { heights } = woldJson(['sample', ...WORLD], { input });
  features.forEach(({ geometry, properties: { elevation } }, i) => {
    assert.equal(geometry.type, 'LineString');
    assert.ok(elevation % 25 === 0 && points[i][2] === elevation);
    assert.ok(Math.abs(heights[i] - elevation) < 1, `${heights[i]} is off ${elevation}`);
  });
});

test('contours of real ground are in degrees', (t) => {
  const folder = scratch(t);
  const tile = Buffer.alloc(2 * 1201 * 1201);
  for (let i = 0; i < 1201 * 1201; i++) tile.writeInt16BE(3 * (i % 1201), 2 * i);
  fs.writeFileSync(path.join(folder, 'S29W072.hgt'), tile);
  wold(['contours', '--dem', 'S29W072.hgt', '--interval', 30, '--resolution', 33, '--output', 'a.json'], { cwd: folder });
  const { features } = readJson(folder, 'a.json');
  assert.equal(features.length, 5);
  for (const [longitude, latitude, height] of features.flatMap(({ geometry }) => geometry.coordinates)) {
    assert.ok(Math.abs(longitude - (height / 3600 - 72)) < 1e-5 && Math.abs(latitude + 28.5) < 0.02);
  }
});

test('an SVG labels index contours with their heights', (t) => {
  const output = path.join(scratch(t), 'lines.SVG');
  const { lines } = woldJson(['contours', ...WORLD, '--resolution', 257, '--output', output]);
  const svg = fs.readFileSync(output, 'utf8');
  const levels = [...svg.matchAll(/<path data-elevation="([^"]+)"/g)].map((match) => match[1]);
  const labels = [...svg.matchAll(/>([^<]+)<\/text>/g)].map((match) => match[1]);
  assert.equal(levels.length, lines);
  assert.ok(labels.length >= 6 && labels.every((label) => levels.includes(label) && label % 50 === 0));
});

test('a map has the size asked for, and the same bytes on any threads and vectors', (t) => {
  const output = path.join(scratch(t), 'plan.png');
  const draw = (args, env) => {
    wold(['map', '--extent', 2048, '--name', 'Ashdown', '--size', 600, '--output', output, ...args], { env });
    return fs.readFileSync(output);
  };
  const first = draw(['--threads', 1], { WOLD_SIMD: 'scalar' });
  assert.deepEqual(pngSize(output), [600, 600]);
  assert.ok(first.equals(draw(['--threads', 5])));
  assert.ok(!first.equals(draw(['--hide', 'legend', '--hide', 'roads'])));
});

test('a bake writes a map as its picture', (t) => {
  const output = scratch(t);
  wold(['bake', '--extent', 256, '--route', 'none', '--output', output]);
  assert.deepEqual(pngSize(path.join(output, readJson(output, 'world.json').picture)), [384, 384]);
});

test('bad requests write nothing', (t) => {
  const cwd = scratch(t);
  refused(['map', '--output', 'plan.jpg'], /must end in \.png/, { cwd });
  refused(['map', '--output', 'plan.png', '--hide', 'trees'], /"trees" is unknown/, { cwd });
  refused(['map', '--output', 'plan.png', '--size', 1e6], /--size/, { cwd });
  refused(['contours', '--output', 'lines.shp'], /\.geojson or \.svg/, { cwd });
  refused(['contours', '--output', 'lines.svg', '--interval', 0], /--interval/, { cwd });
  refused(['contours', ...WORLD, '--output', 'lines.svg', '--interval', 0.001], /raise the interval/, { cwd });
  assert.deepEqual(fs.readdirSync(cwd), []);
});
