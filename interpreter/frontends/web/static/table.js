// A game in play. The server sends a whole view whenever it changes, and this draws it.

import { Refusal, caller } from "./api.js";
import { drawChoices } from "./choices.js";
import { counterIcon, grouped } from "./counters.js";
import { button, dialog, html, replace, svg } from "./dom.js";
import { drawInvitation, drawProposal, drawWishes } from "./distance.js";
import { drawLog } from "./log.js";
import { GameMap } from "./map.js";
import { Mending } from "./mending.js";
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
    this.openFolds = new Set();
    this.mending = new Mending(this);
    this.linesRead = Infinity;
    document.addEventListener("visibilitychange", () => this.noteRead());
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
        if (error.status === 404) return replace(document.body, this.notice);
        if (this.view) this.view.mark = null;
        await new Promise((wake) => setTimeout(wake, RETRY));
        continue;
      }
      if (!this.view && view.first_unread && view.first_unread < view.log_length) {
        this.linesRead = this.firstMissed = view.first_unread;
      }
      if (view.mark !== this.view?.mark) this.draw(view);
    }
  }

  noteRead() {
    const { seat, log_length: lines } = this.view ?? {};
    if (document.hidden || this.firstMissed || seat == null || this.noted === `${seat} ${lines}`) return;
    this.noted = `${seat} ${lines}`;
    this.call("read", { lines }).catch(() => {});
  }

  warn(message) {
    replace(this.notice, html("pre", { class: "trouble" }, message));
  }

  // The choices stay dim after a move, until the view that follows it.
  async act(action, given, isMove = false) {
    this.choices.inert = isMove;
    try {
      return await this.call(action, { ticket: this.view.ticket, ...given });
    } catch (error) {
      this.choices.inert = false;
      if (error.status !== 409) this.warn(error.message);
    }
  }

  choose(option, always = false) {
    this.linesRead = this.view.log_length;
    this.firstMissed = null;
    this.act("choose", { option: option.id, always }, true);
  }

  goBack(correction) {
    if (this.view.needs_agreement || confirm("Go back? The game as it stands is kept among the saves.")) this.act("correct", correction);
  }

  fold(title, children) {
    const toggled = () => (box.open ? this.openFolds.add(title) : this.openFolds.delete(title));
    const box = html("details", { open: this.openFolds.has(title), ontoggle: toggled }, html("summary", {}, title), children);
    return box;
  }

  redraw() {
    this.draw(this.view);
  }

  // A move lies at its start until that is picked, and then at its end.
  offers() {
    const options = this.view.decision?.options ?? [];
    return this.moves ?? options.map((option) => (option.start ? { ...option, ...option.start, move: option } : option));
  }

  beginMove(moves) {
    this.moves = moves;
    this.map.setOffers(this.offers());
    this.drawDecision({ ...this.view.decision, options: moves ?? this.view.decision.options }, Boolean(moves));
  }

  optionsAt(place, thing) {
    const here = this.offers().filter((option) => place && option.place === place);
    const exact = here.filter((option) => thing && option.counter?.id === thing);
    return exact.length ? exact : here;
  }

  pick(place, thing) {
    if (this.mending.isOn) return this.mending.pick(place, thing);
    const options = this.optionsAt(place, thing);
    if (options.some((option) => option.move)) this.beginMove(options.map((option) => option.move ?? option));
    else if (options.length === 1) this.choose(options[0]);
    else if (options.length) this.drawDecision({ ...this.view.decision, options }, true);
    else if (this.moves) {
      this.beginMove(null);
      this.pick(place, thing);
    } else if (place) this.point(place, thing);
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
    this.moves = null;
    this.pointAtOption();
    if (view.log && !this.isStepping) this.drawPosition(view);
    this.map.setOffers(this.mending.isOn || this.isStepping ? [] : this.offers());
    this.choices.inert = false;
    replace(this.notice,
      view.fault && [html("pre", { class: "trouble" }, view.fault), html("p", {}, button("Try again", () => this.act("retry")))],
      view.is_edited && !view.proposal && html("p", {}, "The rule files have changed. ", button("Use the new rules…", () => this.revise())),
      this.firstMissed && html("p", {}, "Play has gone on since you last looked. ", button("Step through it", () => this.stepThrough(this.firstMissed))),
      drawProposal(view, this),
      view.verdict && html("p", {}, view.verdict),
    );
    document.body.dataset.mark = view.mark;
    if (this.isStepping || this.choices.contains(this.mending.isOn ? this.mending.input : null)) return;
    if (this.mending.isOn) replace(this.choices, this.mending.draw(view));
    else if (view.decision) this.drawDecision(view.decision);
    else replace(this.choices, this.waiting(view), this.extras(view));
    if (hadFocus && document.activeElement !== this.map.frame) this.choices.querySelector("h2")?.focus();
    this.log.scrollTop = this.log.scrollHeight; // The choices may have taken some of its room.
    this.noteRead();
  }

  drawPosition(position) {
    const { title, headline, steps, players, to_play, board, stacks, trays, log, log_length } = position;
    document.title = `${this.view.decision ? "• " : ""}${title}`;
    replace(this.header,
      this.view.is_screen && html("a", { href: "./" }, "chitlang"),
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
    const first = log_length - log.length;
    const drawn = JSON.stringify([this.view.seat, log_length, log.at(-1), this.linesRead]);
    if (drawn === this.drawnLog) return; // A line that is open stays so.
    this.drawnLog = drawn;
    const goBack = this.view.can_correct && ((n) => this.goBack({ sort: "line", line: first + n }));
    replace(this.log, drawLog(log, log_length - this.linesRead, (n) => this.call("why", { line: first + n }), goBack, this.view.book));
    this.log.scrollTop = this.log.scrollHeight;
  }

  tray({ title, counters }) {
    const open = this.openTrays.get(title) ?? (this.map.element.hidden && counters.length <= OPEN_TRAY);
    const piece = ([counter, count]) =>
      html("span", {
        title: counter.title,
        onclick: () => this.mending.isOn && this.mending.pick(null, counter.id),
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
    const widen = isNarrowed && button("Show all the options", () => this.beginMove(null));
    replace(this.choices, drawChoices(decision, actions), widen, this.extras(this.view));
  }

  waiting({ over, winners, players, to_play, next_at_screen, fault, proposal }) {
    const heading = (text) => html("h2", { tabindex: -1 }, text);
    if (over) {
      const names = winners.map((seat) => players[seat].title).join(" and ");
      return [heading(names ? `The game is won by ${names}.` : "The game is a draw."), button("Step through the game", () => this.stepThrough(0)), " ", button("Download its record", () => this.download())];
    }
    if (next_at_screen !== null) {
      const { title } = players[next_at_screen];
      return [heading(`Pass the screen to ${title}.`), button(`I am ${title}`, () => this.act("ready", {}, true), { class: "main" })];
    }
    return heading(fault || proposal ? "Play has stopped for now." : `Waiting for ${players[to_play]?.title ?? "another player"}…`);
  }

  extras(view) {
    const { can_undo, can_delegate, can_correct, over, habits, seed_hash, has_referee, is_referee } = view;
    const habit = ([kind, prompt]) => html("li", {}, prompt, " ", button("Ask me again", () => this.act("forget", { kind })));
    return [
      drawInvitation(view, this),
      Object.keys(habits).length > 0 && this.fold("Answered for you", html("ul", {}, Object.entries(habits).map(habit))),
      view.wishes?.is_away && html("p", { class: "quiet" }, "The computer answers for you in other players' turns."),
      this.fold(is_referee ? "You are the referee" : "More", [
        can_correct && html("div", { class: "buttons" },
          !over && button("Mend the position", () => this.mending.start()),
          button("Undo turn", () => this.goBack({ sort: "turn" })),
        ),
        drawWishes(view, this),
        has_referee && !is_referee && html("p", {}, "This game has a referee, who can mend it without asking."),
        html("p", { class: "link quiet" }, "Keep this hash of the dice's seed, to check them when the game is over: ", html("code", {}, seed_hash)),
      ]),
      html("div", { class: "extras" },
        can_undo && button("Undo", () => this.act("undo", {}, true)),
        can_delegate && button("Set up for me", () => this.act("delegate", {}, true)),
      ),
    ];
  }

  async download() {
    const answer = await this.act("record");
    if (answer) html("a", { href: URL.createObjectURL(new Blob([answer.text])), download: "game.json" }).click();
  }

  async stepThrough(line) {
    const slider = html("input", { type: "range", min: 0, value: 0, "aria-label": "Step of the game" });
    const show = async (step = slider.valueAsNumber) => {
      const asked = (this.asked = step);
      const position = await this.call("history", { step, line }).catch((error) => this.warn(error.message));
      if (!position || asked !== this.asked) return;
      Object.assign(slider, { max: position.last, value: position.step });
      this.drawPosition(position);
    };
    const leave = async () => {
      await show(Number(slider.max));
      this.firstMissed = this.isStepping = null;
      this.redraw();
    };
    slider.addEventListener("input", () => show());
    replace(this.choices, html("h2", {}, "The game, step by step"), slider,
      html("div", { class: "extras" }, button("Back", () => show(slider.valueAsNumber - 1)), button("Next", () => show(slider.valueAsNumber + 1)), button(this.view.over ? "See the result" : "Back to the game", leave)),
    );
    this.isStepping = true;
    this.map.setOffers([]);
    slider.focus();
    await show(null);
  }

  async revise() {
    const ways = await this.act("revise");
    if (!ways) return;
    const way = ({ report, is_possible }, title, from_start) => [
      html("h3", {}, title),
      html("pre", {}, report),
      is_possible && button(title, () => this.act("amend", { from_start }).then(() => box.close()), { class: !from_start && "main" }),
    ];
    const box = dialog("The new rules", ways.error ? html("pre", {}, ways.error) : [
      way(ways.now, "Use them from now on", false),
      way(ways.start, "Replay from the start", true),
      html("p", {}, "Before a replay, the game as it stands is kept among the saves."),
    ]);
  }
}
