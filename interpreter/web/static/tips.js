// What appears when the player points at something: figures, refusals and odds.

import { html, replace } from "./dom.js";

const MOST_OUTCOMES = 7;

export function citation({ name, citation: cited, file, line, provenance, mod }) {
  const notes = [cited && `Rule ${cited}`, name, provenance, mod && `from the mod “${mod}”`, `${file}:${line}`];
  return html("small", {}, notes.filter(Boolean).join(" · "));
}

export function reasons(parts) {
  const reason = ({ text, source, parts: more }) =>
    html("li", {}, text, source?.summary && `: ${source.summary}`, source?.citation && html("cite", {}, source.citation), reasons(more));
  return parts.length > 0 && html("ul", {}, parts.map(reason));
}

function refusal({ text, parts }) {
  const rules = parts.filter((part) => part.text.endsWith("is forbidden"));
  const rule = ({ source }) => html("li", {}, source.summary, html("cite", {}, source.citation || source.name));
  const verdict = !rules.length ? "Out of reach, or not one of the choices" : text.endsWith("barred") ? "The ways to it are barred" : "Not allowed";
  return html("div", { class: "refusal" }, html("b", {}, verdict), rules.length > 0 && html("ul", {}, rules.map(rule)));
}

function oddsTable({ subject, outcomes, exact, samples, deals }) {
  const row = ({ outcome, percent }) =>
    html("tr", {}, html("td", {}, `${Math.round(percent)}%`), html("td", {}, html("meter", { value: percent, max: 100 })), html("th", {}, outcome));
  const method = exact ? "Exact" : `From ${samples} trials`;
  const rest = outcomes.slice(MOST_OUTCOMES).reduce((sum, { percent }) => sum + percent, 0);
  return html("div", { class: "odds" },
    html("b", {}, subject || "The odds"),
    html("table", {}, outcomes.slice(0, MOST_OUTCOMES).map(row), rest > 0 && row({ outcome: "Other results", percent: rest })),
    html("small", {}, `${method}, if everyone takes the usual choices${deals ? "; what is hidden is guessed" : ""}.`),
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
