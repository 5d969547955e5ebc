// The whole log, under a heading for each step of play. A line lights its places, and opens to show its rule.

import { button, when } from "./controls.js";
import { html, render } from "./lit-html.js";
import { reasons } from "./reasons.js";

/** @import { Explanation, Line } from "./sent.js" */
/** @import { Table } from "./table.js" */

const AT_THE_FOOT = 30;
const ROLL = /^(.*): rolled (\d+)$/s;

// Each line alone, but dice that one rule throws in a row go together.
/** @param {Line[]} lines */
export function runsOf(lines) {
  /** @type {Line[][]} */
  const runs = [];
  const sort = (/** @type {Line | undefined} */ line) => line && ROLL.test(line.text) && `${line.citation}/${line.step}/${line.text.split(" ")[0]}`;
  for (const [n, line] of lines.entries()) {
    if (sort(line) && sort(line) === sort(lines[n - 1])) runs[runs.length - 1].push(line);
    else runs.push([line]);
  }
  return runs;
}

/** @param {Table} table @param {Line[]} run What its rolls' labels begin with is said once. */
export function drawRun(table, run) {
  const rolls = run.map(({ text }) => text.match(ROLL) ?? []);
  if (!rolls[0].length) return drawText(table, run[0].text);
  const labels = rolls.map(([, label]) => table.words.pieces(label).flatMap(({ words, place }) => (place ? [words] : words.split(/(?<= )/))));
  const shared = labels[0].findIndex((word, n) => labels.some((other) => other[n] !== word));
  const die = (/** @type {number} */ n) => html`<b class="die">${rolls[n][2]}</b>`;
  if (labels.every((each) => each.join("") === labels[0].join(""))) return [drawText(table, `${rolls[0][1]}: rolled`), rolls.map((_, n) => [" ", die(n)])];
  const isRepeat = (/** @type {number} */ n) => n > 0 && rolls[n][1] === rolls[n - 1][1];
  return labels.map((words, n) => [isRepeat(n) ? "" : [n ? ", " : "", drawText(table, words.slice(n && Math.max(shared, 0)).join(""))], " ", die(n)]);
}

/** @param {Table} table @param {string} text With each place as a link to the map. */
function drawText(table, text) {
  return table.words.pieces(text).map(({ words, place }) => {
    const show = (/** @type {Event} */ event) => {
      event.preventDefault();
      table.map.goTo(place);
    };
    return place ? html`<span class="where" @click=${show}>${words}</span>` : words;
  });
}

export class Log {
  element = Object.assign(document.createElement("div"), { className: "log", tabIndex: 0, role: "log", ariaLabel: "Log", ariaLive: "off" });
  /** @type {WeakMap<Line, Explanation[]>} */ explained = new WeakMap();
  /** @type {WeakMap<Line, unknown>} */ texts = new WeakMap();
  // It follows play only while it is read at its foot.
  follows = true;

  /** @param {Table} table */
  constructor(table) {
    this.table = table;
    const { element } = this;
    element.addEventListener("scroll", () => {
      if (element.clientHeight) this.follows = element.scrollHeight - element.scrollTop - element.clientHeight < AT_THE_FOOT;
    });
    element.addEventListener("pointerleave", () => table.pointer.light([]));
    new ResizeObserver(() => this.keepUp()).observe(element);
  }

  keepUp() {
    if (this.follows) this.element.scrollTop = this.element.scrollHeight;
  }

  draw() {
    const { lines } = this.table;
    let count = 0;
    render(runsOf(lines).map((run) => this.drawLine(run, (count += run.length) - run.length)), this.element);
    this.keepUp();
  }

  /** @param {Line[]} run @param {number} n */
  drawLine(run, n) {
    const { table } = this;
    const [line, last, above] = [run[0], run[run.length - 1], table.lines[n - 1]];
    const { turn, step, citation } = line;
    const light = () => table.pointer.light(run.flatMap(({ text }) => table.words.places(text)));
    if (!this.texts.has(last)) this.texts.set(last, drawRun(table, run));
    return html`${when(step && (step !== above?.step || turn !== above.turn), () => html`<h3>${turn && `${turn} › `}${step}</h3>`)}
      <details data-line=${n} class=${n + run.length > table.linesSeen ? "line new" : "line"} @toggle=${() => this.explain(line, n)}>
        <summary @pointerenter=${light} @focus=${light}><span class="said">${this.texts.get(last)}${when(citation !== above?.citation, () => html`<cite>${citation}</cite>`)}</span></summary>
        ${when(this.explained.get(line), (parts) => [
          reasons(table, parts),
          when(table.view.can_correct, () => button("Go back to before this", () => table.goBack({ sort: "line", line: n }))),
        ])}
      </details>`;
  }

  /** @param {Line} line @param {number} n */
  async explain(line, n) {
    if (this.explained.has(line)) return;
    this.follows = false;
    const { parts } = await this.table.call("why", { line: n }).catch(() => ({ parts: [] }));
    this.explained.set(line, parts);
    this.draw();
    this.element.querySelector(`[data-line="${n}"]`)?.scrollIntoView({ block: "nearest" });
  }
}
