// Playing apart: taking a seat, agreeing to a change, and what to do while one is away.

import { button, select, tick, when } from "./controls.js";
import { html } from "./lit-html.js";

/** @import { View, Wishes } from "./sent.js" */
/** @import { Table } from "./table.js" */

const REFEREE = -1;

const linkTo = (/** @type {string} */ key) => new URL(`#table=${key}`, location.href).href;

/** @param {Table} table @param {NonNullable<View["invitation"]>} invitation */
export function drawInvitation(table, { key, vacant, taken, can_sit }) {
  const name = (/** @type {number} */ place) => (place === REFEREE ? "the referee's place" : `seat ${place + 1} (${table.view.players[place].title})`);
  const sit = async (/** @type {number} */ place) => {
    const answer = await table.act("sit", { place });
    if (answer) location.assign(linkTo(answer.key));
  };
  const again = (/** @type {number} */ place) =>
    confirm(`The link to ${name(place)} will stop working, and everyone will be told.`) && table.act("invite", { place });
  return html`<div class="invitation">
    ${when(vacant.length, () => html`
      <p>Send this invitation to the others. Each takes a place, and gets a link that nobody else sees: bookmark yours.</p>
      <p class="link"><a href=${linkTo(key)} target="_blank">${linkTo(key)}</a></p>
      ${when(can_sit, () => html`<div class="options">${vacant.map((place) => button(`Take ${name(place)}`, () => sit(place), "main"))}</div>`)}`)}
    ${when(taken.length, () => html`<details><summary>Has someone lost their link?</summary>
      ${taken.map((place) => button(`Offer ${name(place)} again`, () => again(place)))}</details>`)}
  </div>`;
}

/** @param {Table} table @param {NonNullable<View["proposal"]>} proposal */
export function drawProposal(table, { mark, by, needs, words, report, details }) {
  const { players, seat, is_screen, invitation } = table.view;
  /** @type {(who: number | null, agrees: boolean) => () => unknown} */
  const respond = (who, agrees) => () => table.act("respond", { mark, seat: who, agrees });
  const ours = needs.filter((each) => is_screen || each === seat);
  return html`<div class="proposal">
    <b>${players[by ?? -1]?.title ?? "The host"} asks for this:</b>
    <div>${words.replace(/^Referee: /, "")}</div>
    ${when(report, () => html`<pre>${report}</pre>`)}
    ${when(details, () => html`<details><summary>What changes in the rules</summary><pre>${details}</pre></details>`)}
    ${ours.map((each) => button(is_screen ? `${players[each].title} agrees` : "I agree", respond(each, true), "main"))}
    ${ours.length ? button("No", respond(ours[0], false)) : html`
      <div class="quiet">Waiting for ${needs.map((each) => players[each].title).join(" and ")}.</div>
      ${when(seat !== null || (by === null && invitation), () => button("Drop it, and play on", respond(seat, false)))}`}
  </div>`;
}

/** @param {Table} table @param {Wishes} wishes */
export function drawWishes(table, wishes) {
  const { sorts, contacts, kept_back } = wishes;
  const wish = (/** @type {Partial<Wishes>} */ more) => table.act("wish", Object.assign(wishes, more));
  const sort = (/** @type {string[]} */ [step, words]) => tick(words, !kept_back.includes(step), (isOn) =>
    wish({ kept_back: [...wishes.kept_back.filter((each) => each !== step), ...(isOn ? [] : [step])] }));
  const names = [["", "Nobody"], ...contacts.map((name) => [name, name])];
  return [
    when(wishes.asks_all !== null, () => tick("Ask me even what can hardly matter", Boolean(wishes.asks_all), (asks_all) => wish({ asks_all }))),
    when(Object.keys(sorts).length, () => html`
      ${tick("I am away: the computer answers for me in other players' turns", wishes.is_away, (is_away) => wish({ is_away }))}
      <details><summary>It answers during</summary>${Object.entries(sorts).map(sort)}</details>`),
    when(contacts.length, () => select("At my turn, tell", names, wishes.contact, (contact) => wish({ contact }))),
  ];
}
