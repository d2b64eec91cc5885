/**
 * Wrong results of a release that have been put right. The record itself never changes: each entry
 * is named by a script, says what was wrong, and edits what is expected of that script.
 */
export const CORRECTIONS = {};
