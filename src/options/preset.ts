export * from './stamp.js';
