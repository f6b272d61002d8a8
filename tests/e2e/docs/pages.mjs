// The manual's pages, as a Markdown reader finds them.
import fs from 'node:fs';
import path from 'node:path';
import { marked } from 'marked';
import { root } from '../support.mjs';

const SHELLS = ['sh', 'bash', 'shell', 'console', 'powershell', 'bat', 'cmd'];

/** One for each line, with continued lines joined and comments dropped. */
const commandsIn = (text) => text.replace(/\s*\\\n\s*/g, ' ').split('\n')
  .map((line) => line.replace(/(^|\s)# .*/, '').trim()).filter(Boolean);

/** As GitHub names a heading. */
const anchorOf = (heading) =>
  heading.replace(/\[([^\]]*)\]\([^)]*\)/g, '$1').toLowerCase().replace(/[^\p{L}\p{N}_ -]/gu, '').replaceAll(' ', '-');

const tokensByName = new Map();

export class Page {
  /** `name` is the path from the top of the repository. */
  constructor(name) {
    this.name = name;
    if (!tokensByName.has(name)) {
      const tokens = [];
      marked.walkTokens(marked.lexer(fs.readFileSync(path.join(root, name), 'utf8')), (token) => void tokens.push(token));
      tokensByName.set(name, tokens);
    }
    this.tokens = tokensByName.get(name);
  }

  #all(...types) {
    return this.tokens.filter(({ type }) => types.includes(type));
  }

  /** The fenced blocks. One may be `savedAs` a file or `addedTo` one, and a shell's has `commands`. */
  get blocks() {
    return this.#all('paragraph', 'heading', 'code').flatMap(({ type, lang, text }, index, tokens) => {
      if (type !== 'code') return [];
      const above = tokens[index - 1]?.type === 'paragraph' ? tokens[index - 1].text : '';
      if (SHELLS.includes(lang)) return { language: lang, text, commands: commandsIn(text) };
      return {
        language: lang,
        text: `${text}\n`,
        savedAs: /\bsave\s[^`.]*\bas\s`([\w/-]+\.\w+)`/i.exec(above)?.[1],
        addedTo: /\badd\s[^`.]*\b(?:to|of)\s`([\w/-]+\.(?:toml|txt))`/i.exec(above)?.[1],
      };
    });
  }

  get codeSpans() {
    return this.#all('codespan').map(({ text }) => text);
  }

  get anchors() {
    return this.#all('heading').map(({ text }) => anchorOf(text)).map((anchor, index, all) => {
      const earlier = all.slice(0, index).filter((other) => other === anchor).length;
      return earlier ? `${anchor}-${earlier}` : anchor;
    });
  }

  /** Links and pictures within the repository. */
  get links() {
    return this.#all('link', 'image').filter(({ href }) => !/^[a-z]+:/.test(href)).map(({ href }) => {
      const [target, anchor] = href.split('#');
      return { href, anchor, file: target ? path.join(path.dirname(this.name), target) : this.name };
    });
  }
}

const inside = (folder) => fs.readdirSync(path.join(root, folder)).map((name) => `${folder}/${name}`);
const readmes = ['.', 'web', 'examples', 'integrations', ...inside('examples'), ...inside('integrations')]
  .map((folder) => path.join(folder, 'README.md')).filter((name) => fs.existsSync(path.join(root, name)));

export const pages = [...readmes, 'CHANGELOG.md', ...inside('docs').filter((name) => name.endsWith('.md'))]
  .map((name) => new Page(name));
