/** For `make clean`: removes the frames that brane wrote, and nothing else. */
import { removeFrames } from '../io/output/pictures.js';

removeFrames('frames');
