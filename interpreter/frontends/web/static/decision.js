// The decision in hand: its prompt, the counters to pick from, and the other options as buttons.

import { button, icon, inputOf, shield, tick, when } from "./controls.js";
import { shortTitle } from "./ground.js";
import { html, nothing } from "./lit-html.js";
import { drawRun, runsOf } from "./log.js";
import { oddsInBrief } from "./odds.js";

/** @import { Counter } from "./drawn.js" */
/** @import { Decision, Option } from "./sent.js" */
/** @import { Table } from "./table.js" */

const [MOST_PLACES_LISTED, MOST_LETTERS_LISTED] = [6, 150];
const MOST_FOUND = 12;
const LONG_PROMPT = 110;
const LATEST = 3;
const MOST_SORTS_NAMED = 2;

/** @param {Table} table @param {Decision} decision */
export function drawDecision(table, decision) {
  const { gesture, words, view: { is_screen, who, seat, players } } = table;
  const { prompt, group, picked, earlier, is_ready, mentions } = decision;
  const isPiece = (/** @type {Option} */ option) => Boolean(option.counter);
  const onMap = gesture.options.filter((option) => option.place && !isPiece(option));
  const isLong = onMap.length > MOST_PLACES_LISTED || (onMap.length > 2 && onMap.map((option) => option.label).join("").length > MOST_LETTERS_LISTED);
  const unlisted = isLong ? onMap.filter((option) => !option.is_default) : [];
  const listed = gesture.options.filter((option) => !isPiece(option) && !unlisted.includes(option));
  const isRun = picked.length > 0;
  // With something in hand, a bare option such as staying put is rarely what is wanted.
  const isMinor = (/** @type {Option} */ option) => gesture.held && option.is_bare && !option.is_default && !isRun && onMap.length > 0;
  const plain = listed.filter((option) => !isMinor(option)).sort((a, b) => Number(b.is_default) - Number(a.is_default));
  const trail = earlier.filter((option) => !option.is_bare && !option.place && !/^(yes|no)$/.test(option.label) && !prompt.includes(option.label));
  return html`
    ${when(table.view.battle, () => html`<p class="latest">${runsOf(table.lines.filter((line) => line.battle === table.view.battle?.first_line)).slice(-LATEST).map((run) => html`<span>${drawRun(table, run)}</span>`)}</p>`)}
    <div class="asking">
      ${when(is_screen && who.filter((each) => each === "human").length > 1, () => seat != null && html`<b class="chooser">${shield(players, seat)} ${players[seat].title}</b>`)}
      ${when(table.isNewTurn && !gesture.isBegun, () => html`<b class="fresh">New turn</b>`)}
      ${when(!group, () => mentions.map((counter) => chip(table, counter)))}
      <h2 tabindex="-1" class=${prompt.length > LONG_PROMPT ? "long" : ""}>
        ${when(trail.length, () => html`<small>${trail.map((option) => words.plain(option.label)).join(" › ")} › </small>`)}${words.plain(prompt)}
      </h2>
    </div>
    ${when(table.isNewTurn && !gesture.isBegun, () => drawLosses(table))}
    ${when(group, (each) => drawGroup(table, each))}
    ${when(isRun && !picked[0].counter, () => html`<p class="quiet">So far: ${picked.map((option) => words.plain(option.label)).join("; ")}</p>`)}
    ${drawTapped(table)}
    <div class="row">${drawPieces(table, decision)}<div class="options">
      ${gesture.leads.map((option) => entry(table, option, "main"))}
      ${when(is_ready, () => button("Confirm", () => gesture.confirm(), "main"))}
      ${when(decision.may_run_on, () => button(isRun ? "Pick the rest for me" : "Pick them for me", () => gesture.runOn(), "main"))}
      ${plain.map((option) => entry(table, option, !option.is_default ? "" : option.is_bare && decision.is_own_turn && !isRun ? "main passing" : "main"))}
      ${when(isRun && !picked[0].counter, () => button("Back one", () => gesture.back()))}
      ${when(gesture.isBegun, () => button(html`Cancel <kbd>Esc</kbd>`, () => gesture.cancel(), "cancel"))}
      ${when(unlisted.length, () => finder(table, unlisted))}
      ${listed.filter(isMinor).map((option) => entry(table, option, "minor"))}
    </div></div>
    ${when(decision.may_be_habit, () => tick("Always give this question its usual answer", gesture.isHabit, (isOn) => {
      gesture.isHabit = isOn;
      table.draw();
    }))}`;
}

