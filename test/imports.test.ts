import { readFileSync, readdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import ts from 'typescript';
import { expect, test } from 'vitest';
import { ROOT } from './helpers.js';

const SRC = join(ROOT, 'src');

const importsOf = (file) =>
  ts
    .preProcessFile(readFileSync(join(SRC, file), 'utf8'))
    .importedFiles.filter(({ fileName }) => fileName.startsWith('.'))
    .map(({ fileName }) => join(dirname(file), fileName.replace(/\.js$/, '.ts')));

test('no module imports itself by any route, even lazily or for a type', () => {
  const [done, cycles] = [new Set(), []];
  const visit = (file, route) => {
    if (route.includes(file)) cycles.push([...route.slice(route.indexOf(file)), file].join(' > '));
    else if (!done.has(file)) for (const next of importsOf(file)) visit(next, [...route, file]);
    done.add(file);
  };
  for (const file of readdirSync(SRC, { recursive: true }))
    if (file.endsWith('.ts')) visit(file, []);
  expect(done.size).toBeGreaterThan(100);
  expect(cycles).toEqual([]);
});
