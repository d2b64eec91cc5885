export { wideMapOf } from './scheduler.js';
