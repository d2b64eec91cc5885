export * from './lift.js';
