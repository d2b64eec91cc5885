/** The licences of the packages that a bundle inlines, which ask to be passed on with their code. */
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Metafile } from 'esbuild';

interface Manifest {
  name: string;
  version: string;
  license: string;
  author?: string | { name: string };
  repository?: string | { url: string };
}

/** Plain text that is safe inside a comment of JavaScript or of HTML. */
export function noticesFor(metafiles: readonly Metafile[]): string {
  const folders = metafiles
    .flatMap(({ outputs }) => Object.values(outputs))
    .flatMap(({ inputs }) => Object.keys(inputs))
    // A package may swap one of its files for an empty one in a browser.
    .filter((input) => !input.startsWith('(disabled):'))
    .flatMap((input) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(input) ?? []);
  const notices = [...new Set(folders)].sort().map(noticeOf);
  return ['This file includes these packages, under their own licences.', ...notices]
    .join('\n\n====\n\n')
    .replace(/\*\/|--!?>|<!--/g, (mark) => [...mark].join(' '));
}

/** The MPL also asks that a reader be told where the source is. */
function noticeOf(folder: string): string {
  const read = (file: string): string => readFileSync(join(folder, file), 'utf8').trim();
  const { name, version, license, author, repository } = JSON.parse(
    read('package.json'),
  ) as Manifest;
  const texts = readdirSync(folder).filter((file) => /^(licen[cs]e|notice|copying)/i.test(file));
  const person = (typeof author === 'object' ? author.name : author)?.replace(/\s*[<(].*/, '');
  const address = typeof repository === 'object' ? repository.url : repository;
  if (!address)
    throw new Error(`${name} does not say where its source is, so it cannot be bundled`);
  // npm lets a repository be a git address, or only an owner and a name on GitHub.
  const source = address.replace(/^(.*github(\.com)?[:/]|(?!\w+[+:]))/, 'https://github.com/');
  const credit = `By ${person ?? 'the authors that its source names'}\nSource: ${source.replace(/\.git$/, '')}`;
  return [`${name} ${version} (${license})\n${credit}`, ...texts.map(read)].join('\n\n');
}
