// What appears when the player points at something: figures, refusals and odds.

import { html, replace } from "./dom.js";
import { reasons } from "./reasons.js";

const MOST_OUTCOMES = 7;

function refusal({ text, parts }) {
  const bare = (part) => (part.parts.length || !part.source?.summary ? part : { ...part, text: "" });
  return html("div", { class: "refusal" }, html("b", {}, text), reasons(parts.map(bare)));
}

// Only what is certain is shown as 0% or 100%.
function rounded(percent, isCertain) {
  const whole = Math.round(percent);
  return isCertain ? `${whole}%` : whole < 1 ? "<1%" : whole > 99 ? ">99%" : `${whole}%`;
}

function oddsTable({ subject, outcomes, exact, basis, anything_else: anythingElse }) {
  const row = ({ outcome, odds, percent, interval }) =>
    html("tr", {},
      html("td", {}, `${exact ? "" : "about\u00a0"}${rounded(percent, odds === "1")}`),
      html("td", {}, html("meter", { value: percent, max: 100 })),
      html("th", {}, outcome, interval && html("small", {}, ` (${Math.floor(interval[0])}% to ${Math.ceil(interval[1])}%)`)));
  const rest = outcomes.slice(MOST_OUTCOMES);
  const others = { outcome: "Other results", percent: rest.reduce((sum, { percent }) => sum + percent, 0) };
  const unseen = exact ? "" : ` Anything else: at most ${Math.ceil(anythingElse)}%.`;
  return html("div", { class: "odds" },
    html("b", {}, subject || "The odds"),
    html("table", {}, outcomes.slice(0, MOST_OUTCOMES).map(row), rest.length > 0 && row(others)),
    html("small", {}, `If everyone takes the usual choices. ${basis}${unseen}`),
  );
}

export class Tips {
  constructor(call) {
    this.call = call;
    this.element = html("div", { class: "tip", role: "status", hidden: true });
  }

  hide() {
    this.showing = null;
    this.element.hidden = true;
  }

  // Each part arrives when it is ready, and is dropped if the pointer has moved on.
  show({ place, thing, option }) {
    const showing = (this.showing = [html("div"), html("div"), html("div")]);
    const part = (n, action, given, draw) =>
      this.call(action, given).then((answer) => {
        if (this.showing !== showing || !answer) return;
        replace(showing[n], draw(answer));
        replace(this.element, showing);
        this.element.hidden = false;
      }, () => {});
    const described = ({ title, caption, refusal: refused, figures }) => [
      html("h3", {}, title),
      caption && html("p", {}, caption),
      refused && refusal(refused),
      figures.map(({ text, figure, parts }) => html("div", {}, html("b", {}, figure), html("small", {}, ` ${text}`), reasons(parts))),
    ];
    if (place) part(0, "about", { id: place }, described);
    if (thing) part(1, "about", { id: thing }, described);
    if (option) part(2, "odds", { option }, oddsTable);
  }
}
