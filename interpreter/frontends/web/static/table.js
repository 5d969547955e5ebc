// A game in play. The server sends a whole view whenever it changes, and this draws it.

import { Refusal, caller } from "./api.js";
import { drawChoices } from "./choices.js";
import { counterIcon, grouped } from "./counters.js";
import { button, dialog, html, replace, svg } from "./dom.js";
import { drawLog } from "./log.js";
import { GameMap } from "./map.js";
import { Tips } from "./tips.js";

const RETRY = 1000;
const DWELL = 300;
const OPEN_TRAY = 12;

export function showTable(key) {
  new Table(caller("table", key)).follow();
}

class Table {
  constructor(call) {
    this.call = call;
    this.tips = new Tips(call);
    this.map = new GameMap({ pick: (...at) => this.pick(...at), point: (...at) => this.point(...at) });
    this.header = html("header");
    this.players = html("ul", { class: "players" });
    this.notice = html("div", { class: "notice", role: "alert" });
    this.choices = html("section", { class: "choices", "aria-live": "polite", "aria-label": "Your decision" });
    this.trays = html("section", { class: "trays" });
    this.log = html("section", { class: "log", "aria-label": "Log", tabindex: 0 });
    this.openTrays = new Map();
    this.linesRead = Infinity;
    const stage = html("div", { class: "stage" }, this.map.element, this.tips.element);
    const side = html("aside", {}, this.players, this.notice, this.choices, this.trays, this.log);
    replace(document.body, html("main", { class: "table" }, this.header, stage, side));
  }

  async follow() {
    for (;;) {
      let view;
      try {
        view = await this.call("view", { mark: this.view?.mark, board: this.map.board?.mark });
      } catch (error) {
        this.warn(error instanceof Refusal ? error.message : "The server is not answering. Waiting for it…");
        if (error.status === 404) return;
        if (this.view) this.view.mark = null;
        await new Promise((wake) => setTimeout(wake, RETRY));
        continue;
      }
      if (view.mark !== this.view?.mark) this.draw(view);
    }
  }

  warn(message) {
    replace(this.notice, html("pre", { class: "trouble" }, message));
  }

  async act(action, given) {
    this.choices.inert = true;
    try {
      await this.call(action, { ticket: this.view.ticket, ...given });
    } catch (error) {
      this.choices.inert = false;
      if (error.status !== 409) this.warn(error.message);
    }
  }

  choose(option, always = false) {
    this.linesRead = this.view.log_length;
    this.act("choose", { option: option.id, always });
  }

  optionsAt(place, thing) {
    const here = this.view.decision?.options.filter((option) => place && option.place === place) ?? [];
    const exact = here.filter((option) => thing && option.counter?.id === thing);
    return exact.length ? exact : here;
  }

  pick(place, thing) {
    const options = this.optionsAt(place, thing);
    if (options.length === 1) this.choose(options[0]);
    else if (options.length) this.drawDecision({ ...this.view.decision, options }, true);
    else if (place) this.point(place, thing);
  }

  point(place, thing, [x] = [0]) {
    if (!place) return this.tips.hide();
    const options = this.optionsAt(place, thing);
    this.tips.element.classList.toggle("right", x < this.map.frame.clientWidth / 2);
    this.tips.show({ place, thing, option: options.length === 1 && options[0].id });
  }

  pointAtOption(option) {
    clearTimeout(this.timer);
    this.tips.hide();
    if (option) this.timer = setTimeout(() => this.tips.show({ thing: option.counter?.id, option: option.id }), DWELL);
  }

  draw(view) {
    const hadFocus = this.choices.inert || this.choices.contains(document.activeElement);
    this.view = view;
    this.pointAtOption();
    this.drawPosition(view);
    this.map.setOffers(view.decision?.options ?? []);
    this.choices.inert = false;
    replace(this.notice,
      view.fault && html("pre", { class: "trouble" }, view.fault),
      view.is_edited && html("p", {}, "The rule files have changed. ", button("Replay under the new rules", () => this.revise())),
    );
    if (view.decision) this.drawDecision(view.decision);
    else replace(this.choices, this.waiting(view), this.extras(view));
    if (hadFocus && document.activeElement !== this.map.frame) this.choices.querySelector("h2")?.focus();
    this.log.scrollTop = this.log.scrollHeight; // The choices may have taken some of its room.
    document.body.dataset.mark = view.mark;
  }

