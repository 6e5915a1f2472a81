import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import test from 'node:test';
import { ROOT, hashes, readJson, refused, scratch, wold, woldJson } from './support.mjs';
import { writeHgt } from './worlds.mjs';

test('a new project bakes to the world that its options do', (t) => {
  const cwd = scratch(t);
  const options = ['--preset', 'lakes', '--seed', 5, '--extent', 1024, '--relief', 0.5, '--water-level', -3,
    '--tree-spacing', 9, '--max-grade', 0.09, '--name', 'Étang "<b>"'];
  wold(['new', 'my track.json', ...options], { cwd });
  wold(['bake', 'my track.json', '--output', 'a'], { cwd });
  wold(['bake', ...options, '--output', 'b'], { cwd });
  assert.deepEqual(hashes(path.join(cwd, 'a')), hashes(path.join(cwd, 'b')));
  assert.equal(readJson(cwd, 'a/world.json').name, 'Étang "<b>"');
  refused(['new', 'my track.json'], /exists already/, { cwd });
  assert.equal(readJson(cwd, 'my track.json').seed, 5);
});

test('a project finds its files from any folder', (t) => {
  const cwd = scratch(t);
  writeHgt(path.join(cwd, 'N47E008.hgt'), (north) => 1200 * north);
  wold(['new', 'tracks/one.json', '--dem', 'N47E008.hgt'], { cwd });
  assert.equal(readJson(cwd, 'tracks/one.json').source.base.path, '../N47E008.hgt');
  assert.equal(Number(wold(['sample', path.join(cwd, 'tracks/one.json')], { input: '0 0\n' })), 600);
});

test('sample agrees with the formulas in NumPy', () => {
  const points = Array.from({ length: 3000 }, (_, i) => [5000 * Math.sin(i), 5000 * Math.cos(i * 1.7)]);
  const script = 'import json, sys, numpy, numpy_baseline as b; print(b.height(*numpy.array(json.load(sys.stdin)).T).tolist())';
  const expected = JSON.parse(execFileSync('/usr/bin/python3', ['-B', '-c', script], { cwd: path.join(ROOT, 'bench'), input: JSON.stringify(points) }));
  const { heights } = woldJson(['sample'], { input: points.map((point) => point.join(' ')).join('\n') });
  assert.equal(heights.length, points.length);
  assert.ok(heights.every((height, i) => Math.abs(height - expected[i]) < 0.01));
});

test('sample reads points as people save them', () => {
  const expected = wold(['sample'], { input: '120.5 -40\n3 4\n' });
  for (const input of ['\uFEFF120.5,-40\r\n\r\n3,4', 'X;Z\n120,5;-40\n3;4\n', '# survey\n"120.5"\t"-40"\n 3  4 \n', '120,5 -40\n3, 4\n']) {
    assert.equal(wold(['sample'], { input }), expected);
  }
  refused(['sample'], /standard input:2: "7" is not a point/, { input: '1 2\n7\n' });
  refused(['sample'], /not a point/, { input: 'nan 0\n' });
});

test('the files of the original open', (t) => {
  const cwd = scratch(t);
  const source = { base: { kind: 'preset', name: 'hills' }, edits: [{ kind: 'sculpt', centre: [10, 20], amount: 25, detail: 0 }] };
  const points = [[-600, -500], [600, -500], [600, 500], [-600, 500]];
  fs.writeFileSync(path.join(cwd, 'source.json'), JSON.stringify(source));
  fs.writeFileSync(path.join(cwd, 'ring.glisteel'), JSON.stringify({
    generator: 'glisteel-editor', version: 2, name: 'Ring', landscape: { source }, routes: [{ points, start: 2 }],
  }));
  const height = (...options) => Number(wold(['sample', ...options], { cwd, input: '10 20' }));
  assert.ok(Math.abs(height('source.json') - height('--preset', 'hills') - 25) < 0.001);
  assert.equal(height('ring.glisteel'), height('source.json'));
  wold(['bake', 'ring.glisteel', '--output', 'ring'], { cwd });
  const [road] = readJson(cwd, 'ring/tileset.json').extras.roads;
  assert.ok(road.closed && road.start > 0);
});
