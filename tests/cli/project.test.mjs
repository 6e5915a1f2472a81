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

test('sample finds its columns by their heading, and drops no row in silence', () => {
  const expected = wold(['sample'], { input: '120.5 -40\n3 4\n' });
  for (const input of ['120.5 -40\r3 4\r', 'z,x\n-40,120.5\n4,3\n', 'Survey of 2024;\n\nX (m);Z (m)\n120,5;-40\n3;4\n',
    'name,x,y,z\n"gate, north",120.5,9,-40\nbarn,3,,4\n', 'id  z  x\n1  -40  120.5\n2  4  3 # last\n', 'x\tnote\tz\n120,5\t\t-40\n3\ta b\t4']) {
    assert.equal(wold(['sample'], { input }), expected, input);
  }
  refused(['sample'], /input:2: "#N\/A,2" is not a point/, { input: 'x,z\r\n#N/A,2\r\n3,4\r\n' });
  refused(['sample'], /input:1: "12O 4" is not a point/, { input: '12O 4\n3 4\n' });
  refused(['sample'], /input:2: .* is not a point/, { input: 'id,x,z\n1,120,5,-40\n' });
});

test('no command writes over its own input', (t) => {
  const cwd = scratch(t);
  wold(['new', 'hills.json', '--preset', 'hills', '--extent', 256, '--route', 'none'], { cwd });
  wold(['export', 'hills.json', '--format', 'heightmap', '--output', 'land.png'], { cwd });
  fs.writeFileSync(path.join(cwd, 'lane.csv'), 'x,z\n-100,0\n100,0\n');
  const before = hashes(cwd);
  for (const args of [
    ['water', 'hills.json', '--output', './hills.json'],
    ['contours', 'hills.json', '--output', 'hills.json'],
    ['map', '--dem', 'land.png', '--dem-size', 256, '--dem-range', '0,50', '--output', 'land.png'],
    ['export', 'hills.json', '--route', 'lane.csv', '--format', 'centreline', '--output', 'lane.csv'],
  ]) refused(args, /is an input, and would be lost/, { cwd });
  assert.deepEqual(hashes(cwd), before);
});

test('other elevation files leave a project where it stands', (t) => {
  const cwd = scratch(t);
  const ramp = (rise) => Buffer.from(Float32Array.from({ length: 81 }, (_, i) => 100 + rise * (i % 9)).buffer);
  fs.writeFileSync(path.join(cwd, 'old.r32'), ramp(1));
  fs.writeFileSync(path.join(cwd, 'new.r32'), ramp(3));
  const place = { centre: [47.5, 8.5], datum: 10, relief: 2 };
  fs.writeFileSync(path.join(cwd, 'old.json'), JSON.stringify({
    wold: 1, extent: 64, source: { base: { kind: 'dem', path: 'old.r32', size: 160, credit: 'Old survey', ...place } },
  }));
  wold(['new', 'new.json', '--from', 'old.json', '--dem', 'new.r32', '--dem-size', 80], { cwd });
  assert.deepEqual(readJson(cwd, 'new.json').source.base, { kind: 'dem', path: 'new.r32', size: 80, ...place });
  assert.deepEqual(woldJson(['sample', 'new.json'], { cwd, input: '0 0\n10 0' }).heights, [20, 26]);
  refused(['sample', 'new.r32'], /new.r32: this is no Wold project.*--dem/, { cwd });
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
