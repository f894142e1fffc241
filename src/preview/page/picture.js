// Draws the newest picture. The last one stays until the next is decoded, so nothing flashes.
import { element } from "./dom.js";
import { oneAtATime } from "./server.js";

export const canvas = /** @type {HTMLCanvasElement} */ (element("picture"));

/** The frame's size. The canvas has fewer pixels while the picture is coarse. */
export const size = { width: 1, height: 1 };

let wanted = "";

const load = oneAtATime(async () => {
  const key = wanted;
  if (key === canvas.dataset.shows) return;
  const bitmap = await createImageBitmap(await (await fetch("view.png")).blob());
  canvas.width = bitmap.width;
  canvas.height = bitmap.height;
  /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d")).drawImage(bitmap, 0, 0);
  bitmap.close();
  element("stage").style.setProperty("--aspect", String(size.width / size.height));
  canvas.hidden = false;
  canvas.dataset.shows = key;
  canvas.setAttribute("aria-busy", String(key !== wanted));
});

/** @param {import("./types.js").State} state */
export function showPicture({ picture, connection }) {
  if (!picture) return;
  size.width = picture.width;
  size.height = picture.height;
  wanted = `${connection}.${picture.number}`;
  canvas.setAttribute("aria-busy", String(wanted !== canvas.dataset.shows));
  load();
}

/**
 * The frame's pixel at a place in the window, counted from 0.
 * @param {{clientX: number, clientY: number}} place
 */
export function pixelAt({ clientX, clientY }) {
  const box = canvas.getBoundingClientRect();
  const x = Math.floor(((clientX - box.left) / box.width) * size.width);
  const y = Math.floor(((clientY - box.top) / box.height) * size.height);
  return x >= 0 && y >= 0 && x < size.width && y < size.height ? { x, y } : null;
}
