// A referee's edit, typed or made by pointing at the table.

import { button, html, replace } from "./dom.js";

export class Mending {
  constructor(table) {
    this.table = table;
    this.isOn = false;
    this.input = html("input", { "aria-label": "The edit", spellcheck: "false", onkeydown: (event) => event.key === "Enter" && this.make() });
    this.hint = html("p");
    this.found = html("div", { class: "options" });
  }

  start() {
    this.isOn = true;
    this.input.value = "";
    this.offer(null, null);
    this.table.redraw();
  }

  stop() {
    this.isOn = false;
    this.table.redraw();
  }

  draw({ needs_agreement }) {
    return [
      html("h2", { tabindex: -1 }, "Mend the position"), this.hint, this.input,
      html("div", { class: "buttons" }, button(needs_agreement ? "Ask the others" : "Make the edit", () => this.make(), { class: "main" }), button("Cancel", () => this.stop())),
      this.found,
    ];
  }

  pick(place, thing) {
    if (this.held && place) this.offer(this.held, place);
    else if (thing || place) this.offer(thing || place, null, thing);
  }

  async offer(id, to, held) {
    this.held = held;
    const answer = await this.table.call("edits", { id, to }).catch((error) => this.table.warn(error.message));
    if (!answer) return;
    const { title, edits } = answer;
    const use = ({ text }) => {
      this.input.value = text;
      this.input.focus();
      this.input.setSelectionRange(text.indexOf("= ") + 2, text.length);
    };
    if (to && edits.length) use(edits[0]);
    this.hint.textContent = to ? (edits.length ? "" : `${title} cannot be put there.`)
      : held ? `Click where ${title} should be, or change a field.`
      : "Click a counter or a place, change a field, or type a line of the rules' language.";
    replace(this.found, (to ? [] : edits).map((edit) => button(edit.text, () => use(edit), { title: edit.about })));
  }

  async make() {
    if (await this.table.act("correct", { sort: "edit", text: this.input.value })) this.stop();
  }
}
