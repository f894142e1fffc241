// The value under the pointer.
import { setText } from "./dom.js";
import { canvas, pixelAt } from "./picture.js";
import { oneAtATime } from "./server.js";

/**
 * What each of a pass's channels is called.
 * @type {Record<string, string[]>}
 */
const CHANNELS = {
  picture: ["R", "G", "B", "A"],
  albedo: ["R", "G", "B"],
  normal: ["X", "Y", "Z"],
  depth: ["Depth"],
  id: ["ID"],
};

/** @type {PointerEvent | null} */
let pointer = null;
let pass = "picture";

/** @param {number | null} value null is the depth of the sky */
function format(value) {
  if (value === null) return "∞";
  if (pass === "id") return String(value);
  const isPlain = value === 0 || pass === "normal" || (Math.abs(value) >= 0.001 && Math.abs(value) < 1e5);
  return isPlain ? value.toFixed(3) : value.toExponential(2);
}

const read = oneAtATime(async () => {
  const pixel = pointer && pixelAt(pointer);
  const values = pixel && (await (await fetch(`value?x=${pixel.x}&y=${pixel.y}`)).json());
  setText("pixel", pixel ? `${pixel.x + 1}, ${pixel.y + 1}` : "");
  setText("value", values ? CHANNELS[pass].map((name, i) => `${name} ${format(values[i])}`).join("  ") : "");
});

for (const type of /** @type {const} */ (["pointerdown", "pointermove", "pointerleave"])) {
  canvas.addEventListener(type, (event) => {
    pointer = type === "pointerleave" ? null : event;
    read();
  });
}

/** @param {import("./types.js").State} state */
export function showProbe({ picture }) {
  if (!picture) return;
  pass = picture.pass;
  read();
}
