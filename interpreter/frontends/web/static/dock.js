// The panel under the map: notices, then whatever is wanted of the player, and the buttons that are always there.

import { button, when } from "./controls.js";
import { drawDecision } from "./decision.js";
import { drawInvitation, drawProposal, drawWishes } from "./distance.js";
import { html } from "./lit-html.js";
import { offerNewRules } from "./revising.js";

/** @import { Table } from "./table.js" */

/** @param {Table} table */
export function drawNotices(table) {
  const { fault, is_edited, proposal, verdict } = table.view;
  return html`<div class="notice" role="alert">
    ${when(table.trouble, (trouble) => html`<pre class="trouble">${trouble}</pre>`)}
    ${when(fault, () => html`<pre class="trouble">${fault}</pre><p>${button("Try again", () => table.act("retry"))}</p>`)}
    ${when(is_edited && !proposal, () => html`<p>The rule files have changed. ${button("Use the new rules…", () => offerNewRules(table))}</p>`)}
    ${when(proposal, (each) => drawProposal(table, each))}
    ${when(verdict, () => html`<p>${verdict}</p>`)}
  </div>`;
}

/** @param {Table} table */
export function drawChoices(table) {
  const { playback, mending, gesture, view } = table;
  if (playback.isOn) return playback.draw();
  if (mending.isOn) return mending.draw();
  return [gesture.decision ? drawDecision(table, gesture.decision) : drawWaiting(table), when(view.invitation, (each) => drawInvitation(table, each))];
}

/** @param {Table} table */
function drawWaiting(table) {
  const { over, winners, players, to_play, next_at_screen, fault, proposal } = table.view;
  const heading = (/** @type {string} */ text) => html`<h2 tabindex="-1">${text}</h2>`;
  if (over) {
    const names = winners.map((seat) => players[seat].title).join(" and ");
    return html`${heading(winners.length > 1 ? `${names} share the win.` : names ? `The game is won by ${names}.` : "The game is a draw.")}<div class="options">
      ${button("Step through the game", () => table.playback.start(0))}${button("Download its record", () => download(table))}</div>`;
  }
  if (next_at_screen !== null) {
    const { title } = players[next_at_screen];
    return [heading(`Pass the screen to ${title}.`), button(`I am ${title}`, () => table.act("ready"), "main")];
  }
  return heading(fault || proposal ? "Play has stopped for now." : `Waiting for ${players[to_play ?? -1]?.title ?? "another player"}…`);
}

/** @param {Table} table */
async function download(table) {
  const answer = await table.act("record");
  if (answer) Object.assign(document.createElement("a"), { href: URL.createObjectURL(new Blob([answer.text])), download: "game.json" }).click();
}

/** @param {Table} table */
export function drawTools(table) {
  const { view, playback, mending, gesture, linesSeen } = table;
  const hasNews = view.log.slice(linesSeen).some((line) => table.words.places(line.text).length);
  const undo = () => (gesture.isBegun ? gesture.cancel() : gesture.spend("undo"));
  return when(!playback.isOn && !mending.isOn, () => html`<div class="tools">
    ${when(view.can_delegate, () => button("Set up for me", () => gesture.spend("delegate")))}
    ${when(hasNews && !view.over, () => button("▶ Play back", () => playback.start(linesSeen, true)))}
    ${when(view.can_undo, () => button("Undo", undo))}
    <button type="button" popovertarget="more">More${when(Object.keys(view.habits).length || view.wishes?.is_away, () => " •")}</button>
    <div id="more" popover>${drawMore(table)}</div>
  </div>`);
}

/** @param {Table} table */
function drawMore(table) {
  const { can_correct, over, habits, seed_hash, has_referee, is_referee, wishes } = table.view;
  const habit = (/** @type {string[]} */ [kind, prompt]) => html`<li>${table.words.plain(prompt)} ${button("Ask me again", () => table.act("forget", { kind }))}</li>`;
  return html`
    <h2>${is_referee ? "You are the referee" : "More"}</h2>
    <div class="options">
      ${button("Step through the game so far", () => table.playback.start(0))}
      ${when(can_correct && !over, () => button("Mend the position", () => table.mending.start()))}
      ${when(can_correct, () => button("Undo turn", () => table.goBack({ sort: "turn" })))}
    </div>
    ${when(Object.keys(habits).length, () => html`<h3>Answered for you</h3><ul>${Object.entries(habits).map(habit)}</ul>`)}
    ${when(wishes, (each) => drawWishes(table, each))}
    ${when(has_referee && !is_referee, () => html`<p>This game has a referee, who can mend it without asking.</p>`)}
    <p class="link quiet">Keep this hash of the dice's seed, to check them when the game is over: <code>${seed_hash}</code></p>
    <button type="button" popovertarget="more">Close</button>`;
}
