import { aimedBall } from '../../pipeline/camera/aim.js';
import type { Shot } from '../../renderer/frame.js';
import type { OptionTexts, Status } from '../messages.js';
import { numbersIn } from './choices.js';

/** A shot that the worker made, with the camera that the options have come to since. */
export function aimed(shot: Shot, options: OptionTexts, { shape }: Status): Shot {
  const { camera, layout, view } = shot;
  const { axes } = layout.panels[0];
  const value = (text: string | undefined, otherwise: number): number =>
    Number.isFinite(Number(text)) ? Number(text) : otherwise;
  const times = value(options.zoom, 1);
  const aim = options.aim ? aimedBall(shape, axes, numbersIn(options.aim), times) : undefined;
  return {
    ...shot,
    camera: {
      ...camera,
      aim,
      focus: aim && !view.whole ? undefined : camera.focus,
      zoom: aim ? 1 : times,
      yaw: value(options.yaw, camera.yaw),
      pitch: value(options.pitch, camera.pitch),
    },
  };
}
