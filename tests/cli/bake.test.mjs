import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import test from 'node:test';
import { ROOT, hashes, readJson, scratch, sharedData, wold, woldJson } from './support.mjs';
import { PLAIN_TILES, SMALL, TILES, inspect, readGlb, tilesOf, validate, writeHgt } from './worlds.mjs';

function bake(t, ...options) {
  const folder = path.join(scratch(t), 'ashdown-forest');
  wold(['bake', '--output', folder, ...options], { env: { SOURCE_DATE_EPOCH: '86400' } });
  return folder;
}

const glbs = (folder) => fs.readdirSync(folder).filter((name) => name.endsWith('.glb'));

test('the default world holds all that it promises', (t) => {
  const folder = bake(t);
  const { extras, geometricError, root } = readJson(folder, 'tileset.json');
  const side = (name) => fs.readFileSync(path.join(folder, name)).readUInt32BE(16);
  assert.deepEqual([side(extras.terrain.height), side(extras.terrain.control)], [1025, 2048]);
  assert.ok(extras.vegetation.count >= 450_000 && extras.vegetation.species.length >= 4);
  assert.ok(extras.roads[0].closed && extras.roads[0].length > 6000 && extras.roads[0].length < 9000);
  assert.ok(Math.abs(geometricError - 2 * Math.hypot(...root.boundingVolume.box.slice(3))) < 0.1);
  const world = readJson(folder, 'world.json');
  assert.deepEqual([world.name, world.seed, world.extent, world.baked], ['Ashdown Forest', 11, 4096, '1970-01-02']);
  assert.ok(world.structures.bridge > 0 && world.structures.tunnel > 0 && world.structures.causeway > 0);
});

test('the default world in tiles has no fault', (t) => {
  assert.ok(inspect(bake(t, ...PLAIN_TILES), '--speed', 200).trees >= 450_000);
});

test('no preset has a fault, at sizes that are no power of two', (t) => {
  for (const { name } of woldJson(['presets']).presets) {
    inspect(bake(t, ...PLAIN_TILES, '--preset', name, '--extent', 1500, '--depth', 3, '--resolution', 24, '--tree-spacing', 12));
  }
});

test('real ground has no fault', (t) => {
  const dem = sharedData(t, 'dem/N46E010.hgt');
  if (dem) inspect(bake(t, ...PLAIN_TILES, '--dem', dem, '--tree-spacing', 12));
});

test('the bytes depend on neither threads nor vector width', (t) => {
  for (const kind of [[], TILES]) {
    const options = [path.join(ROOT, 'examples/showcase.json'), ...SMALL, '--route', 'circuit', ...kind];
    const bakes = [[2, ''], [1, 'scalar'], [8, 'sse2'], [3, 'avx2']].map(([threads, WOLD_SIMD]) => {
      const folder = path.join(scratch(t), 'same');
      wold(['bake', '--output', folder, '--threads', threads, ...options], { env: { WOLD_SIMD, SOURCE_DATE_EPOCH: '1' } });
      return hashes(folder);
    });
    for (const other of bakes) assert.deepEqual(other, bakes[0]);
  }
});

test('tiles pass the Khronos validator, and compression only rounds them', async (t) => {
  const [plain, packed] = [bake(t, ...SMALL, ...PLAIN_TILES), bake(t, ...SMALL, ...TILES)];
  assert.deepEqual(glbs(packed), glbs(plain));
  for (const name of glbs(plain)) {
    await validate(plain, name);
    await validate(packed, name);
    const [a, b] = [await readGlb(path.join(plain, name)), await readGlb(path.join(packed, name))];
    const within = (index, tolerance) => {
      const [exact, rounded] = [a.values(index), b.values(index)];
      assert.ok(exact.length && exact.every((value, i) => Math.abs(value - rounded[i]) <= tolerance), name);
    };
    for (const { attributes } of a.json.meshes.flatMap((mesh) => mesh.primitives)) within(attributes.POSITION, 0.0005);
    for (const node of a.json.nodes.filter((n) => n.extensions)) within(node.extensions.EXT_mesh_gpu_instancing.attributes.TRANSLATION, 0.008);
  }
});

