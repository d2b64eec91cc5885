export { MAX_ARRAY_BYTES, npyHeader } from './formats.js';
