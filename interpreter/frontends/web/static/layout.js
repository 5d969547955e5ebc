// Where each part of the table goes. On a phone, tabs choose which lies under the map.

import { drawBattle } from "./battle.js";
import { drawCard } from "./card.js";
import { when } from "./controls.js";
import { drawChoices, drawNotices, drawTools } from "./dock.js";
import { html } from "./lit-html.js";
import { drawStandings, drawTrays } from "./standings.js";

/** @import { Table } from "./table.js" */

const TABS = ["Play", "Card", "Players", "Log"];

/** @param {Table} table */
export function drawTable(table) {
  const { position, view, gesture, words } = table;
  const hasMap = Boolean(view.board?.places.length);
  const isBusy = gesture.waiting > 0 || gesture.isSpent;
  const tab = (/** @type {string} */ name) => html`<button type="button" aria-pressed=${table.tab === name} @click=${() => table.turnTo(name)}>${name}</button>`;
  const isLogLarge = table.tab === "Log";
  // A map of areas is seen whole, so it would shrink under a panel.
  const isBattleBeside = view.board?.shape === "areas" && !matchMedia("(max-width: 50rem)").matches;
  const battle = when(table.battle, (each) => drawBattle(table, each));
  const resizing = `${isLogLarge ? "Shrink" : "Enlarge"} the log`;
  return html`<main class="table" data-tab=${table.tab}>
    <header>
      ${when(view.is_screen, () => html`<a href="./" class="home">chitlang</a>`)}
      <h1>${position.title}</h1>
      <p>${words.plain(position.headline?.replace(position.how_to_win ?? "", "") ?? "")}</p>
      <ol class="steps">${when(position.turn, (turn) => html`<li class="turn">${turn}</li>`)}${position.steps.slice(position.turn && position.steps.length > 1 ? 1 : 0).slice(-2).map((step) => html`<li>${step}</li>`)}</ol>
      <a href=${view.book} target="rulebook" class="book">Rulebook</a>
    </header>
    <div class="stage">${table.map.element}${when(!hasMap, () => drawTrays(table, true))}</div>
    <div class="dock">
      ${drawNotices(table)}
      ${when(!isBattleBeside, () => battle)}
      <section class="choices" aria-label="Your decision" aria-live="polite" aria-busy=${isBusy}>${drawChoices(table)}</section>
      ${drawTools(table)}
    </div>
    <aside>
      <section class="standings" aria-label="Players">${drawStandings(table)}${when(hasMap, () => drawTrays(table, false))}</section>
      ${when(isBattleBeside, () => battle)}
      <section class="about" aria-label="Card">${drawCard(table)}</section>
      <section class="record">
        <button type="button" aria-label=${resizing} title=${resizing} @click=${() => table.turnTo(isLogLarge ? "Play" : "Log")}>${isLogLarge ? "▾" : "▴"}</button>
        ${table.log.element}
      </section>
    </aside>
    <nav class="tabs">${TABS.map(tab)}</nav>
  </main>`;
}
