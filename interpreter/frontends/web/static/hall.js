// The start page: a new game, or a saved one.

import { caller, inWords } from "./api.js";
import { inputOf, select, tick, when } from "./controls.js";
import { html, render } from "./lit-html.js";
import { drawSaves, titled } from "./saves.js";

/** @import { Contents, Scenario } from "./sent.js" */

const SEATS = [
  ["human", "A person"],
  ["planner", "Computer"],
  ["greedy", "Computer, never looking ahead"],
  ["search", "Computer, thinking longer"],
  ["random", "Computer, at random"],
];

export class Hall {
  /** @type {Contents} */ contents = { games: [], saves: [] };
  /** @type {{ title: string, has_goals: boolean, scenarios: Scenario[] } | undefined} */ rules;
  order = { game: "", scenario: "", mods: /** @type {string[]} */ ([]), seats: ["human"], is_shared: true, has_referee: false };
  /** @type {Record<string, string>} Those that have been changed. */ options = {};
  trouble = "";
  requests = 0;
  isOpening = false;

  /** @param {string} key */
  constructor(key) {
    this.call = caller("hall", key);
  }

  // Gives the answer, or nothing if there was trouble.
  /** @param {string} action */
  async ask(action, given = {}) {
    Object.assign(this, { trouble: "", requests: this.requests + 1 });
    this.draw();
    const answer = await this.call(action, given).catch((error) => void (this.trouble = inWords(error)));
    this.requests--;
    return answer;
  }

  async open() {
    this.contents = (await this.ask("contents")) ?? this.contents;
    if (this.contents.games.length) this.pick(this.contents.games[0]);
    else this.draw();
  }

  /** @param {Contents["games"][0]} game */
  pick({ name, mods }) {
    Object.assign(this, { rules: undefined, options: {} });
    Object.assign(this.order, { game: name, scenario: "", seats: ["human"] });
    return this.useMods(mods.filter((mod) => mod.is_on).map((mod) => mod.name));
  }

  /** @param {string[]} mods */
  async useMods(mods) {
    this.order.mods = mods;
    const rules = await this.ask("describe", { game: this.order.game, mods });
    if (this.order.mods === mods) this.rules = rules ?? this.rules;
    this.change();
  }

  get scenario() {
    return this.rules?.scenarios.find((each) => each.name === this.order.scenario) ?? this.rules?.scenarios[0];
  }

  /** @param {Partial<Hall["order"]>} more */
  change(more = {}, players = this.order.seats.length) {
    const order = Object.assign(this.order, more);
    const { scenario } = this;
    if (scenario) {
      const length = scenario.players.includes(players) ? players : scenario.players[0];
      // With no goals to go by, only a search plays well.
      const usual = this.rules?.has_goals ? "planner" : "search";
      Object.assign(order, { scenario: scenario.name, seats: Array.from({ length }, (_, seat) => order.seats[seat] ?? usual) });
    }
    this.draw();
  }

  /** @param {string} action @param {object} given */
  async goToTable(action, given) {
    if (this.isOpening) return;
    this.isOpening = true;
    const answer = await this.ask(action, given);
    if (answer) location.hash = `table=${answer.key}`;
    else this.isOpening = false;
    this.draw();
  }

  start() {
    const known = Object.entries(this.options).filter(([name]) => this.scenario?.options.some((each) => each.name === name));
    return this.goToTable("start", { order: { ...this.order, options: Object.fromEntries(known) } });
  }

  /** @param {string} name */
  async delete(name) {
    this.contents = (await this.ask("delete", { name })) ?? this.contents;
    this.draw();
  }

  draw() {
    const { contents, scenario, order } = this;
    document.body.classList.toggle("busy", this.requests > 0);
    render(html`<main class="hall"><h1>chitlang</h1>
      <section>
        <div class="games">${contents.games.map((game) =>
          html`<button type="button" aria-pressed=${game.name === order.game} @click=${() => this.pick(game)}>${titled(game.name)}</button>`)}</div>
        ${scenario ? this.drawSetting(scenario) : when(this.requests, () => html`<p>Reading the rules…</p>`)}
        <div class="start">
          <pre class="trouble" role="alert">${this.trouble}</pre>
          ${when(scenario, () => html`<button type="button" class="main" ?disabled=${this.isOpening || this.requests > 0} @click=${() => this.start()}>Start the game</button>`)}
        </div>
      </section>
      ${drawSaves(this)}
    </main>`, document.body);
  }

  /** @param {Scenario} scenario */
  drawSetting(scenario) {
    const { order, rules } = this;
    const mods = this.contents.games.find((game) => game.name === order.game)?.mods ?? [];
    const group = (/** @type {string} */ title, /** @type {unknown[]} */ fields) => when(fields.length, () => html`<fieldset><legend>${title}</legend>${fields}</fieldset>`);
    return html`<h2>${rules?.title}</h2>
      ${select("Scenario", rules?.scenarios.map((each) => [each.name, each.title]) ?? [], scenario.name, (name) => {
        this.options = {};
        this.change({ scenario: name });
      })}
      ${when(scenario.introduction, (text) => html`<p class="introduction">${text}</p>`)}
      ${select("Players", scenario.players.map((n) => [String(n), String(n)]), String(order.seats.length), (n) => this.change({}, Number(n)))}
      ${order.seats.map((who, seat) => select(`Seat ${seat + 1}`, SEATS, who, (now) => this.change({ seats: order.seats.with(seat, now) })))}
      ${tick("Give each person a private link, instead of sharing this screen", !order.is_shared, (isOn) => this.change({ is_shared: !isOn }))}
      ${when(!order.is_shared, () => tick("Give one to a referee too, who can mend the position without asking", order.has_referee, (has_referee) => this.change({ has_referee })))}
      ${group("Options", scenario.options.map((option) => this.drawOption(option)))}
      ${group("House rules", mods.map(({ name, title }) =>
        tick(title, order.mods.includes(name), (isOn) => this.useMods(isOn ? [...order.mods, name] : order.mods.filter((each) => each !== name)))))}`;
  }

  /** @param {Scenario["options"][0]} option */
  drawOption({ name, title, is_switch, choices, value: usual }) {
    const value = this.options[name] ?? usual;
    const set = (/** @type {string} */ text) => {
      this.options[name] = text;
      this.draw();
    };
    if (is_switch) return tick(title, value === "yes", (isOn) => set(isOn ? "yes" : "no"));
    if (choices.some(([each]) => each === usual)) return select(title, choices, value, set);
    const typed = (/** @type {Event} */ event) => set(inputOf(event).value || (usual === "nothing" ? usual : ""));
    return html`<label class="field wide"><span>${title}</span>
      <input size="8" .value=${usual === "nothing" && value === usual ? "" : value} @input=${typed}></label>`;
  }
}