  drawPosition(position) {
    const { title, headline, steps, players, to_play, board, stacks, trays, log, log_length } = position;
    document.title = `${this.view.decision ? "• " : ""}${title}`;
    replace(this.header,
      html("a", { href: "./" }, "chitlang"),
      html("h1", {}, title),
      html("p", {}, headline),
      html("ol", { class: "steps" }, steps.slice(-3).map((step) => html("li", {}, step))),
      html("a", { href: this.view.book, target: "rulebook", class: "book" }, "Rulebook"),
    );
    replace(this.players, players.map((player, seat) =>
      html("li", { "aria-current": seat === to_play && "true" },
        svg("svg", { viewBox: "0 0 1 1", "aria-hidden": "true" }, svg("rect", { width: 1, height: 1, fill: player.colour || "#e9e0c8" })),
        html("b", {}, player.title),
        html("span", {}, player.caption),
        html("small", {}, seat === this.view.seat ? "you" : this.view.who[seat] === "human" ? "" : "computer"),
      ),
    ));
    if (board && board.mark !== this.map.board?.mark) this.map.setBoard(board, players);
    this.map.setStacks(stacks);
    replace(this.trays, trays.map((tray) => this.tray(tray)));
    replace(this.log, drawLog(log, log_length - this.linesRead, (n) => this.call("why", { line: log_length - log.length + n }), this.view.book));
    this.log.scrollTop = this.log.scrollHeight;
  }

  tray({ title, counters }) {
    const open = this.openTrays.get(title) ?? (this.map.element.hidden && counters.length <= OPEN_TRAY);
    const piece = ([counter, count]) =>
      html("span", {
        title: counter.title,
        onpointerenter: () => this.tips.show({ thing: counter.id }),
        onpointerleave: () => this.tips.hide(),
      }, counterIcon(counter), count > 1 && `×${count}`);
    const box = html("details", { open, ontoggle: () => this.openTrays.set(title, box.open) },
      html("summary", {}, `${title} (${counters.length})`),
      grouped(counters).map(piece),
    );
    return box;
  }

  drawDecision(decision, isNarrowed = false) {
    const actions = { choose: (...given) => this.choose(...given), point: (option) => this.pointAtOption(option) };
    const widen = isNarrowed && button("Show all the options", () => this.drawDecision(this.view.decision));
    replace(this.choices, drawChoices(decision, actions), widen, this.extras(this.view));
  }

  waiting({ over, winners, players, to_play, next_at_screen, fault }) {
    const heading = (text) => html("h2", { tabindex: -1 }, text);
    if (over) {
      const names = winners.map((seat) => players[seat].title).join(" and ");
      return [heading(names ? `The game is won by ${names}.` : "The game is a draw."), button("Step through the game", () => this.stepThrough())];
    }
    if (next_at_screen !== null) {
      const { title } = players[next_at_screen];
      return [heading(`Pass the screen to ${title}.`), button(`I am ${title}`, () => this.act("ready"), { class: "main" })];
    }
    return heading(fault ? "The game cannot go on." : `Waiting for ${players[to_play]?.title ?? "another player"}…`);
  }

  extras({ can_undo, can_delegate, habits, links, players }) {
    const link = ([seat, key]) => {
      const href = `${location.origin}/#table=${key}`;
      return html("p", { class: "link" }, `${players[seat].title}: `, html("a", { href, target: "_blank" }, href));
    };
    const habit = ([kind, prompt]) => html("li", {}, prompt, " ", button("Ask me again", () => this.act("forget", { kind })));
    return [
      html("div", { class: "extras" },
        can_undo && button("Undo", () => this.act("undo")),
        can_delegate && button("Set up for me", () => this.act("delegate")),
      ),
      Object.keys(habits).length > 0 && html("details", {}, html("summary", {}, "Answered for you"), html("ul", {}, Object.entries(habits).map(habit))),
      Object.keys(links).length > 0 && [html("p", {}, "Send each person their own link. Whoever has it plays that seat."), Object.entries(links).map(link)],
    ];
  }

  async stepThrough() {
    const slider = html("input", { type: "range", min: 0, value: 0, "aria-label": "Step of the game" });
    const show = async (step = slider.valueAsNumber) => {
      const asked = (this.asked = step);
      const position = await this.call("history", { step }).catch((error) => this.warn(error.message));
      if (!position || asked !== this.asked) return;
      Object.assign(slider, { max: position.last, value: position.step });
      this.drawPosition(position);
    };
    const leave = async () => {
      await show(Number(slider.max));
      this.draw(this.view);
    };
    slider.addEventListener("input", () => show());
    replace(this.choices, html("h2", {}, "The game, step by step"), slider,
      html("div", { class: "extras" }, button("Back", () => show(slider.valueAsNumber - 1)), button("Next", () => show(slider.valueAsNumber + 1)), button("See the result", leave)),
    );
    slider.focus();
    await show(0);
  }

  async revise() {
    try {
      const { report, can_accept } = await this.call("revise");
      const accept = () => this.act("revise", { accept: true }).then(() => box.close());
      const box = dialog("Under the new rules", html("pre", {}, report),
        can_accept && [html("p", {}, "The game as it stands now stays among the saved games."), button("Play on under them", accept, { class: "main" })],
      );
    } catch (error) {
      this.warn(error.message);
    }
  }
}
