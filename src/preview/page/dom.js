// Helpers for the page's elements.

/** @param {string} id */
export const element = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/**
 * For any element that has a value or can be disabled.
 * @param {string} id
 */
export const control = (id) => /** @type {HTMLInputElement} */ (element(id));

/**
 * The only way in which words reach the page, so none of them is ever markup. Text that is the same
 * is left alone, or it would lose its selection and be read out again.
 * @param {string} id
 * @param {string} text
 */
export function setText(id, text) {
  if (element(id).textContent !== text) element(id).textContent = text;
}

/**
 * Ties a number field to its slider, and returns the function that updates both.
 * @param {string} id
 * @param {(value: number) => void} onInput
 * @returns {(value: number, isDisabled: boolean) => void}
 */
export function numberControl(id, onInput) {
  const field = control(id), slider = control(`${id}-slider`);
  let isTyping = false;
  slider.addEventListener("input", () => {
    field.value = slider.value;
    onInput(slider.valueAsNumber);
  });
  field.addEventListener("input", () => {
    isTyping = true;
    if (field.validity.valid) onInput(field.valueAsNumber);
  });
  field.addEventListener("blur", () => { isTyping = false; });
  return (value, isDisabled) => {
    slider.value = String(value);
    const text = String(Number(value.toPrecision(4)));
    if (!isTyping && field.value !== text) field.value = text;
    field.disabled = slider.disabled = isDisabled;
  };
}

/**
 * Whether a key is the browser's or the system's.
 * @param {KeyboardEvent} event
 */
export const isShortcut = (event) => event.ctrlKey || event.metaKey || event.altKey;
