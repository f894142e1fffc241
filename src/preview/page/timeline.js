// The frame slider and play. A new frame runs the script again, and asking for one ends the work
// on the last. So while the slider moves, each frame is asked for only once the last has come.
import { control, element, isShortcut, setText } from "./dom.js";
import { choose, isPending } from "./server.js";

/** How long play refines a frame after its first pixels. */
const PLAY_MILLISECONDS = 60;

const slider = control("frame");
let frames = 1, asked = 1, hasCome = true, isPlaying = false, timer = 0;
/** Whether the slider stands at a frame that is yet to be asked for. */
let isAhead = false;

function showCount() {
  setText("frame-count", `${slider.value.padStart(String(frames).length)} / ${frames}`);
}

/** @param {boolean} canWait */
function ask(canWait) {
  showCount();
  isAhead = slider.valueAsNumber !== asked;
  if (!isAhead || (canWait && !hasCome)) return;
  isAhead = hasCome = false;
  choose("frame", (asked = slider.valueAsNumber));
}

/** @param {number} count */
function step(count) {
  slider.value = String(((slider.valueAsNumber - 1 + count + frames) % frames) + 1);
  ask(true);
}

function playOn() {
  if (!isPlaying || !hasCome || timer) return;
  timer = setTimeout(() => {
    timer = 0;
    if (isPlaying) step(1);
  }, PLAY_MILLISECONDS);
}

/** @param {boolean} plays */
function setPlaying(plays) {
  isPlaying = plays;
  setText("play", plays ? "Pause" : "Play");
  playOn();
}

slider.addEventListener("input", () => {
  setPlaying(false);
  ask(true);
});
slider.addEventListener("pointerup", () => ask(false));
element("play").addEventListener("click", () => setPlaying(!isPlaying));

document.addEventListener("keydown", (event) => {
  const target = /** @type {HTMLElement} */ (event.target);
  const usesKeys = target.matches(event.key === " " ? "button, input:not([type=range])" : "[type=number]");
  if (frames < 2 || usesKeys || isShortcut(event) || ![" ", ",", "."].includes(event.key)) return;
  event.preventDefault();
  setPlaying(event.key === " " && !isPlaying);
  if (event.key !== " ") step(event.key === "." ? 1 : -1);
});

/** @param {import("./types.js").State} state */
export function showTimeline(state) {
  frames = state.frames;
  element("timeline").hidden = element("timeline-keys").hidden = frames < 2;
  slider.max = String(Math.max(frames, 1));
  if (isPending("frame")) return;
  asked = state.frame;
  hasCome = Boolean(state.problem || (state.picture && state.picture.fresh));
  if (!isAhead) slider.value = String(asked);
  if (isAhead) ask(true);
  showCount();
  setPlaying(isPlaying && frames > 1 && !state.problem);
}
