export { hiddenShare, labelOf } from './summary.js';