test('neighbours agree along their edge, in height and in normal', async (t) => {
  const folder = bake(t, ...SMALL, ...PLAIN_TILES, '--route', 'none');
  const edge = async (name, x) => {
    const { json, values } = await readGlb(path.join(folder, name));
    const { attributes } = json.meshes[0].primitives.find((p) => json.materials[p.material].name === 'ground');
    const [positions, normals] = [values(attributes.POSITION), values(attributes.NORMAL)];
    const onEdge = [...Array(33 * 33).keys()].filter((i) => positions[3 * i] + json.nodes[0].translation[0] === x);
    return onEdge.map((i) => [positions[3 * i + 1], ...normals.subarray(3 * i, 3 * i + 3)]);
  };
  const west = await edge('t_2_1_1.glb', 0);
  assert.equal(west.length, 33);
  assert.deepEqual(await edge('t_2_2_1.glb', 0), west);
});

test('a large tree splits into external tilesets, whose errors never rise', (t) => {
  const folder = bake(t, '--ground', 'tiles', '--forest', 'none', '--route', 'none', '--depth', 7, '--resolution', 3, '--extent', 256);
  const tiles = [...tilesOf(folder)];
  assert.equal(tiles.filter(({ tile }) => tile.content.uri.endsWith('.glb')).length, (4 ** 8 - 1) / 3);
  assert.equal(tiles.filter(({ tile }) => tile.content.uri.endsWith('.json')).length, 256);
  assert.ok(tiles.every(({ tile, parent }) => !parent?.children || tile.geometricError < parent.geometricError));
});

test('a georeferenced summit lies at its latitude and longitude', async (t) => {
  const peak = (north, east) => 500 + 400 * Math.exp(-((north - 0.5025) ** 2 + (east - 0.5025) ** 2) / 4e-6);
  const dem = writeHgt(path.join(scratch(t), 'S29W072.hgt'), peak);
  const folder = bake(t, '--dem', dem, '--datum', 0, '--extent', 1024, '--depth', 0, '--resolution', 257, ...TILES, '--forest', 'none', '--georeference');
  const { root, extras } = readJson(folder, 'tileset.json');
  const { json, values } = await readGlb(path.join(folder, root.content.uri));
  const positions = values(json.meshes[0].primitives[0].attributes.POSITION);
  let top = 0;
  for (let i = 0; i < positions.length; i += 3) if (positions[i + 1] > positions[top + 1]) top = i;
  const local = [positions[top], -positions[top + 2], positions[top + 1], 1];
  const found = [0, 1, 2].map((row) => local.reduce((sum, value, column) => sum + value * root.transform[4 * column + row], 0));

  const [latitude, longitude] = [-28.4975, -71.4975].map((degrees) => degrees * Math.PI / 180);
  const [e2, height] = [0.00669438, 900 + (extras.georeference.geoidOffset ?? 0)];
  const radius = 6378137 / Math.sqrt(1 - e2 * Math.sin(latitude) ** 2);
  const fromAxis = (radius + height) * Math.cos(latitude);
  const expected = [fromAxis * Math.cos(longitude), fromAxis * Math.sin(longitude), (radius * (1 - e2) + height) * Math.sin(latitude)];
  assert.ok(Math.hypot(...found.map((value, i) => value - expected[i])) < 4);
});

test('a world with nothing in its tiles is still a tileset', (t) => {
  const { root } = readJson(bake(t, '--preset', 'hills', '--route', 'none', '--extent', 16), 'tileset.json');
  assert.deepEqual([root.content, root.children, root.boundingVolume.box.length], [undefined, undefined, 12]);
});

test('the example bakes its own layers, and splits vertically only at its mast', (t) => {
  const folder = path.join(scratch(t), 'island');
  assert.match(execFileSync(path.join(ROOT, 'build/examples/custom_layers'), [folder], { encoding: 'utf8' }), / 400 instances/);
  const raised = glbs(folder).map((name) => name.match(/\d+/g).map(Number)).filter((cell) => cell.length === 4);
  assert.ok(raised.length > 0 && raised.every(([level, x, z]) => x === 2 ** (level - 1) && z === x));
  assert.ok([...tilesOf(folder)].every(({ tile }) => fs.existsSync(path.join(folder, tile.content.uri))));
});
