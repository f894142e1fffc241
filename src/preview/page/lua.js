// Writes a camera as Lua, with no more fields and digits than the view needs.
import { axesOf, heightAt } from "./camera.js";

/** @typedef {import("./types.js").Camera} Camera */

/**
 * Rounds to the power of ten below `step`. A number that is short already, as the script's own
 * mostly are, stays as it is.
 * @param {number} x
 * @param {number} step
 */
function round(x, step) {
  if (x === Number(x.toPrecision(6))) return x;
  const digits = Math.floor(Math.log10(Math.abs(x))) - Math.floor(Math.log10(step)) + 1;
  return digits < 1 ? 0 : Number(x.toPrecision(Math.min(digits, 17)));
}

/**
 * How far the camera's points may be off for the picture to move by a twentieth of a pixel.
 * @param {Camera} camera
 * @param {{width: number, height: number}} size
 */
function toleranceOf(camera, { width, height }) {
  const { distance, fromPole, isAtPole } = axesOf(camera);
  const near = Math.min(distance, camera.focus_dist);
  const pixel = Math.min(heightAt(camera, width / height, near), near) / height;
  // Near a pole, a small step to the side rolls the whole picture.
  const roll = isAtPole ? Infinity : (distance * Math.sin(fromPole)) / Math.max(width, height);
  return Math.min(pixel, roll) / 20;
}

/**
 * Only `k` can say that pixels are not square.
 * @param {Camera} camera
 * @param {{width: number, height: number}} size
 */
function lensAsLua(camera, { width, height }) {
  const { view, span, shift, pixel_aspect: aspect } = camera;
  if (aspect === 1) {
    return [
      `${view} = ${view === "panorama" || round(span, span * 1e-5)}`,
      shift.some(Boolean) && `shift = { ${shift.map((x) => round(x, 1e-6)).join(", ")} }`,
    ];
  }
  const fy = height / heightAt(camera, width / height, 1), fx = fy / aspect;
  const k = [[fx, 0, width / 2 - shift[0] * height], [0, fy, height / 2 + shift[1] * height], [0, 0, 1]];
  const rows = k.map((row) => `{ ${row.map((x) => Number(x.toPrecision(7))).join(", ")} }`);
  return [view === "ortho" && "ortho = true", `k = { ${rows.join(", ")} }`];
}

/**
 * @param {Camera} camera
 * @param {{width: number, height: number}} size
 */
export function cameraAsLua(camera, size) {
  const { lookfrom, lookat, vup, defocus_angle: aperture, focus_dist: focus } = camera;
  const step = toleranceOf(camera, size);
  const { distance } = axesOf(camera);
  /** @type {(vector: number[], tolerance: number) => string} */
  const vec3 = (vector, tolerance) => `vec3(${vector.map((x) => round(x, tolerance)).join(", ")})`;
  const fields = [
    `lookfrom = ${vec3(lookfrom, step)}`,
    `lookat = ${vec3(lookat, step)}`,
    String(vup) !== "0,1,0" && `vup = ${vec3(vup, (Math.hypot(...vup) * step) / distance)}`,
    ...lensAsLua(camera, size),
    aperture > 0 && `defocus_angle = ${round(aperture, aperture * 1e-4)}`,
    Math.abs(focus - distance) > step && `focus_dist = ${round(focus, focus * 1e-4)}`,
  ];
  return `camera {\n${fields.filter(Boolean).map((field) => `  ${field},\n`).join("")}}`;
}
