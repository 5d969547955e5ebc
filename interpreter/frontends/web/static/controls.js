// Small parts that all the templates use.

import { badge, counterIcon } from "./counters.js";
import { svg } from "./dom.js";
import { html, nothing } from "./lit-html.js";

/** @import { Counter, Owner } from "./drawn.js" */

/** @template T @param {T} value @param {(value: NonNullable<T>) => unknown} draw */
export const when = (value, draw) => (value ? draw(value) : nothing);

/** @param {unknown} label @param {() => unknown} action */
export const button = (label, action, style = "") => html`<button type="button" class=${style} @click=${() => action()}>${label}</button>`;

/** @param {Event} event */
export const inputOf = (event) => /** @type {HTMLInputElement} */ (event.target);

/** @param {string} label @param {boolean} isOn @param {(isOn: boolean) => unknown} change */
export function tick(label, isOn, change) {
  const changed = (/** @type {Event} */ event) => change(inputOf(event).checked);
  return html`<label class="tick"><input type="checkbox" .checked=${isOn} @change=${changed}>${label}</label>`;
}

/** @param {string} label @param {string[][]} choices Each is a value and its words. @param {string} chosen @param {(value: string) => unknown} change */
export function select(label, choices, chosen, change) {
  const changed = (/** @type {Event} */ event) => change(inputOf(event).value);
  return html`<label class="field"><span>${label}</span><select @change=${changed}>
    ${choices.map(([value, text]) => html`<option value=${value} .selected=${value === chosen}>${text}</option>`)}
  </select></label>`;
}

/** @type {WeakMap<object, Element>} So that a redrawing leaves each where it is. */
const icons = new WeakMap();

/** @param {Counter} counter */
export function icon(counter) {
  if (!icons.has(counter)) icons.set(counter, counterIcon(counter));
  return icons.get(counter);
}

/** @param {Owner[]} players @param {number} seat */
export const shield = (players, seat) => svg("svg", { class: "shield", viewBox: "-8 -8 16 18", "aria-hidden": "true" }, badge(players, seat, 0, 0));
