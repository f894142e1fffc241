// Moves a camera. Each function returns a new one. Distances on the screen are in heights of the
// picture, to the right and down, and the scene follows the pointer.
import { add, cross, dot, length, rotate, scale, subtract, unit } from "./vector.js";

/** @typedef {import("./types.js").Camera} Camera */

/** An orbit stops this many radians short of a pole, past which the picture would flip. */
const POLE_MARGIN = 0.01;

/**
 * As the renderer has them, also when the camera looks straight up or down.
 * @param {Camera} camera
 */
export function axesOf({ lookfrom, lookat, vup }) {
  const sight = subtract(lookat, lookfrom), forward = unit(sight), side = cross(forward, unit(vup));
  const isAtPole = length(side) < 1e-12, right = isAtPole ? [1, 0, 0] : unit(side);
  const fromPole = Math.atan2(length(side), dot(forward, unit(vup)));
  return { sight, distance: length(sight), forward, right, up: cross(right, forward), fromPole, isAtPole };
}

/**
 * How much of the world the picture's height spans at a distance.
 * @param {Camera} camera
 * @param {number} aspect
 * @param {number} distance
 */
export function heightAt({ view, span }, aspect, distance) {
  if (view === "ortho") return span;
  if (view === "panorama") return Math.PI * distance;
  const isAcross = view === "hfov" || (view === "fov" && aspect > 1);
  return (2 * distance * Math.tan((span * Math.PI) / 360)) / (isAcross ? aspect : 1);
}

/**
 * A camera may give the picture's own up as its `vup`, as a turntable's does. An orbit about that
 * would tilt the horizon, so +y takes its place where the view is the same.
 * @param {Camera} camera
 * @returns {Camera}
 */
function levelled(camera) {
  const { right, up } = axesOf(camera);
  const isOwnUp = length(subtract(unit(camera.vup), up)) < 1e-9, isAxis = up.some((x) => Math.abs(x) > 1 - 1e-9);
  return isOwnUp && !isAxis && Math.abs(right[1]) < 1e-9 && up[1] > 0 ? { ...camera, vup: [0, 1, 0] } : camera;
}

/**
 * Goes round `lookat`, about `vup`. A panorama turns where it stands.
 * @param {Camera} from
 * @param {number} dx
 * @param {number} dy
 * @returns {Camera}
 */
export function orbit(from, dx, dy) {
  const camera = levelled(from), { sight, right, fromPole } = axesOf(camera);
  const turnsOnTheSpot = camera.view === "panorama", rate = turnsOnTheSpot ? -Math.PI : Math.PI;
  const tilt = Math.min(Math.max(fromPole + rate * dy, POLE_MARGIN), Math.PI - POLE_MARGIN) - fromPole;
  const turned = rotate(rotate(sight, right, -tilt), unit(camera.vup), -rate * dx);
  if (turnsOnTheSpot) return { ...camera, lookat: add(camera.lookfrom, turned) };
  return { ...camera, lookfrom: subtract(camera.lookat, turned) };
}

/** @type {(camera: Camera, offset: import("./types.js").Vector) => Camera} */
const shift = (camera, offset) =>
  ({ ...camera, lookfrom: add(camera.lookfrom, offset), lookat: add(camera.lookat, offset) });

/**
 * @param {Camera} camera
 * @param {number} dx
 * @param {number} dy
 * @param {number} aspect
 */
export function pan(camera, dx, dy, aspect) {
  const { distance, right, up } = axesOf(camera);
  return shift(camera, scale(add(scale(right, -dx), scale(up, dy)), heightAt(camera, aspect, distance)));
}

/**
 * Goes towards `lookat` for a factor below 1, and what is in focus stays so while it is well ahead.
 * A parallel view narrows instead, and a panorama walks forward.
 * @param {Camera} camera
 * @param {number} factor
 * @returns {Camera}
 */
export function zoom(camera, factor) {
  const { sight, distance } = axesOf(camera);
  if (camera.view === "ortho") return { ...camera, span: camera.span * factor };
  if (camera.view === "panorama") return shift(camera, scale(sight, -Math.log(factor)));
  // Any closer, and rounding would lose the direction.
  if (factor < 1 && distance * factor < 1e-11 * length(camera.lookat)) return camera;
  const kept = camera.focus_dist + distance * (factor - 1);
  return {
    ...camera,
    lookfrom: subtract(camera.lookat, scale(sight, factor)),
    focus_dist: kept > 0.1 * distance * factor ? kept : camera.focus_dist * factor,
  };
}
