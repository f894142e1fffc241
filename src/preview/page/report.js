// What the script and the tracer have to say: progress, errors, remarks and printed output.
import { element, setText } from "./dom.js";

/** @typedef {import("./types.js").State} State */

/** @param {string} activity */
function showActivity(activity) {
  document.body.dataset.activity = activity;
  setText("activity", activity);
}

/** @param {State} state */
function activityOf({ problem, running, picture }) {
  if (problem && !running) return "Error";
  if (!picture || !picture.fresh) return "Running";
  if (!picture.done) return "Tracing";
  return running ? "Running" : "Done";
}

/** @param {State} state */
function samplesOf({ picture }) {
  if (!picture || picture.coarse || picture.samples < 1) return "";
  const count = `${picture.samples.toLocaleString("en")} sample${picture.samples === 1 ? "" : "s"}`;
  return picture.denoised ? `${count}, denoised` : count;
}

/** @param {string} problem */
function showProblem(problem) {
  const parts = /^(.+?):(\d+): ([^]*)$/.exec(problem);
  element("problem").hidden = !problem;
  setText("problem-place", parts ? `${parts[1]}, line ${parts[2]}` : "Error");
  setText("problem-text", parts ? parts[3] : problem);
}

/**
 * It follows the end, unless the reader has scrolled back.
 * @param {State} state
 */
function showLog({ log, running }) {
  if (running && !log) return; // the last run's stays meanwhile, so that the panel does not jump
  const box = element("log"), isAtEnd = box.scrollTop + box.clientHeight >= box.scrollHeight - 4;
  element("output").hidden = !log;
  setText("log", log);
  if (isAtEnd) box.scrollTop = box.scrollHeight;
}

/** @param {State} state */
export function showReport(state) {
  const { name, picture, problem } = state;
  document.title = `${problem ? "⚠ " : ""}${name} · rtlua`;
  setText("name", name);
  showActivity(activityOf(state));
  setText("samples", samplesOf(state));
  setText("size", picture ? `${picture.width} × ${picture.height}` : "");
  setText("remark", state.refusal || (picture ? picture.remark : ""));
  showProblem(problem);
  showLog(state);
}

export function showOffline() {
  showActivity("Offline");
  setText("remark", "The preview has stopped. This page goes on when it is started again on the same port.");
}
