// Talks to the server: one request waits for its state, and at most one carries choices to it.

/** @typedef {import("./types.js").State} State */

const RETRY_MILLISECONDS = 400;

/**
 * Choices that are yet to be sent, in order.
 * @type {Map<string, string>}
 */
const unsent = new Map();
/**
 * For each setting, the first version of the state that has its last choice.
 * @type {Map<string, number>}
 */
const takenAt = new Map();
let version = -1, isSending = false, refusal = "";

/**
 * While a choice is on its way, a control must not be put back to what the state still says.
 * @param {string} name
 */
export const isPending = (name) => unsent.has(name) || (takenAt.get(name) || -1) > version;

/**
 * A later choice replaces one that still waits, so a drag never builds up a queue.
 * @param {string} name
 * @param {string | number} value
 */
export async function choose(name, value) {
  unsent.delete(name);
  unsent.set(name, String(value));
  if (isSending) return;
  isSending = true;
  while (unsent.size > 0) await sendChoices();
  isSending = false;
}

async function sendChoices() {
  const names = [...unsent.keys()], query = new URLSearchParams([...unsent]);
  unsent.clear();
  for (const name of names) takenAt.set(name, Infinity);
  let taken = -1;
  try {
    const reply = await fetch(`set?${query}`, { method: "POST" });
    refusal = reply.ok ? "" : await reply.text();
    if (reply.ok) taken = (await reply.json()).version;
  } catch (error) {
    // The server has gone, which follow() reports.
  }
  for (const name of names) takenAt.set(name, taken);
}

/** @returns {Promise<State | null>} */
const nextState = () =>
  fetch(`state?after=${version}`).then((reply) => (reply.ok ? reply.json() : null)).catch(() => null);

/**
 * Reports each state for good, also those of a server that is started later on the same port.
 * @param {(state: State) => void} onState
 * @param {() => void} onOffline
 */
export async function follow(onState, onOffline) {
  for (let connection = 1; ; connection++) {
    let state;
    while ((state = await nextState()) && state.version >= version) {
      version = state.version;
      onState({ ...state, connection, refusal });
    }
    version = -1;
    refusal = "";
    takenAt.clear();
    onOffline();
    await new Promise((resume) => setTimeout(resume, RETRY_MILLISECONDS));
  }
}

/**
 * Makes a function that runs a task, or if that is under way, runs it once more afterwards.
 * A failure is dropped: the task is a request, which the next state repeats.
 * @param {() => Promise<void>} task
 */
export function oneAtATime(task) {
  let isRunning = false, isWanted = false;
  return async () => {
    isWanted = true;
    while (isWanted && !isRunning) {
      isWanted = false;
      isRunning = true;
      await task().catch(() => {});
      isRunning = false;
    }
  };
}
