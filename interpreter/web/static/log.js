// The log, under a heading for each step of play. A line opens to show its rule, and what led to it.

import { html } from "./dom.js";
import { citation, reasons } from "./tips.js";

function words(text) {
  const [, before, die] = text.match(/^(.*): rolled (\d+)$/) ?? [];
  return die ? [`${before}: rolled `, html("b", { class: "die" }, die)] : text;
}

// `why(n)` asks about the nth of these lines.
export function drawLog(lines, newLines, why) {
  return lines.map(({ text, step, rule }, n) => {
    const style = n >= lines.length - newLines ? "line new" : "line";
    const isRepeat = rule?.citation === lines[n - 1]?.rule?.citation;
    const cited = rule?.citation && !isRepeat && html("cite", {}, rule.citation.split(",")[0]);
    const explain = ({ target }) => why(n).then(({ parts }) => {
      target.append(reasons(parts) || "");
      target.scrollIntoView({ block: "nearest" });
    }, () => {});
    const line = html("details", { class: style }, html("summary", {}, html("span", {}, words(text), cited)), rule && html("p", {}, rule.summary, citation(rule)));
    line.addEventListener("toggle", explain, { once: true });
    return [step && step !== lines[n - 1]?.step && html("h3", {}, step), line];
  });
}
