// The manual's commands that do not simply run in `make test`. The first row that matches counts.
//
// slow      It runs only in `make test-docs`, as must any later command that needs its files.
// as        It runs in this form.
// status    It ends with this exit code.
// triedBy   It cannot run here. This file runs it or its like, and must still have these words.
// unrun     It cannot run here, so only the names in it are checked.
// A row with none of these lets a program other than Midori run.
import fs from 'node:fs';
import path from 'node:path';
import { root } from '../support.mjs';

const demo = /^demo:.*\n\tbuild\/(.*)/m.exec(fs.readFileSync(path.join(root, 'Makefile'), 'utf8'))[1];

const EXCEPTIONS = [
  // Building, testing and installing
  { command: /^make test$/, triedBy: ['.ci/run', 'make test\n'] },
  { command: /^make demo$/, as: () => demo },
  { command: /^make workbench$/, triedBy: ['tests/web/browser.mjs', "['workbench', '--port'"] },
  { command: /^make godot-example$/, triedBy: ['pipeline.mk', 'bench-godot: node_modules godot-example'] },
  { command: /^make /, unrun: true },
  { command: /^sudo (cmake --install|ldconfig)/, triedBy: ['tests/install/install.test.mjs', 'cmake --install'] },
  { command: /^sudo apt install /, triedBy: ['tests/install/install.test.mjs', 'apt-get install --simulate'] },
  { command: /^cc .*pkg-config/, triedBy: ['tests/install/install.test.mjs', '$(pkg-config --cflags --libs midori)'] },
  { command: /^npm install /, triedBy: ['tests/web/package.test.mjs', "npm('install'"] },
  { command: /^RECORD=1 node --test /, triedBy: ['tests/e2e/support.mjs', 'process.env.RECORD'] },
  { command: /build\/asan\/fuzzer /, triedBy: ['scripts/fuzz', 'build/asan/fuzzer'] },

  // Servers, clusters and editors
  { command: /^(npx )?midori workbench/, triedBy: ['tests/web/package.test.mjs', 'serves its workbench'] },
  { command: /^midori build .*--watch/, triedBy: ['tests/e2e/project.test.mjs', 'build --watch'] },
  { command: /\| parallel midori /, triedBy: ['tests/cluster/cluster.test.mjs', '| parallel midori'] },
  { command: /^sbatch /, triedBy: ['tests/cluster/cluster.test.mjs', 'sbatch --wait --array'] },
  { command: /^Unity -batchmode /, triedBy: ['tests/engines/unity/editor.mjs', '-executeMethod'] },
  { command: /^sh run\.sh /, triedBy: ['tests/engines/handoff.test.mjs', 'run.sh'] },
  { command: /^powershell .* run\.ps1 /, unrun: true },

  // Other programs
  { command: /^npx midori /, as: (command) => command.replace('npx ', '') },
  { command: /^(flatc|cp|mkdir) / },

  // Large runs
  { command: /examples\/(abbey|godot)|--tiles |-n \d\d|nanite/, slow: true },
  { command: /midori nature (.*--scene |-p wood\.toml )/, slow: true },
  { command: /midori generate .*(--impostor|--age \d+\.\.)/, slow: true },
  { command: /^midori build(?!.* --dry-run)/, slow: true },
  { command: /^midori handoff --verify /, slow: true, status: 3 }, // No editor has answered yet.
  { command: /^midori handoff /, slow: true },
];

export const exceptionFor = (command) => EXCEPTIONS.find((row) => row.command.test(command));
