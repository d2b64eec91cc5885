export * from './hartley.js';
