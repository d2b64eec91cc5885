export { readOptionFile } from './preset.js';
