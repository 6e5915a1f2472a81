// Small worlds, and readers of them that share no code with the product.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import validator from 'gltf-validator';
import { MeshoptDecoder } from 'meshoptimizer';
import { ROOT, readJson } from './support.mjs';

export const SMALL = ['--extent', 1024, '--depth', 2];
export const TILES = ['--ground', 'tiles', '--forest', 'tiles'];
export const PLAIN_TILES = [...TILES, '--compress', 'none'];

/** Measures an uncompressed tiles world on its triangles, expects no fault, and returns the figures. */
export function inspect(folder, ...options) {
  const script = path.join(ROOT, 'tests/inspector/inspect_world.py');
  const { stdout, stderr } = spawnSync('/usr/bin/python3', ['-B', script, folder, ...options.map(String)], { encoding: 'utf8' });
  assert.ok(stdout, stderr);
  const figures = JSON.parse(stdout);
  assert.deepEqual(figures.faults, []);
  return figures;
}

/** Every tile of a tileset, external ones included, each with its parent. */
export function* tilesOf(folder, tile = readJson(folder, 'tileset.json').root, parent = null) {
  yield { tile, parent };
  const uri = tile.content?.uri ?? '';
  for (const child of uri.endsWith('.json') ? [readJson(folder, uri).root] : tile.children ?? []) {
    yield* tilesOf(folder, child, tile);
  }
}

/** The Khronos validator must find no error or warning. */
export async function validate(folder, name) {
  const report = await validator.validateBytes(new Uint8Array(fs.readFileSync(path.join(folder, name))), {
    externalResourceFunction: async (uri) => new Uint8Array(fs.readFileSync(path.join(folder, decodeURIComponent(uri)))),
  });
  assert.deepEqual(report.issues.messages.filter((message) => message.severity < 2), [], name);
}

const ARRAYS = { 5120: Int8Array, 5121: Uint8Array, 5123: Uint16Array, 5125: Uint32Array, 5126: Float32Array };

/** A glb's document, and a function that gives an accessor's decoded values. */
export async function readGlb(file) {
  await MeshoptDecoder.ready;
  const bytes = fs.readFileSync(file);
  const jsonSize = bytes.readUInt32LE(12);
  const json = JSON.parse(bytes.toString('utf8', 20, 20 + jsonSize));
  const slice = ({ byteOffset, byteLength }) => bytes.subarray(28 + jsonSize + byteOffset).subarray(0, byteLength);
  const values = (index) => {
    const view = json.bufferViews[json.accessors[index].bufferView];
    const packed = view.extensions?.EXT_meshopt_compression;
    const plain = new Uint8Array(view.byteLength);
    if (packed) {
      // The only bitstream versions that the extension allows.
      assert.equal(slice(packed)[0], packed.mode === 'TRIANGLES' ? 0xe1 : 0xa0);
      MeshoptDecoder.decodeGltfBuffer(plain, packed.count, packed.byteStride, slice(packed), packed.mode, packed.filter);
    } else {
      plain.set(slice(view));
    }
    return new ARRAYS[json.accessors[index].componentType](plain.buffer);
  };
  return { json, values };
}

/** Writes a 3 arc-second SRTM tile, with heights from latitude and longitude offsets of 0 to 1. */
export function writeHgt(file, height) {
  const bytes = Buffer.alloc(2 * 1201 * 1201);
  for (let i = 0; i < 1201 * 1201; i++) {
    bytes.writeInt16BE(Math.round(height(1 - Math.floor(i / 1201) / 1200, (i % 1201) / 1200)), 2 * i);
  }
  fs.writeFileSync(file, bytes);
  return file;
}
