// The saved games on the start page.

import { when } from "./controls.js";
import { html } from "./lit-html.js";

/** @import { Hall } from "./hall.js" */
/** @import { Save } from "./sent.js" */

/** @param {string} name */
export const titled = (name) => name.replaceAll("-", " ").replace(/\b\w/g, (letter) => letter.toUpperCase());

/** @param {Hall} hall */
export function drawSaves(hall) {
  const { saves } = hall.contents;
  return html`<section><h2>Saved games</h2>
    ${saves.length ? html`<ul class="saves">${saves.map((save) => drawSave(hall, save))}</ul>` : html`<p>Games are saved as you play.</p>`}</section>`;
}

/** @param {Hall} hall @param {Save} save */
function drawSave(hall, { name, game, scenario, mods, seats, sides, progress, moves, when: date }) {
  const who = seats.map((seat, n) => `${sides[n] ?? `Seat ${n + 1}`}${seat === "human" ? "" : " (computer)"}`);
  const remove = () => confirm(`Delete ${name}? It goes to the folder “deleted”, among the saves.`) && hall.delete(name);
  return html`<li>
    <button type="button" @click=${() => hall.goToTable("resume", { name })}>
      <b>${titled(game)}</b>, ${scenario}${when(mods.length, () => `, with ${mods.join(", ")}`)}
      <span>${who.join(" v ")}</span><span>${progress}</span><small>${date} · ${moves} moves · ${name}</small>
    </button>
    <button type="button" class="minor" aria-label="Delete ${name}" @click=${remove}>Delete</button></li>`;
}
