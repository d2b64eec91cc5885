/** For `make clean`: removes the frames that brane wrote, and nothing else. */
import { removeFrames } from '../io/frame-folder.js';

removeFrames('frames');
