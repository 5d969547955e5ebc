// The players, how the game is won and who is ahead, and what lies beside the map.

import { icon, shield, when } from "./controls.js";
import { grouped } from "./counters.js";
import { html } from "./lit-html.js";

/** @import { Table } from "./table.js" */

// Once a game is under way, the way to win folds up to make room for a long briefing.
const [LONG_BRIEFING, OPENING_LINES] = [7, 150];

/** @param {Table} table */
export function drawStandings({ position, view, words }) {
  const { players, to_play, how_to_win, briefing } = position;
  return html`
    <ul class="players">${players.map(({ title, caption, is_ahead }, seat) => html`<li aria-current=${seat === to_play}>
      ${shield(players, seat)}<b>${title}</b>
      <span>${words.plain(caption ?? "")} ${when(is_ahead, () => html`<em class="ahead">★ ahead</em>`)}</span>
      <small>${seat === view.seat ? "you" : view.who[seat] === "human" ? "" : "computer"}</small></li>`)}</ul>
    <div class="charts">${Object.entries(position.charts).map(([title, rows], n) => drawChart(`chart${n}`, title, rows, position.turn))}</div>
    ${when(how_to_win, (goal) => html`<details ?open=${briefing.length < LONG_BRIEFING || view.log.length < OPENING_LINES} class="goal">
      <summary>To win</summary> ${words.plain(goal)}</details>`)}
    ${when(briefing.length, () => html`<ul class="briefing">${briefing.map((line) => html`<li>${words.plain(line)}</li>`)}</ul>`)}`;
}

/** @param {string} id @param {string} title @param {string[][]} rows @param {string} [turn] */
function drawChart(id, title, [headings = [], ...rows], turn) {
  return html`<button type="button" popovertarget=${id}>${title}</button>
    <div id=${id} class="chart" popover><h2>${title} <button type="button" popovertarget=${id}>Close</button></h2><table>
      <tr>${headings.map((cell) => html`<th>${cell}</th>`)}</tr>
      ${rows.map((row) => html`<tr aria-current=${row[0] === turn}>${row.map((cell) => html`<td>${cell.replaceAll("; ", "\n")}</td>`)}</tr>`)}</table></div>`;
}

/** @param {Table} table @param {boolean} areOpen */
export function drawTrays(table, areOpen) {
  return html`<div class="trays">${table.position.trays.map(({ title, counters }) => html`<details ?open=${areOpen}>
    <summary>${title} (${counters.length})</summary>
    ${grouped(counters).map(([counter, count]) => html`<button type="button" class="piece"
      @pointerenter=${() => counter.id && table.pointer.point({ thing: counter.id })}
      @click=${() => table.pickThing(counter.id)}>${icon(counter)}${when(count > 1, () => `×${count}`)}</button>`)}
  </details>`)}</div>`;
}
