// The whole log, under a heading for each step of play. A line lights its places, and opens to show its rule.

import { button, when } from "./controls.js";
import { html, render } from "./lit-html.js";
import { reasons } from "./reasons.js";

/** @import { Explanation, Line } from "./sent.js" */
/** @import { Table } from "./table.js" */

const AT_THE_FOOT = 30;

/** @param {Table} table @param {string} text With each place as a link to the map, and a die as a die. */
export function drawText(table, text) {
  const [, before = text, die] = text.match(/^(.*: rolled )(\d+)$/s) ?? [];
  const pieces = table.words.pieces(before).map(({ words, place }) => {
    const show = (/** @type {Event} */ event) => {
      event.preventDefault();
      table.map.goTo(place);
    };
    return place ? html`<span class="where" @click=${show}>${words}</span>` : words;
  });
  return [pieces, when(die, () => html`<b class="die">${die}</b>`)];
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
    render(lines.map((line, n) => this.drawLine(line, n, lines[n - 1])), this.element);
    this.keepUp();
  }

  /** @param {Line} line @param {number} n @param {Line | undefined} above */
  drawLine(line, n, above) {
    const { table } = this;
    const { text, step, citation } = line;
    const light = () => table.pointer.light(table.words.places(text));
    if (!this.texts.has(line)) this.texts.set(line, drawText(table, text));
    return html`${when(step && step !== above?.step, () => html`<h3>${step}</h3>`)}
      <details class=${n >= table.linesSeen ? "line new" : "line"} @toggle=${() => this.explain(line, n)}>
        <summary @pointerenter=${light} @focus=${light}><span class="said">${this.texts.get(line)}${when(citation !== above?.citation, () => html`<cite>${citation}</cite>`)}</span></summary>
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
    this.element.querySelectorAll(".line")[n]?.scrollIntoView({ block: "nearest" });
  }
}
