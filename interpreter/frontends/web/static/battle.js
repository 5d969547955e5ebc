// A battle in one panel: both sides with their totals, and each step so far.

import { button, icon, when } from "./controls.js";
import { html } from "./lit-html.js";
import { drawRun, runsOf } from "./log.js";

/** @import { Counter } from "./drawn.js" */
/** @import { Battle } from "./sent.js" */
/** @import { Table } from "./table.js" */

/** @param {Table} table @param {Battle} battle */
export function drawBattle(table, battle) {
  const { gesture, pointer, position, words } = table;
  const isOver = battle !== position.battle;
  const lines = table.lines.filter((line) => line.battle !== null && line.battle === battle.first_line);
  const steps = Map.groupBy(lines, (line) => line.step);
  const since = new Set(table.lines.flatMap((line) => ((line.battle ?? -1) > (battle.first_line ?? Infinity) ? line.battle : []))).size;
  const now = isOver ? "" : (position.steps.at(-1) ?? "");
  if (now && !steps.has(now)) steps.set(now, []);
  const member = (/** @type {Counter} */ counter) => {
    const known = [...gesture.options, ...(gesture.decision?.picked ?? [])];
    const moves = known.filter((each) => counter.id && each.start?.counter?.id === counter.id);
    const option = moves.length === 1 ? moves[0] : known.find((each) => counter.id && each.counter?.id === counter.id);
    return html`<button type="button" class=${option ? "piece usual" : "piece"} aria-pressed=${option?.at !== undefined}
      @pointerenter=${() => counter.id && pointer.point({ thing: counter.id, option })}
      @click=${() => (option ? gesture.choose(option) : table.inspect(counter.id))}>${icon(counter)}</button>`;
  };
  return html`<section class=${isOver ? "battle over" : "battle"} aria-label="The battle">
    <h2>${words.plain(battle.title)}${when(isOver, () => html` is over ${button("Close", () => table.closeBattle(), "minor")}`)}
      ${when(isOver && since, () => html`<small>${since === 1 ? "Another has" : `${since} more have`} been fought since: see the log.</small>`)}</h2>
    <div class="sides">${battle.sides.map(({ caption, counters }, side) => html`<div>
      <h3>${side ? "Defence" : "Attack"}</h3><p>${words.plain(caption)}</p><div class="strip">${counters.map(member)}</div></div>`)}</div>
    <div class="stages"><ol>${[...steps].map(([step, said]) => html`<li aria-current=${step === now ? "step" : "false"}>
      <b>${step}</b> ${runsOf(said).map((run) => html`<div>${drawRun(table, run)}</div>`)}</li>`)}</ol></div>
  </section>`;
}
