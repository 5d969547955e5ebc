// Finds the parts of the page, which the templates are known to have.

/** @type {(selector: string, within?: ParentNode) => HTMLElement} */
export const one = (selector, within = document) => /** @type {HTMLElement} */ (within.querySelector(selector));

/** @type {(selector: string, within?: ParentNode) => HTMLElement[]} */
export const all = (selector, within = document) => /** @type {HTMLElement[]} */ ([...within.querySelectorAll(selector)]);

/** @param {string} id */
export const dataIn = (id) => JSON.parse(one(`#${id}`).textContent ?? "");

/**
 * Opens whatever it is folded away in, and scrolls to it.
 * @param {HTMLElement | null} element
 */
export function reveal(element) {
  for (let part = element; part; part = part.parentElement) if (part instanceof HTMLDetailsElement) part.open = true;
  element?.scrollIntoView();
}
