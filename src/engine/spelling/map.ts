export { inLastingSpelling, withStateCount } from '../rule-tables.js';
