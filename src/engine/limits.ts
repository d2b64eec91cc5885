export * from './choose.js';
export { formatBytes } from './error.js';
