// Both ends of every slider are values that the recipe takes.
import assert from 'node:assert/strict';
import path from 'node:path';
import test from 'node:test';
import { Midori } from '@midori/wasm';
import { runnerImport } from 'vite';
import { root } from '../e2e/support.mjs';

const { rangeOf } = (await runnerImport(path.join(root, 'web/workbench/src/ui/ranges.ts'))).module;
const midori = await Midori.load();
const host = midori.builtinHost('sphere');
/** Only growing shows that these leave no plant, or one over its budgets. */
const GROWN = ['steps', 'scale', 'ground'];

/** Each number's path, field, value and table. */
function* numbersIn(schema, value, keys = [], table = undefined) {
  if (schema.properties) for (const [key, field] of Object.entries(value ? schema.properties : {})) yield* numbersIn(field, value[key], [...keys, key], value);
  else if (schema.items?.properties) yield* numbersIn(schema.items, value?.[0], [...keys, 0]);
  else if (['number', 'integer'].includes(schema.type) && !schema.enum) yield [keys.join('.'), schema, value, table];
}

for (const [name, ...overrides] of [['oak', 'crown.growth=simulated'], ...['oak', 'spruce', 'palm', 'joshua', 'english_ivy', 'bush', 'fern', 'woodland'].map((one) => [one])]) {
  test(`the sliders of ${[name, ...overrides].join(' with ')} end at usable values`, () => {
    const recipe = midori.preset(name, { overrides });
    const { kind } = recipe;
    const sliders = [...numbersIn(midori.schema(kind), { ...recipe.toJson({ seed: 1, host }), states: undefined, control_groups: undefined })]
      .filter(([key]) => !key.startsWith('budgets.'));
    assert.ok(sliders.length > 20);
    for (const [key, field, value, table] of sliders) {
      const ends = rangeOf(kind, key, field, value, table);
      assert.ok(ends[0] <= ends[1] && !(ends[0] > 0 && ends[0] < (value ?? 1) / 100 && field.type === 'number'), `${key} runs from ${ends.join(' to ')}`);
      for (const end of ends) {
        const override = `${key.replace('.0.', '[0].')}=${end}`;
        assert.doesNotThrow(() => {
          const edited = midori.preset(name, { overrides: [...overrides, override] });
          if (GROWN.includes(key)) edited.grow({ seed: 1, textures: false }).dispose();
          edited.dispose();
        }, override);
      }
    }
  });
}
