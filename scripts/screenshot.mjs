#!/usr/bin/env node
// Pictures of a baked world, as `wold view` draws it. Exits with 1 if the viewer reported a fault.
import fs from 'node:fs';
import path from 'node:path';
import { capture, launchChromium, openViewer, serve } from './browser.mjs';

const USAGE = `usage: screenshot.mjs WORLD OUT.png [VIEW] [OUT2.png [VIEW] ...] [--size WxH] [--timeout SECONDS]

A VIEW is one of these; without one, the whole world is seen from the air.
  --eye x,y,z --look x,y,z       metres: X east, Y up, -Z north
  --station METRES [--road N]    the driver's seat; roads count from 0

The size defaults to 960x540, and the timeout, for each picture, to 600.
The command is $WOLD or build/wold; the browser is $CHROMIUM or chromium.`;

const NUMBER = '-?\\d+(\\.\\d+)?';
const POINT = `${NUMBER},${NUMBER},${NUMBER}`;
const FORMS = {
  eye: POINT,
  look: POINT,
  station: NUMBER,
  road: '\\d+',
  size: '[1-9]\\d*x[1-9]\\d*',
  timeout: '[1-9]\\d*',
};

function readArguments([world, ...words]) {
  const job = { world, shots: [], size: '960x540', timeout: '600' };
  while (words.length > 0) {
    const word = words.shift();
    if (!word.startsWith('--')) {
      job.shots.push({ file: word, view: {} });
      continue;
    }
    const [name, value = words.shift()] = word.slice(2).split('=');
    const target = name === 'size' || name === 'timeout' ? job : job.shots.at(-1)?.view;
    if (!target || !FORMS[name] || !new RegExp(`^${FORMS[name]}$`).test(value)) {
      throw new Error(`cannot use --${name} ${value ?? ''}\n${USAGE}`);
    }
    target[name] = value;
  }
  if (job.shots.length === 0 || job.shots.some(({ view }) => !view.eye !== !view.look))
    throw new Error(USAGE);
  return job;
}

async function shoot(browser, url, { shots, size, timeout }) {
  const { page, problems } = await openViewer(browser, `${url}?still`, size.split('x').map(Number));
  const faults = new Set();
  for (const { file, view } of shots) {
    // Closing the browser ends even a frame that never finishes.
    const watchdog = setTimeout(() => browser.close(), 1000 * timeout).unref();
    const { png, calls, triangles, reported } = await capture(
      page,
      String(new URLSearchParams(view)),
    );
    clearTimeout(watchdog);
    fs.mkdirSync(path.dirname(file), { recursive: true });
    fs.writeFileSync(file, png);
    console.log(JSON.stringify({ file, calls, triangles }));
    for (const fault of [...reported, ...problems]) faults.add(fault);
  }
  for (const fault of faults) console.error(fault);
  return faults.size > 0 ? 1 : 0;
}

async function main() {
  const job = readArguments(process.argv.slice(2));
  const server = await serve(['view', job.world, '--no-open']);
  let browser;
  try {
    browser = await launchChromium();
    return await shoot(browser, server.url, job);
  } finally {
    await browser?.close();
    await server.stop();
  }
}

process.exitCode = await main().catch((error) => {
  console.error(error.message);
  return 2;
});
