// The card for what is pointed at: a place and its stack, a counter, an option's risks and odds.

import { icon, shield, when } from "./controls.js";
import { html } from "./lit-html.js";
import { drawOdds } from "./odds.js";
import { cited, reasons } from "./reasons.js";

/** @import { Counter } from "./drawn.js" */
/** @import { Card } from "./sent.js" */
/** @import { Table } from "./table.js" */

/** @param {Table} table */
export function drawCard(table) {
  const { known, target } = table.pointer;
  if (!(known.place || known.thing || target.option)) return html`<p class="quiet">Point at a counter or a place to read about it here.</p>`;
  return [drawOdds(table), drawProspect(table), when(known.place, (card) => drawPlace(table, card)), when(known.thing, (card) => drawThing(table, card))];
}

// What going there costs and risks, or why it cannot be done.
/** @param {Table} table */
function drawProspect(table) {
  const { known: { refusal }, target: { option, place }, ways: { far } } = table.pointer;
  const { cost, warnings } = table.words.notes(option?.label ?? "");
  const distance = !option && far?.costs[place ?? ""];
  if (distance) return html`<p class="refusal"><b>Too far.</b> The cheapest open way costs ${distance}, and there is ${far?.allowance} to spend.</p>`;
  // Where no rule forbids it, what the chosen order does is the best reason that there is.
  const told = (table.gesture.draft?.earlier ?? []).flatMap((each) => each.about ?? []).map((text) => ({ text, source: null }));
  const isForbidden = refusal?.reasons.some(({ source }) => source?.anchor.startsWith("rule"));
  // With nothing in hand, the pointer has most likely only come to rest there.
  const isWorthSaying = isForbidden || table.gesture.isBegun || !table.gesture.decision?.is_own_turn || table.gesture.decision.mentions.length > 0;
  return [
    when(cost || warnings, () => html`<p><b>${cost}</b> ${when(warnings, () => html`<span class="caution">⚠ ${warnings}</span>`)}</p>`),
    when(option?.caution, (caution) => html`<p class="caution">⚠ ${caution}</p>`),
    when(isWorthSaying ? refusal : undefined, ({ text, reasons: all }) => html`<div class="refusal"><b>${table.words.plain(text)}.</b>
      <ul>${(isForbidden || !told.length ? all : told).map(({ text: words, source }) => html`<li>${table.words.plain(words)}${when(source, (each) => cited(table, each))}</li>`)}</ul></div>`),
  ];
}

/** @param {Table} table @param {Card} card */
function drawPlace(table, { title, caption, lines }) {
  const { pointer, position, words } = table;
  const { place, thing } = pointer.target;
  const stack = position.stacks[place ?? ""] ?? [];
  // An area has ground of its own to point at, so a counter in it has the room.
  const isPassedOver = thing && table.view.board?.shape === "areas" && !table.gesture.isBegun;
  const member = (/** @type {Counter} */ counter) => {
    const point = () => counter.id && counter.id !== thing && pointer.rest({ ...pointer.target, thing: counter.id });
    return html`<button type="button" class="piece" data-shown=${counter.id ?? ""} aria-current=${Boolean(thing) && counter.id === thing}
      @pointerenter=${point} @focus=${point} @click=${point}>${icon(counter)}</button>`;
  };
  return html`<div>
    <h3>${words.plain(title)} <small>${words.plain(caption)}</small></h3>
    ${when(stack.length > 1 || (stack.length && !thing), () => html`<div class="strip">${stack.map(member)}</div>`)}
    ${when(lines.length && !isPassedOver, () => html`<p class="quiet">${words.plain(lines.join(" "))}</p>`)}
  </div>`;
}

/** @param {Table} table @param {Card} card */
function drawThing(table, { title, caption, counter, lines, rules }) {
  const { position: { players }, view, words, pointer } = table;
  const seat = counter?.seat;
  const owner = seat == null ? "" : html`${shield(players, seat)} ${seat === view.seat ? "Yours" : `Held by ${players[seat].title}`}`;
  return html`<div class="thing">
    ${when(counter, icon)}
    <h3>${words.plain(title)}</h3>
    <p class="owner">${owner} <span class="quiet">${words.plain(caption)}</span></p>
    <ul>
      ${lines.map((line) => html`<li>${words.plain(line)}</li>`)}
      ${rules.map((rule) => html`<li>${rule.summary}${cited(table, rule)}</li>`)}
    </ul>
    ${pointer.known.figures?.map(({ text, figure, parts }) => html`<b>${words.plain(figure)}</b> <small>${text}</small>${reasons(table, parts)}`)}
  </div>`;
}
