export * from './scene/scene.js';
