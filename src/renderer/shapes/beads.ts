export { beadRadius } from './spots.js';
