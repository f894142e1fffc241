// Turns the mouse, fingers and keys on an element into moves. Distances are in its heights.
import { isShortcut } from "./dom.js";

/**
 * @typedef {{clientX: number, clientY: number}} Place
 * @typedef {object} Moves
 * @property {(dx: number, dy: number) => void} orbit
 * @property {(dx: number, dy: number) => void} pan
 * @property {(factor: number) => void} zoom
 * @property {(place: Place) => void} focus
 */

/** A press that strays less than this is a click. */
const CLICK_PIXELS = 4;
const KEY_STEP = 1 / 36, KEY_ZOOM = 1.15;

/** @type {(a: Place, b: Place) => number} */
const between = (a, b) => Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY);

/** @type {(target: HTMLElement, moves: Moves) => void} */
function watchPointers(target, moves) {
  /** Where each pointer that is down was last. @type {Map<number, Place>} */
  const pointers = new Map();
  let isClick = false;
  target.addEventListener("contextmenu", (event) => event.preventDefault());
  target.addEventListener("pointerdown", (event) => {
    target.setPointerCapture(event.pointerId);
    pointers.set(event.pointerId, event);
    isClick = pointers.size === 1 && event.button === 0;
  });
  target.addEventListener("pointermove", (event) => {
    const last = pointers.get(event.pointerId);
    if (!last || between(last, event) <= (isClick ? CLICK_PIXELS : 0)) return;
    isClick = false;
    target.classList.add("dragged");
    const other = [...pointers.values()].find((place) => place !== last);
    const height = target.clientHeight * pointers.size;
    const move = other || event.shiftKey || event.buttons > 1 ? moves.pan : moves.orbit;
    move((event.clientX - last.clientX) / height, (event.clientY - last.clientY) / height);
    if (other) moves.zoom((between(last, other) + 1) / (between(event, other) + 1));
    pointers.set(event.pointerId, event);
  });
  for (const type of /** @type {const} */ (["pointerup", "pointercancel"])) {
    target.addEventListener(type, (event) => {
      if (pointers.delete(event.pointerId) && isClick && type === "pointerup") moves.focus(event);
      target.classList.remove("dragged");
    });
  }
}

/** @type {(target: HTMLElement, moves: Moves) => void} */
function watchWheel(target, moves) {
  target.addEventListener("wheel", (event) => {
    event.preventDefault();
    // A pinch on a touchpad comes as a wheel with Ctrl, in small steps.
    const pixels = event.deltaY * (event.deltaMode === event.DOM_DELTA_PIXEL ? 1 : 33) * (event.ctrlKey ? 8 : 1);
    if (pixels !== 0) moves.zoom(Math.exp(Math.min(Math.max(pixels, -300), 300) / 1000));
  }, { passive: false });
}

/** @type {(target: HTMLElement, moves: Moves) => void} */
function watchKeys(target, moves) {
  target.addEventListener("keydown", (event) => {
    const move = event.shiftKey ? moves.pan : moves.orbit, box = target.getBoundingClientRect();
    /** @type {Record<string, () => void>} */
    const actions = {
      ArrowLeft: () => move(-KEY_STEP, 0),
      ArrowRight: () => move(KEY_STEP, 0),
      ArrowUp: () => move(0, -KEY_STEP),
      ArrowDown: () => move(0, KEY_STEP),
      "+": () => moves.zoom(1 / KEY_ZOOM),
      "=": () => moves.zoom(1 / KEY_ZOOM),
      "-": () => moves.zoom(KEY_ZOOM),
      Enter: () => moves.focus({ clientX: box.left + box.width / 2, clientY: box.top + box.height / 2 }),
    };
    if (!actions[event.key] || isShortcut(event)) return;
    event.preventDefault();
    actions[event.key]();
  });
}

/** @type {(target: HTMLElement, moves: Moves) => void} */
export function watchGestures(target, moves) {
  for (const watch of [watchPointers, watchWheel, watchKeys]) watch(target, moves);
}
