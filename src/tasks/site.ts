/** For `make site`: a folder for any static host, with the viewer and the lesson. */
import { readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { Marked, type Tokens } from 'marked';
import { runProgram } from '../cli/program.js';
import { say } from '../cli/console.js';
import { Target, packagePath } from '../io/files.js';
import { VIEWER } from '../io/output/page.js';

const [folder = 'site'] = process.argv.slice(2);
const files = new Map<string, string | Uint8Array>();

await runProgram(async () => {
  const lesson = lessonOf(readFileSync(packagePath('docs', 'hidden-dimension.md'), 'utf8'));
  const page = readFileSync(packagePath('src', 'page', 'lesson.html'), 'utf8');
  const index = page.replace('<main></main>', () => `<main>${lesson}</main>`);
  files.set('index.html', index);
  files.set('viewer.html', readFileSync(VIEWER));
  for (const [name, data] of files) await new Target(join(folder, name), 'out').write(data);
  say(`wrote ${folder}; open ${join(folder, 'index.html')}`);
});

/** The lesson is the manual's page. Each command that draws a picture becomes a link to the same in the viewer. */
function lessonOf(markdown: string): string {
  const plain = new Marked();
  const html = (token: Tokens.Code | Tokens.Codespan): string =>
    token.type === 'code' ? plain.parser([token]) : plain.Parser.parseInline([token]);
  const renderer = {
    code(token: Tokens.Code): string | false {
      const link = linkFor(token.text);
      return link
        ? `<div class="step">${html(token)}<a href="${link}">Open it in the viewer</a></div>`
        : false;
    },
    /** A loop cannot be paused, but it can be folded away, by the keyboard too. */
    paragraph({ tokens }: Tokens.Paragraph): string | false {
      if (tokens.length > 1 || tokens[0].type !== 'image') return false;
      return `<details open><summary>Moving picture</summary>${plain.Parser.parseInline(tokens)}</details>`;
    },
    /** The rest of the manual is no part of the site. */
    link({ href, tokens }: Tokens.Link): string | false {
      return /^(\.\.\/)?[\w-]+\.md\b/.test(href) && plain.Parser.parseInline(tokens);
    },
    codespan(token: Tokens.Codespan): string | false {
      const link = linkFor(token.text);
      return link ? `<a href="${link}">${html(token)}</a>` : false;
    },
  };
  return new Marked({
    renderer,
    walkTokens(token) {
      if (token.type === 'image') {
        files.set(basename(token.href), readFileSync(packagePath('docs', token.href)));
        token.href = basename(token.href);
      } else if (token.type === 'link' && token.href === 'viewer.md') token.href = 'viewer.html';
    },
  }).parse(markdown, { async: false });
}

function linkFor(command: string): string | undefined {
  const words = /^brane ((?:\w+=\S+ ?)+)$/.exec(command)?.[1].replace(/ out=\S+/g, '');
  return words && `viewer.html#${words.split(' ').map(encodeURI).join('&amp;')}`;
}
