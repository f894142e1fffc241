// The controls for how the picture is shown, and the link that saves it.
import { control, element, numberControl } from "./dom.js";
import { choose, isPending } from "./server.js";

/** @typedef {import("./types.js").Picture} Picture */

const denoise = control("denoise"), resetExposure = element("reset-exposure");

/** The pass last chosen, until a picture of it comes. */
let awaitedPass = "";
/** @type {boolean | null} */
let awaitedDenoise = null;
let connection = 0;

const showExposure = numberControl("exposure", (stops) => choose("exposure", stops));
resetExposure.addEventListener("click", () => {
  choose("exposure", "script");
  control("exposure-slider").focus(); // the button is about to go
});
denoise.addEventListener("change", () => choose("denoise", Number((awaitedDenoise = denoise.checked))));

/** @param {import("./types.js").Pass} pass */
function passButton({ name, title }) {
  const label = document.createElement("label");
  const input = Object.assign(document.createElement("input"), { type: "radio", name: "pass", value: name });
  input.addEventListener("change", () => choose("pass", (awaitedPass = name)));
  label.append(input, title);
  return label;
}

/**
 * Buttons that are still right are left alone, or they would lose the focus.
 * @param {import("./types.js").Pass[]} passes
 */
function showPassButtons(passes) {
  const group = element("passes");
  if (group.textContent !== passes.map(({ title }) => title).join("")) group.replaceChildren(...passes.map(passButton));
}

/**
 * @param {import("./types.js").State} state
 * @param {Picture} picture
 */
function fileName({ name, frames }, { frame, pass }) {
  const number = frames > 1 ? `-${String(frame).padStart(4, "0")}` : "";
  return `${name}${number}${pass === "picture" ? "" : `-${pass}`}.png`;
}

/** @param {import("./types.js").State} state */
export function showDisplay(state) {
  const { picture } = state;
  control("display").disabled = element("save").hidden = !picture;
  showPassButtons(state.passes);
  if (!picture) return;
  const isNewServer = connection !== state.connection, isLight = picture.pass === "picture";
  connection = state.connection;
  if (isNewServer || (!isPending("pass") && picture.pass === awaitedPass)) awaitedPass = "";
  if (isNewServer || (!isPending("denoise") && picture.denoise === awaitedDenoise)) awaitedDenoise = null;
  for (const pass of element("passes").querySelectorAll("input")) {
    pass.checked = pass.value === (awaitedPass || picture.pass);
    pass.disabled = !picture.camera;
  }
  if (awaitedDenoise === null) denoise.checked = picture.denoise;
  denoise.disabled = !picture.camera || !isLight;
  if (!isPending("exposure")) showExposure(picture.exposure, !isLight);
  resetExposure.hidden = !picture.exposed;
  element("save").setAttribute("download", fileName(state, picture));
}
