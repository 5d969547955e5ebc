// The log, under a heading for each step of play. A line opens to show its rule.

import { html } from "./dom.js";
import { citation } from "./tips.js";

function words(text) {
  const [, before, die] = text.match(/^(.*): rolled (\d+)$/) ?? [];
  return die ? [`${before}: rolled `, html("b", { class: "die" }, die)] : text;
}

export function drawLog(lines, newLines) {
  return lines.map(({ text, step, rule }, n) => {
    const style = n >= lines.length - newLines ? "line new" : "line";
    const isRepeat = rule?.citation === lines[n - 1]?.rule?.citation;
    const cited = rule?.citation && !isRepeat && html("cite", {}, rule.citation.split(",")[0]);
    return [
      step && step !== lines[n - 1]?.step && html("h3", {}, step),
      html("details", { class: style }, html("summary", {}, words(text), cited), rule && html("p", {}, rule.summary, citation(rule))),
    ];
  });
}
