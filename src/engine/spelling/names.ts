export { bareName } from '../named-rules.js';
