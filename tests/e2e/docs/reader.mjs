// Someone who follows one page of the manual, in an empty folder.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { Folder, program, root } from '../support.mjs';
import { BROUGHT } from './brought.mjs';

const FROM_THE_SOURCES = ['examples', 'integrations', 'schemas'];
/** What a build or an editor may have left in those folders. */
const LEFT_BEHIND = /\/(build|forest|\.godot)$/;

export class Reader extends Folder {
  constructor(page) {
    super();
    const text = page.blocks.filter((block) => block.commands || block.language === 'toml').map((block) => block.text).join('\n');
    for (const name of FROM_THE_SOURCES.filter((folder) => text.includes(`${folder}/`))) {
      fs.cpSync(path.join(root, name), this.path(name), { recursive: true, filter: (file) => !LEFT_BEHIND.test(file) });
    }
    if (text.includes('build/midori ')) {
      fs.mkdirSync(this.path('build'));
      fs.symlinkSync(program, this.path('build/midori'));
    }
    const words = new Set(text.match(/[\w./-]+/g));
    for (const [name, bring] of Object.entries(BROUGHT)) if (words.has(name)) bring(this, name);
  }

  /** Saves a block where its page says to, and returns the whole text that it is now part of. */
  keep({ text, savedAs, addedTo }) {
    const whole = addedTo ? `${this.read(addedTo)}\n${text}` : text;
    if (savedAs ?? addedTo) this.write(savedAs ?? addedTo, whole);
    return whole;
  }

  /** A plant with no seed takes one from the clock, and a test must not depend on luck. */
  #seeded(command) {
    const recipes = (command.match(/\S+\.(toml|txt)\b/g) ?? []).filter((name) => fs.existsSync(this.path(name)));
    if (command.includes('--seed') || recipes.some((name) => /^seed *=/m.test(this.read(name)))) return command;
    return command.replace(/midori (generate|lsystem|ivy)\b/, '$& --seed 1');
  }

  type(command, status = 0) {
    const result = this.shell(`PATH="$(dirname "$0"):$PATH"\n${this.#seeded(command)}`);
    assert.equal(result.status, status, `${command}\n${result.error ?? result.stderr}`);
    assert.doesNotMatch(result.stderr, /warning/i, `${command}\n${result.stderr}`);
  }
}
