export { VOXEL } from '../../slicer/slice.js';
