// The value under the pointer.
import { setText } from "./dom.js";
import { canvas, pixelAt } from "./picture.js";
import { oneAtATime } from "./server.js";

/** @typedef {import("./types.js").Pass} Pass */

/** @type {PointerEvent | null} */
let pointer = null;
/** @type {Pass | undefined} */
let shown;

/**
 * @param {number | null} value null is infinity, such as the depth of the sky
 * @param {Pass} pass
 */
function format(value, { values }) {
  if (value === null) return "∞";
  if (values === "ids") return String(value);
  const isPlain = value === 0 || values === "vectors" || (Math.abs(value) >= 0.001 && Math.abs(value) < 1e5);
  return isPlain ? value.toFixed(3) : value.toExponential(2);
}

/**
 * A lone channel goes by the title of its pass.
 * @param {(number | null)[]} values
 * @param {Pass} pass
 */
function describe(values, pass) {
  const names = pass.channels.length === 1 ? [pass.title] : [...pass.channels];
  return names.map((name, i) => `${name} ${format(values[i], pass)}`).join("  ");
}

const read = oneAtATime(async () => {
  const pixel = pointer && pixelAt(pointer);
  const values = pixel && (await (await fetch(`value?x=${pixel.x}&y=${pixel.y}`)).json());
  setText("pixel", pixel ? `${pixel.x + 1}, ${pixel.y + 1}` : "");
  setText("value", values && shown ? describe(values, shown) : "");
});

for (const type of /** @type {const} */ (["pointerdown", "pointermove", "pointerleave"])) {
  canvas.addEventListener(type, (event) => {
    pointer = type === "pointerleave" ? null : event;
    read();
  });
}

/** @param {import("./types.js").State} state */
export function showProbe({ picture, passes }) {
  if (!picture) return;
  shown = passes.find(({ name }) => name === picture.pass);
  read();
}
