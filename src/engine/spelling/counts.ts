export { includes } from '../rule.js';
