/** For `make clean`: removes each frame that is still as brane left it, and nothing else. */
import { FRAME_LIST, isFrame, Ledger } from '../io/ledger.js';

new Ledger('frames', () => undefined, FRAME_LIST).close(isFrame);
