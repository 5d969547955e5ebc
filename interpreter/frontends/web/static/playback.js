// Steps through the game so far, or plays it back.

import { inWords } from "./api.js";
import { button, inputOf } from "./controls.js";
import { html } from "./lit-html.js";
import { drawRun, runsOf } from "./log.js";

/** @import { Past } from "./sent.js" */
/** @import { Table } from "./table.js" */

const PACE = 900;
const LINES_SHOWN = 3;

export class Playback {
  isOn = false;
  isPlaying = false;
  /** @type {Past | undefined} */ past;
  // The first line of the log that this step brought.
  firstLine = 0;
  asked = 0;
  timer = 0;

  /** @param {Table} table */
  constructor(table) {
    this.table = table;
  }

  /** @param {number} line It begins just before this line of the log. */
  start(line, isPlaying = false) {
    Object.assign(this, { isOn: true, isPlaying });
    return this.show(null, line);
  }

  stop() {
    clearTimeout(this.timer);
    Object.assign(this, { isOn: false, isPlaying: false, past: undefined, asked: this.asked + 1 });
    this.table.draw();
  }

  /** @param {number | null} step */
  async show(step, line = 0) {
    clearTimeout(this.timer);
    const asked = ++this.asked;
    const { table } = this;
    /** @type {Past | undefined} */
    const past = await table.call("history", { step, line, board: table.map.board?.mark }).catch((error) => table.warn(inWords(error)));
    if (!past || asked !== this.asked) return;
    this.firstLine = this.past?.step === past.step - 1 ? this.past.log : Math.max(0, past.log - 1);
    this.past = past;
    this.isPlaying &&= past.step < past.last;
    if (this.isPlaying) this.timer = setTimeout(() => this.show(past.step + 1), PACE);
    table.draw();
  }

  /** @param {number} step */
  goTo(step, isPlaying = false) {
    this.isPlaying = isPlaying;
    return this.show(step);
  }

  draw() {
    const { step = 0, last = 0 } = this.past ?? {};
    const { table } = this;
    const slid = (/** @type {Event} */ event) => this.goTo(inputOf(event).valueAsNumber);
    return html`<h2 tabindex="-1">The game, step by step</h2>
      <input type="range" aria-label="Step of the game" min="0" max=${last} .value=${String(step)} @input=${slid}>
      <div class="options">
        ${button("Back", () => this.goTo(step - 1))}
        ${button(this.isPlaying ? "Pause" : "Play", () => this.goTo(step + Number(!this.isPlaying), !this.isPlaying))}
        ${button("Next", () => this.goTo(step + 1))}
        ${button(table.view.over ? "See the result" : "Back to the game", () => this.stop(), "main")}
      </div>
      ${runsOf(table.lines.slice(this.firstLine)).slice(-LINES_SHOWN).map((run) => html`<div>${drawRun(table, run)}</div>`)}`;
  }
}
