// A referee's edit, typed or made by pointing at the table.

import { button, inputOf } from "./controls.js";
import { html } from "./lit-html.js";

/** @import { Table } from "./table.js" */
/** @typedef {{ text: string, about: string }} Edit */

export class Mending {
  isOn = false;
  text = "";
  hint = "";
  /** @type {Edit[]} */ edits = [];
  /** @type {string | undefined} */ held;

  /** @param {Table} table */
  constructor(table) {
    this.table = table;
  }

  start() {
    Object.assign(this, { isOn: true, text: "" });
    return this.offer(null, null);
  }

  stop() {
    this.isOn = false;
    this.table.draw();
  }

  draw() {
    const typed = (/** @type {Event} */ event) => {
      this.text = inputOf(event).value;
      this.table.draw();
    };
    return html`<h2 tabindex="-1">Mend the position</h2><p>${this.hint}</p>
      <div class="options">
        <input id="edit" aria-label="The edit" spellcheck="false" .value=${this.text} @input=${typed}
          @keydown=${(/** @type {KeyboardEvent} */ event) => event.key === "Enter" && this.make()}>
        ${button(this.table.view.needs_agreement ? "Ask the others" : "Make the edit", () => this.make(), "main")}
        ${button("Cancel", () => this.stop())}
      </div>
      <div class="options">${this.edits.map((edit) => html`<button type="button" title=${edit.about} @click=${() => this.use(edit)}>${edit.text}</button>`)}</div>`;
  }

  /** @param {string} [place] @param {string} [thing] */
  pick(place, thing) {
    if (this.held && place) this.offer(this.held, place);
    else if (thing || place) this.offer(thing ?? place ?? null, null, thing);
  }

  /** @param {Edit} edit */
  use({ text }) {
    this.text = text;
    this.table.draw();
    const input = /** @type {HTMLInputElement} */ (document.getElementById("edit"));
    input.focus();
    input.setSelectionRange(text.indexOf("= ") + 2, text.length);
  }

  /** @param {string | null} id @param {string | null} to @param {string} [held] */
  async offer(id, to, held) {
    this.held = held;
    /** @type {{ title: string, edits: Edit[] }} */
    const { title, edits } = (await this.table.act("edits", { id, to })) ?? { edits: [] };
    this.edits = to ? [] : edits;
    this.hint = to ? (edits.length ? "" : `${title} cannot be put there.`)
      : held ? `Click where ${title} should be, or change a field.`
      : "Click a counter or a place, change a field, or type a line of the rules' language.";
    this.table.draw();
    if (to && edits.length) this.use(edits[0]);
  }

  async make() {
    if (await this.table.act("correct", { sort: "edit", text: this.text })) this.stop();
  }
}
