export { aimedBall, aimOf } from '../../renderer/framing.js';