/** @param {Table} table @param {Option} option @param {string} style */
function entry(table, option, style) {
  const { gesture, pointer, words } = table;
  const point = () => pointer.point({ place: gesture.spotOf(option).place ?? undefined, thing: option.counter?.id, option });
  const leave = () => pointer.point({});
  // The second click of a double click would land on the next decision.
  const choose = (/** @type {MouseEvent} */ event) => event.detail < 2 && gesture.choose(option);
  const { counter, label, at } = option;
  const notes = counter ? words.plain(label).replace(counter.title, "").replace(/^ (at|in) [^,]*|^[:,]/, "").replace(/^,? /, "") : "";
  const isMixed = new Set(gesture.options.map((each) => each.counter?.seat).filter((seat) => seat != null)).size > 1;
  const owner = isMixed && counter?.seat != null ? html`${shield(table.view.players, counter.seat)}${when(counter.seat === table.view.seat, () => "yours ")}` : nothing;
  return html`<button type="button" class="option ${style}" data-option=${option.id} aria-pressed=${counter ? at !== undefined : nothing}
    aria-label=${counter ? words.plain(label) : nothing} ?disabled=${style.includes("spent")}
    @click=${choose} @pointerenter=${point} @focus=${point} @pointerleave=${leave} @blur=${leave}>
    ${counter ? html`${icon(counter)}<small>${owner}${notes}</small>` : html`<span>${option.order ? `${option.order}: ${words.plain(label).split(": ")[0]}` : words.plain(label)}</span>`}
    ${option.about?.map((line) => html`<small>${line}</small>`)}
    ${when(option.caution, (caution) => html`<small class="caution">⚠ ${caution}</small>`)}
    ${when(at !== undefined, () => html`<b class="order">${(gesture.decision?.picked.indexOf(option) ?? 0) + 1}</b>`)}
  </button>`;
}

// Each keeps its place in the row from one pick to the next.
/** @param {Table} table @param {Decision} decision */
function drawPieces(table, { first_options, picked }) {
  const offered = table.gesture.options;
  const isTaken = (/** @type {Option} */ option) => !offered.some((each) => each.id === option.id);
  const all = new Map([...first_options, ...offered, ...picked.filter(isTaken)].map((option) => [option.id, option]));
  const style = (/** @type {Option} */ option) => (option.at === undefined && isTaken(option) ? "piece spent" : option.is_default ? "piece usual" : "piece");
  const pieces = [...all.values()].filter((option) => option.counter);
  return when(pieces.length, () => html`<div class="strip">${pieces.map((option) => entry(table, option, style(option)))}</div>`);
}

/** @param {Table} table @param {NonNullable<Decision["group"]>} group */
function drawGroup(table, { counters, chosen, fits }) {
  const { gesture, pointer } = table;
  const member = (/** @type {Counter} */ counter) => {
    const id = counter.id ?? "";
    const point = () => pointer.point({ thing: id });
    return html`<button type="button" class="piece" data-member=${id} aria-pressed=${chosen.includes(id)}
      @click=${(/** @type {MouseEvent} */ event) => gesture.toggle(id, event.shiftKey)} @pointerenter=${point} @focus=${point}>${icon(counter)}</button>`;
  };
  const advice = !chosen.length ? "Pick at least one." : !fits ? "These cannot all go together."
    : gesture.anchor === undefined ? "All are picked. Click one to pick it alone." : `${chosen.length} of ${counters.length}. Click to add or remove; Shift for a range.`;
  return html`<div class="strip">${counters.map(member)}
    <span class=${fits ? "advice quiet" : "advice caution"}>${button("All", () => gesture.selectAll())} ${advice}</span></div>`;
}

/** @param {Table} table @param {Counter} counter A counter that can only be looked at. */
function chip(table, counter) {
  const point = () => counter.id && table.pointer.point({ thing: counter.id });
  return html`<button type="button" class="piece" @pointerenter=${point} @focus=${point} @click=${() => table.inspect(counter.id)}>${icon(counter)}</button>`;
}

/** @param {Table} table */
function drawLosses({ losses, map }) {
  const told = [...Map.groupBy(losses, (each) => each.place)].map(([place, lost]) => {
    const where = map.shapes.get(place)?.place;
    const sorts = [...Map.groupBy(lost, (each) => each.counter.title)].map(([title, { length }]) => (length > 1 ? `${length} ${title}` : title));
    return `${sorts.length > MOST_SORTS_NAMED ? lost.length : sorts.join(" and ")} from ${where ? shortTitle(where) : place}`;
  });
  return when(told.length, () => html`<p class="caution losses">Gone since your last move: ${told.join("; ")}.</p>`);
}

/** @param {Table} table */
function drawTapped({ gesture, pointer, words }) {
  const [option] = gesture.optionsAt(gesture.tapped);
  return when(option, ({ label, caution }) => html`<p class="tapped">
    ⚠ ${words.plain(label)}. ${caution} ${oddsInBrief(pointer.known)} ${button("Go there", () => gesture.choose(option), "main")}</p>`);
}

/** @param {Table} table @param {Option[]} options */
function finder(table, options) {
  const { gesture } = table;
  const wanted = gesture.search.trim().toLowerCase();
  const found = options.filter((option) => wanted && option.label.toLowerCase().includes(wanted)).slice(0, MOST_FOUND);
  const typed = (/** @type {Event} */ event) => {
    gesture.search = inputOf(event).value;
    table.draw();
  };
  const entered = (/** @type {KeyboardEvent} */ event) => event.key === "Enter" && found.length && gesture.choose(found[0]);
  return html`<input type="search" aria-label="Find a place" placeholder="Click one of ${options.length} places, or type it" .value=${gesture.search}
    @input=${typed} @keydown=${entered}>${found.map((option) => entry(table, option, ""))}`;
}
