/** The licences of the packages that a bundle inlines, which ask to be passed on with their code. */
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Metafile } from 'esbuild';

type Person = string | { name: string };

interface Manifest {
  name: string;
  version: string;
  license: string;
  author?: Person;
  contributors?: Person[];
  repository?: string | { url: string };
  homepage?: string;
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

function noticeOf(folder: string): string {
  const read = (file: string): string => readFileSync(join(folder, file), 'utf8').trim();
  const manifest = JSON.parse(read('package.json')) as Manifest;
  const { name, version, license, author, contributors = [] } = manifest;
  const texts = readdirSync(folder)
    .filter((file) => /^(licen[cs]e|notice|copying)/i.test(file))
    .map(read);
  const people = (author ? [author] : contributors).map((person) =>
    (typeof person === 'object' ? person.name : person).replace(/\s*[<(].*/, ''),
  );
  const credit = `By ${people.join(', ') || 'the authors that its source names'}\nSource: ${sourceOf(manifest)}`;
  return [`${name} ${version} (${license})\n${credit}`, ...texts].join('\n\n');
}

/** npm lets a repository be a git address, or only an owner and a name on GitHub. */
function sourceOf({ name, repository, homepage }: Manifest): string {
  const address = (typeof repository === 'object' ? repository.url : repository) ?? homepage;
  if (!address)
    throw new Error(`${name} does not say where its source is, so it cannot be bundled`);
  return address
    .replace(/^(github:)?(?=[\w-]+\/[\w.-]+$)/, 'https://github.com/')
    .replace(/^git@([\w.]+):/, 'https://$1/')
    .replace(/^(git\+\w+|git):\/\/(git@)?/, 'https://')
    .replace(/\.git$/, '');
}
