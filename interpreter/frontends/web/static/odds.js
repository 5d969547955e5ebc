// The odds of the battle that is being pointed at.

import { when } from "./controls.js";
import { html, nothing } from "./lit-html.js";

/** @import { Forecast, Outcomes, Parts } from "./sent.js" */
/** @import { Table } from "./table.js" */

const MOST_OUTCOMES = 7;
const TOO_WIDE = 35;
const ENOUGH_FOR_A_GUESS = 30;
const ALWAYS_FOUGHT = 95;

// Only what is certain is shown as 0% or 100%.
/** @param {number} percent */
function rounded(percent, isCertain = false) {
  const whole = Math.round(percent);
  return isCertain ? `${whole}%` : whole < 1 ? "<1%" : whole > 99 ? ">99%" : `${whole}%`;
}

// Until there are enough trials, one figure would mislead.
/** @param {Forecast} forecast */
export function chance({ wins, trials, interval: [low, high] }) {
  if (high - low <= TOO_WIDE) return rounded(wins);
  const tenths = Math.round(wins / 10);
  if (trials < ENOUGH_FOR_A_GUESS) return `${Math.floor(low)}% to ${Math.ceil(high)}%`;
  return tenths < 1 ? "roughly 10% or less" : tenths > 9 ? "roughly 90% or more" : `roughly ${10 * tenths}%`;
}

// In a battle the odds are those after the option that is pointed at, which may be to run away.
/** @param {Table} table */
export function choiceInBattle({ pointer, words }) {
  const { option } = pointer.target;
  return option ? `After “${words.plain(option.label)}”` : "After that choice";
}

/** @param {Parts} known */
export function oddsInBrief({ forecast, is_working }) {
  if (!forecast) return is_working ? "Working out the odds…" : "";
  const [ours, theirs] = forecast.losses.map((each) => each.toFixed(1));
  return `An attack wins ${chance(forecast)}. Likely losses: ${ours} attacking, ${theirs} defending.`;
}

/** @param {Table} table */
export function drawOdds(table) {
  const { forecast, outcomes, is_working } = table.pointer.known;
  if (forecast) return drawForecast(table, forecast, Boolean(is_working));
  if (outcomes) return drawOutcomes(outcomes);
  return is_working ? html`<p class="odds quiet">Working out the odds…</p>` : nothing;
}

/** @param {Table} table @param {Forecast} forecast @param {boolean} isWorking */
function drawForecast(table, forecast, isWorking) {
  const { words, position } = table;
  const { subject, attackers, defenders, wins, interval: [low, high], losses, fought, trials } = forecast;
  return html`<div class="odds">
    <h3>${position.battle ? choiceInBattle(table) : words.plain(subject)}</h3>
    <p class="chance"><b>${chance(forecast)}</b> that ${position.battle ? "the attack" : attackers ? `an attack by ${attackers}` : "an attack"} wins <meter value=${wins} max="100"></meter></p>
    ${when(defenders && !position.battle, () => html`<p>Defending: ${words.plain(defenders)}.</p>`)}
    <p>Likely losses over the whole battle: <b>${losses[0].toFixed(1)}</b> attacking, <b>${losses[1].toFixed(1)}</b> defending.</p>
    ${when(fought < ALWAYS_FOUGHT, () => html`<p>It is fought only ${rounded(fought)} of the time.</p>`)}
    <small>From ${trials} trials with the usual choices${isWorking ? ", so far" : ""}. The truth is likely within ${Math.floor(low)}% to ${Math.ceil(high)}%.</small>
  </div>`;
}

// For a game that does not say what winning a battle is.
/** @param {Outcomes} all */
function drawOutcomes({ subject, outcomes, exact, basis, anything_else }) {
  const rest = outcomes.slice(MOST_OUTCOMES).reduce((sum, { percent }) => sum + percent, 0);
  return html`<div class="odds"><h3>${subject || "The odds"}</h3>
    <table>${outcomes.slice(0, MOST_OUTCOMES).map(({ outcome, odds, percent, interval }) => html`<tr>
      <td>${exact ? "" : "about\u00a0"}${rounded(percent, odds === "1")}</td>
      <th>${outcome}${when(interval, ([low, high]) => html` <small>(${Math.floor(low)}% to ${Math.ceil(high)}%)</small>`)}</th></tr>`)}</table>
    <small>${when(rest, () => `Rarer results come to ${rounded(rest)}.`)} If everyone takes the usual choices. ${basis}
      ${exact ? "" : `Anything else: at most ${Math.ceil(anything_else)}%.`}</small></div>`;
}
