export * from './world/summary.js';
