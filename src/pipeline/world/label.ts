export { hiddenShare } from './summary.js';
