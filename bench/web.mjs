// The WebAssembly beside ez-tree in this Node, and the workbench's answer to a slider in Chromium.
import { setTimeout } from 'node:timers/promises';
import { Midori } from '@midori/wasm';
import { Workbench, launch, serve } from '../tests/web/browser.mjs';
import { timeGenerate } from './ez-tree.mjs';
import { atLeast, atMost, median, plainRow } from './support.mjs';

const TIMES_AS_FAST = 4;
const SLIDER_MS = 33;
const SEEDS = 40;
const MOVES = 40;
const MS_BETWEEN_MOVES = 60;

function timeGrow(recipe) {
  return median(Array.from({ length: SEEDS }, (_, seed) => {
    const start = performance.now();
    recipe.grow({ seed, textures: false }).dispose();
    return performance.now() - start;
  }));
}

/** Milliseconds from each edit to its meshes being in the scene, as the page itself measures them. */
async function timeSlider(bench, tab, key, [from, to]) {
  const { page } = bench;
  await bench.press(tab);
  const slider = (await bench.control(key)).locator('.lil-slider');
  await slider.hover();
  const { x, y, width } = await slider.boundingBox();
  const times = await page.evaluateHandle(() => {
    const all = [];
    new PerformanceObserver((list) => all.push(...list.getEntriesByName('reshape').map((entry) => entry.duration))).observe({ type: 'measure' });
    return all;
  });
  for (let i = 0; i < MOVES; i++) {
    await page.mouse.move(x + width * (from + ((to - from) * i) / MOVES), y + 5);
    if (!i) await page.mouse.down();
    await setTimeout(MS_BETWEEN_MOVES);
  }
  await page.mouse.up();
  await bench.settled();
  return median(await times.jsonValue());
}

export async function webRows(rounds) {
  const oak = (await Midori.load()).preset('oak');
  const pairs = Array.from({ length: rounds + 1 }, () => [median(timeGenerate(30)), timeGrow(oak)]).slice(1);
  const [server, browser] = await Promise.all([serve(), launch('WebGL 2')]);
  const bench = await Workbench.open(browser, server.url);
  const sliders = [
    ['Oak', await timeSlider(bench, 'Trees', 'trunk.height', [0.15, 0.5])],
    ['Ivy', await timeSlider(bench, 'Ivy', 'wildness', [0.2, 0.8])],
    ['Rose bush', await timeSlider(bench, 'L-systems', 'angle', [0.15, 0.5])],
  ];
  await Promise.all([browser.close(), server.stop()]);
  return [
    ['WebAssembly, and the workbench', 'Figure', 'Target', 'Result'],
    plainRow('ez-tree again', median(pairs.map(([peer]) => peer)), 'ms'),
    plainRow("The oak's three levels, copied out as typed arrays", median(pairs.map(([, ours]) => ours)), 'ms'),
    atLeast('  ez-tree over that', median(pairs.map(([peer, ours]) => peer / ours)), 'x', TIMES_AS_FAST),
    ...sliders.map(([name, ms]) => atMost(`${name}: from a slider's move to the new shape`, ms, 'ms', SLIDER_MS)),
  ];
}
