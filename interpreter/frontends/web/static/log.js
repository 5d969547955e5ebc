// The log, under a heading for each step of play. A line opens to show its rule, and what led to it.

import { button, html } from "./dom.js";
import { reasons } from "./reasons.js";

function words(text) {
  const [, before, die] = text.match(/^(.*): rolled (\d+)$/) ?? [];
  return die ? [`${before}: rolled `, html("b", { class: "die" }, die)] : text;
}

// `why(n)` asks about the nth of these lines, and `goBack(n)`, if there is one, returns to before it.
export function drawLog(lines, newLines, why, goBack, book) {
  return lines.map(({ text, step, citation }, n) => {
    const style = n >= lines.length - newLines ? "line new" : "line";
    const cited = citation && citation !== lines[n - 1]?.citation && html("cite", {}, citation);
    const explain = ({ target }) => why(n).then(({ parts }) => {
      target.append(reasons(parts, book) || "");
    }, () => {}).then(() => {
      if (goBack) target.append(button("Go back to before this", () => goBack(n)));
      target.scrollIntoView({ block: "nearest" });
    });
    const line = html("details", { class: style }, html("summary", {}, html("span", {}, words(text), cited)));
    line.addEventListener("toggle", explain, { once: true });
    return [step && step !== lines[n - 1]?.step && html("h3", {}, step), line];
  });
}
