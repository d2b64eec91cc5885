import js from '@eslint/js';
import typescript from 'typescript-eslint';

/** What each folder of src/ may import besides itself. docs/how-it-works.md says what each does. */
const PURE = {
  engine: [],
  patterns: ['engine'],
  slicer: ['engine'],
  renderer: ['engine', 'patterns', 'slicer'],
  options: ['engine', 'slicer', 'renderer'],
  find: ['engine', 'patterns', 'renderer'],
  pipeline: ['engine', 'patterns', 'slicer', 'renderer', 'options'],
  library: ['engine', 'patterns', 'slicer', 'renderer', 'options', 'find', 'pipeline'],
  page: ['engine', 'patterns', 'slicer', 'renderer', 'options', 'find', 'pipeline'],
};
const FOLDERS = [...Object.keys(PURE), 'ffmpeg', 'io', 'cli', 'tasks'];

const forbid = (files, folders, more = []) => ({
  files: [files],
  rules: {
    'no-restricted-imports': [
      'error',
      {
        patterns: [
          {
            regex: `^[./]+/(${folders.join('|')})/`,
            message: 'That folder comes later in the pipeline.',
          },
          ...more,
        ],
      },
    ],
  },
});

export default typescript.config(
  { ignores: ['dist/', 'site/'] },
  js.configs.recommended,
  ...typescript.configs.recommended,
  {
    files: ['src/**'],
    rules: {
      'no-console': 'error',
      'no-restricted-syntax': [
        'error',
        {
          selector: `VariableDeclarator[id.type=ArrayPattern][init.type=ArrayExpression], ObjectExpression > SpreadElement > ObjectExpression`,
          message: 'Give each assignment a line of its own.',
        },
      ],
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
    },
  },
  ...Object.entries(PURE).map(([folder, allowed]) =>
    forbid(
      `src/${folder}/**`,
      FOLDERS.filter((other) => other !== folder && !allowed.includes(other)),
      [{ regex: '^node:', message: 'Only io/, ffmpeg/, cli/ and tasks/ may use Node.' }],
    ),
  ),
  {
    files: ['src/core.ts', ...Object.keys(PURE).map((folder) => `src/${folder}/**`)],
    rules: { 'no-restricted-globals': ['error', 'process', 'Buffer'] },
  },
  forbid('src/{io,ffmpeg}/**', ['cli', 'tasks']),
  forbid('src/index.ts', ['cli', 'tasks']),
  {
    files: ['**/*.js'],
    languageOptions: {
      globals: {
        process: 'readonly',
        console: 'readonly',
        performance: 'readonly',
        URL: 'readonly',
        Buffer: 'readonly',
      },
    },
  },
);
