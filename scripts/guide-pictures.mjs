// Follows the manual's guides, and takes their pictures. `make gallery` runs it.
//   node scripts/guide-pictures.mjs [NAME...]
// A guide's pictures/guides/NAME.jpg is the NAME.png that one of its commands draws, or else a row of IN_THE_WORKBENCH.
import fs from 'node:fs';
import path from 'node:path';
import { pages } from '../tests/e2e/docs/pages.mjs';
import { Reader } from '../tests/e2e/docs/reader.mjs';
import { root } from '../tests/e2e/support.mjs';
import { Workbench, launch, serve } from '../tests/web/browser.mjs';

const FOLDER = 'docs/pictures/guides';
const JPEG_QUALITY = 82;
/** A preview is square. These show a wide subject, so they are cut to the band that it fills. */
const WIDE = ['by-the-wall', 'windswept', 'broken', 'drawn'];

const open = (bench, reader, ...names) => bench.openFiles(Object.fromEntries(names.map((name) => [name, reader.read(name)])));

/** Each is given a new workbench, and the folder as its guide has left it. */
const IN_THE_WORKBENCH = {
  'workbench-variants': (bench) => bench.press('Maple', 'Variants'),

  async 'workbench-jacaranda'(bench, reader) {
    await open(bench, reader, 'jacaranda.toml');
    await bench.setSeed('4');
    await bench.choose('Season', 'spring');
    await bench.press('Text');
  },

  async 'workbench-hero'(bench, reader) {
    await open(bench, reader, 'old_oak.toml', 'abbey-wall.obj');
    await bench.drag(bench.scene, [[0.1, 0.4], [0.1, 0.27]], { button: 'right', steps: 1 });
    await bench.page.mouse.wheel(0, -2200);
  },

  'workbench-wood': (bench, reader) => open(bench, reader, 'wood.toml'),

  async 'workbench-export'(bench) {
    await bench.press('Export');
    const dialog = bench.page.getByRole('dialog');
    await dialog.getByLabel('Engine', { exact: true }).selectOption('godot');
    await dialog.getByLabel('Variants', { exact: true }).fill('5');
  },
};

const [server, browser] = await Promise.all([serve(), launch('WebGPU')]);
const saving = (name) => ({ path: path.join(root, FOLDER, `${name}.jpg`), quality: JPEG_QUALITY, timeout: 0 });

async function publishPreview(name, png) {
  const page = await browser.newPage();
  const size = WIDE.includes(name) ? 'width: 800px; height: 480px; object-fit: cover; object-position: 50% 65%' : 'width: 560px';
  await page.setContent(`<img style="${size}" src="data:image/png;base64,${png.toString('base64')}">`);
  await page.locator('img').screenshot(saving(name));
  await page.close();
}

async function publishWorkbench(name, reader) {
  const bench = await Workbench.open(browser, server.url, { deviceScaleFactor: 1 });
  await IN_THE_WORKBENCH[name](bench, reader);
  await (await bench.settled()).page.screenshot(saving(name));
  await bench.close();
}

const chosen = process.argv.slice(2);
for (const page of pages) {
  const names = new Set(page.links.filter(({ file }) => path.dirname(file) === FOLDER).map(({ file }) => path.basename(file, '.jpg')));
  const wanted = [...names].filter((name) => !chosen.length || chosen.includes(name));
  if (page.name.endsWith('README.md') || !wanted.length) continue; // The contents pages only borrow pictures.

  const reader = new Reader(page);
  for (const block of page.blocks) {
    reader.keep(block);
    for (const command of block.commands ?? []) {
      if (wanted.some((name) => command.includes(`--preview ${name}.png`))) reader.type(command);
    }
  }
  fs.mkdirSync(path.join(root, FOLDER), { recursive: true });
  for (const name of wanted) {
    await (name in IN_THE_WORKBENCH ? publishWorkbench(name, reader) : publishPreview(name, reader.read(`${name}.png`)));
  }
}

await Promise.all([browser.close(), server.stop()]);
