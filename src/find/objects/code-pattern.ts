export { isCode } from './code.js';
export * from './pattern.js';
