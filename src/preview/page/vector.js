// Vectors, as arrays of three numbers.

/** @typedef {import("./types.js").Vector} Vector */

/** @type {(a: Vector, b: Vector) => Vector} */
export const add = (a, b) => a.map((x, i) => x + b[i]);

/** @type {(a: Vector, b: Vector) => Vector} */
export const subtract = (a, b) => a.map((x, i) => x - b[i]);

/** @type {(a: Vector, factor: number) => Vector} */
export const scale = (a, factor) => a.map((x) => x * factor);

/** @type {(a: Vector, b: Vector) => number} */
export const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];

/** @type {(a: Vector, b: Vector) => Vector} */
export const cross = (a, b) => [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]];

/** @type {(a: Vector) => number} */
export const length = (a) => Math.hypot(...a);

/** @type {(a: Vector) => Vector} */
export const unit = (a) => scale(a, 1 / length(a));

/**
 * About a unit axis, by Rodrigues' formula.
 * @type {(a: Vector, axis: Vector, radians: number) => Vector}
 */
export function rotate(a, axis, radians) {
  const along = scale(axis, dot(axis, a));
  return add(along, add(scale(subtract(a, along), Math.cos(radians)), scale(cross(axis, a), Math.sin(radians))));
}
