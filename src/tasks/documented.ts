/** The commands in the docs. A page gives the command for each of its pictures, so the two cannot drift apart. */
import { readFileSync, readdirSync } from 'node:fs';
import { packagePath } from '../io/files.js';

export interface Documented {
  readonly page: string;
  /** What follows `brane`. */
  readonly words: readonly string[];
  /** The file under assets/ that the page shows, if the command's last `out=` has its name. */
  readonly picture?: string;
}

export function documentedCommands(): Documented[] {
  const pages = readdirSync(packagePath('docs')).filter((name) => name.endsWith('.md'));
  return ['README.md', ...pages.map((name) => `docs/${name}`)].flatMap((page) => {
    const text = readFileSync(packagePath(page), 'utf8').replaceAll('\\\n', ' ');
    const pictures: string[] = text.match(/\bassets\/[\w/-]+\.(?:gif|png|webp)(?=[)"])/g) ?? [];
    return [...text.matchAll(/\bbrane ((?:[^`\n|#]* )?out=([\w./-]+))/g)].map(([, line, name]) => ({
      page,
      words: line.split(/ +/),
      picture: pictures.find((path) => `/${path}`.endsWith(`/${name}`)),
    }));
  });
}
