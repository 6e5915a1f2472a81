import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import test from 'node:test';
import { ROOT, scratch, wold, woldJson } from './support.mjs';

const folder = path.join(ROOT, 'examples');

for (const name of fs.readdirSync(folder).filter((file) => file.endsWith('.json'))) {
  test(`examples/${name} bakes without a warning, and passes the check`, (t) => {
    const output = scratch(t);
    assert.deepEqual(woldJson(['bake', path.join(folder, name), '--output', output]).warnings, []);
    wold(['check', output]);
  });
}
