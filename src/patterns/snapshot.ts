export type { CellWalk, WorldSnapshot } from './write.js';
