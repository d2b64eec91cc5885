export * from './quads.js';
