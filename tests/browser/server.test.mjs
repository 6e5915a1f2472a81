// The server behind `wold view`, tried on a folder of its own.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import http from 'node:http';
import path from 'node:path';
import { text } from 'node:stream/consumers';
import { test } from 'node:test';
import { setTimeout } from 'node:timers/promises';
import { serve } from '../../scripts/browser.mjs';
import { refused, run, scratch } from '../cli/support.mjs';

function write(file, content, options) {
  fs.mkdirSync(path.dirname(file), { recursive: true });
  fs.writeFileSync(file, content, options);
}

/** A served world beside a secret. get() sends its path exactly as given. */
async function start(t, args = ['--no-open'], env = {}) {
  const root = scratch(t);
  const world = path.join(root, 'my wörld');
  write(path.join(world, 'tileset.json'), '{"first": 1}');
  write(path.join(root, 'secret.txt'), 'secret');
  const server = await serve(['view', world, ...args], env);
  t.after(server.stop);
  const get = async (target, options) => {
    const request = http.request({
      host: '127.0.0.1',
      port: server.port,
      path: target,
      ...options,
    });
    const [response] = await once(request.end(), 'response');
    return { status: response.statusCode, headers: response.headers, body: await text(response) };
  };
  return { ...server, root, world, get };
}

test('serves the viewer and the world, and ends cleanly when interrupted', async (t) => {
  const { url, port, world, get, stop } = await start(t);
  assert.equal(url, `http://127.0.0.1:${port}/`);
  const page = await get('/');
  assert.match(page.headers['content-type'], /^text\/html/);
  assert.match(page.headers['content-security-policy'], /default-src 'none'; script-src 'self'/);
  const needs = [...page.body.matchAll(/(?:src|href)="([^"]+)"/g)].map((match) => match[1]);
  assert.equal(needs.length, 3);
  for (const name of needs) assert.equal((await get(name.replace(/^\./, ''))).status, 200, name);
  write(path.join(world, 'trees', 'é 1.png'), 'leaves');
  assert.equal((await get('/world/trees/%C3%A9%201.png?v=2')).body, 'leaves');
  assert.equal(
    (await get('/world/tileset.json', { method: 'HEAD' })).headers['content-length'],
    '12',
  );
  assert.equal(await stop(), 0);
});

test('listens on 127.0.0.1 alone', async (t) => {
  const { port } = await start(t);
  const ending = `:${port.toString(16).toUpperCase().padStart(4, '0')}`;
  const listening = fs
    .readFileSync('/proc/net/tcp', 'utf8')
    .split('\n')
    .map((line) => line.trim().split(/\s+/))
    .filter(([, local, , state]) => state === '0A' && local.endsWith(ending));
  assert.deepEqual(
    listening.map(([, local]) => local),
    [`0100007F${ending}`],
  );
});

test('serves nothing outside the world, nor its private state', async (t) => {
  const { root, world, get } = await start(t);
  write(path.join(world, '.wold', 'state'), 'secret');
  write(path.join(world, 'trees', 'a.png'), 'leaves');
  fs.symlinkSync(path.join(root, 'secret.txt'), path.join(world, 'link.txt'));
  fs.symlinkSync(root, path.join(world, 'up'));
  execFileSync('mkfifo', [path.join(world, 'pipe')]);
  const targets = [
    '../secret.txt',
    '%2e%2e/secret.txt',
    '..%2fsecret.txt',
    'trees/../../secret.txt',
    `${root}/secret.txt`,
    '.wold/state',
    'trees/../.wold/state',
    'link.txt',
    'up/secret.txt',
    'pipe',
    'trees',
    'trees/',
    '',
    'x'.repeat(5000),
  ];
  for (const target of targets) assert.equal((await get(`/world/${target}`)).status, 404, target);
  assert.equal((await get('/../secret.txt')).status, 404);
});

test('refuses other Host names, and anything but reading', async (t) => {
  const { port, get } = await start(t);
  const status = async (host) => (await get('/world/tileset.json', { headers: { host } })).status;
  for (const host of [`localhost:${port}`, 'LOCALHOST', '127.0.0.1:8080'])
    assert.equal(await status(host), 200, host);
  for (const host of [
    'wold.invalid',
    'localhost.invalid',
    '127.0.0.1.invalid',
    'localhost:1@wold.invalid',
  ]) {
    assert.equal(await status(host), 403, host);
  }
  assert.equal((await get('/world/tileset.json', { method: 'PUT' })).status, 405);
});

test("gives a world's pages and scripts no type that a browser would run", async (t) => {
  const { world, get } = await start(t);
  for (const name of ['a.html', 'a.js', 'a.svg']) {
    write(path.join(world, name), 'text');
    const { headers } = await get(`/world/${name}`);
    assert.equal(headers['content-type'], 'application/octet-stream');
    assert.equal(headers['x-content-type-options'], 'nosniff');
  }
});

test('lets a file be cached until a re-bake swaps the folder', async (t) => {
  const { root, world, get } = await start(t);
  const headers = { 'if-none-match': (await get('/world/tileset.json')).headers.etag };
  assert.equal((await get('/world/tileset.json', { headers })).status, 304);
  write(path.join(root, 'next', 'tileset.json'), '{"again": 2}');
  fs.renameSync(world, path.join(root, 'old'));
  fs.renameSync(path.join(root, 'next'), world);
  assert.equal((await get('/world/tileset.json', { headers })).body, '{"again": 2}');
});

test('hands its address to the browser, without a shell', async (t) => {
  const browser = path.join(scratch(t), 'my $browser');
  write(browser, '#!/bin/sh\necho "$@" > "$0.part" && mv "$0.part" "$0.opened"\n', { mode: 0o755 });
  const { url } = await start(t, [], { BROWSER: browser });
  for (let i = 0; i < 600 && !fs.existsSync(`${browser}.opened`); i++) await setTimeout(50);
  assert.equal(fs.readFileSync(`${browser}.opened`, 'utf8'), `${url}\n`);
});

test('says why it cannot serve', async (t) => {
  const { root, world, port } = await start(t);
  refused(['view'], /name the folder/);
  refused(['view', path.join(root, 'absent')], /absent: No such file/);
  refused(['view', root], /not a baked world.*tileset\.json/);
  refused(['view', path.join(root, 'secret.txt')], /is a file, not a baked world/);
  refused(['view', world, '--port', '70000'], /--port/);
  const taken = run(['view', path.join(world, 'tileset.json'), '--no-open', '--port', port]);
  assert.equal(taken.status, 1);
  assert.match(taken.stderr, new RegExp(`port ${port}: Address already in use`));
});
