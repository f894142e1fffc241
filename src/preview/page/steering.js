// The viewer's camera: gestures and controls change it here at once, and the server follows.
import { orbit, pan, zoom } from "./camera.js";
import { control, element, numberControl, setText } from "./dom.js";
import { watchGestures } from "./gestures.js";
import { cameraAsLua } from "./lua.js";
import { canvas, pixelAt, size } from "./picture.js";
import { choose, isPending } from "./server.js";

/** @typedef {import("./types.js").Camera} Camera */

/** @type {Camera | undefined} */
let camera;

const showAperture = numberControl("aperture", (angle) => move((from) => ({ ...from, defocus_angle: angle })));

/** @param {boolean} isMoved */
function show(isMoved) {
  control("camera").disabled = !camera;
  control("reset").disabled = element("moved").hidden = !isMoved;
  setText("lua", camera ? cameraAsLua(camera, size) : "-- no camera");
  if (camera) showAperture(camera.defocus_angle, camera.view === "panorama");
}

/** @param {(from: Camera) => Camera} change */
function move(change) {
  if (!camera) return;
  camera = change(camera);
  const { lookfrom, lookat, vup, span, defocus_angle: aperture, focus_dist: distance } = camera;
  choose("camera", [...lookfrom, ...lookat, ...vup, span, aperture, distance].join());
  show(true);
}

/** @param {import("./gestures.js").Place} place */
function focus(place) {
  const pixel = pixelAt(place), ring = element("focus-ring");
  if (!pixel || !camera || camera.view === "panorama") return;
  choose("focus", `${pixel.x},${pixel.y}`);
  const stage = element("stage").getBoundingClientRect();
  ring.style.left = `${place.clientX - stage.left}px`;
  ring.style.top = `${place.clientY - stage.top}px`;
  ring.animate({ opacity: [1, 1, 0] }, 700);
}

async function copy() {
  try {
    await navigator.clipboard.writeText(String(element("lua").textContent));
    setText("copy", "Copied");
  } catch (error) {
    /** @type {Selection} */ (getSelection()).selectAllChildren(element("lua"));
    setText("copy", "Selected: now copy it");
  }
  setTimeout(() => setText("copy", "Copy Lua"), 1500);
}

watchGestures(canvas, {
  orbit: (dx, dy) => move((from) => orbit(from, dx, dy)),
  pan: (dx, dy) => move((from) => pan(from, dx, dy, size.width / size.height)),
  zoom: (factor) => move((from) => zoom(from, factor)),
  focus,
});
element("copy").addEventListener("click", copy);
element("reset").addEventListener("click", () => {
  choose("camera", "script");
  canvas.focus({ preventScroll: true }); // the button is about to be disabled
});

/** @param {import("./types.js").State} state */
export function showCamera({ picture }) {
  if (isPending("camera")) return;
  camera = picture && picture.camera;
  show(Boolean(picture && picture.moved));
}
