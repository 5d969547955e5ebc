// A game in play. This holds what the page knows, and draws whatever of it has changed.

import { Refusal, caller, inWords } from "./api.js";
import { Connection } from "./connection.js";
import { Gesture } from "./gesture.js";
import { drawTable } from "./layout.js";
import { html, render } from "./lit-html.js";
import { Log } from "./log.js";
import { GameMap } from "./map.js";
import { Mending } from "./mending.js";
import { Overlay } from "./overlay.js";
import { Playback } from "./playback.js";
import { Pointer } from "./pointer.js";
import { Gazetteer } from "./words.js";

/** @import { Battle, Position, View } from "./sent.js" */

const STALE = 409;
const LINES_TO_A_BATTLE = 3;

export class Table {
  view = /** @type {View} */ (/** @type {unknown} */ (null));
  words = new Gazetteer(null);
  // How long the log was when the player last acted, and whose turn it was.
  actedAt = Infinity;
  /** @type {string | undefined} */ actedIn;
  /** @type {View["stacks"]} As they were when the player last acted in their own turn. */ ownStacks = {};
  /** @type {Map<string, unknown[]>} What each part was last drawn from. */ drawn = new Map();
  // The lines after these are news: they are marked in the log, and drawn on the map.
  linesSeen = Infinity;
  trouble = "";
  tab = "Play";

  /** @param {string} key */
  constructor(key) {
    this.call = caller("table", key);
    this.gesture = new Gesture(this);
    this.pointer = new Pointer(this);
    this.playback = new Playback(this);
    this.mending = new Mending(this);
    this.log = new Log(this);
    this.map = new GameMap({
      pick: (place, thing, isTouch) => this.pick(place, thing, isTouch),
      point: (place, thing) => this.pointer.point({ place, thing }),
      lift: (place, thing) => this.gesture.lift(place, thing),
      drop: (place) => this.gesture.drop(place),
    });
    this.overlay = new Overlay(this);
    this.connection = new Connection(key, this);
    this.connection.open();
    document.addEventListener("keydown", (event) => event.key === "Escape" && this.escape());
    document.addEventListener("visibilitychange", () => this.view && this.noteRead());
  }

  /** @returns {Position} */
  get position() {
    return this.playback.past ?? this.view;
  }

  // One that the player's last answer led to stays on show once it is over, as its lines alone.
  /** @returns {Battle | undefined} */
  get battle() {
    const { position, view, playback, gesture, actedAt } = this;
    const first_line = view.log.slice(actedAt, actedAt + LINES_TO_A_BATTLE).find((line) => line.battle !== null && line.turn === this.actedIn)?.battle;
    if (position.battle || playback.isOn || gesture.isBegun || first_line == null) return position.battle ?? undefined;
    return { title: view.log[first_line].battle_title ?? "", sides: [], first_line };
  }

  // A turn that has nothing left in it ends by itself, and the next may open with the same question.
  get isNewTurn() {
    const { view: { log, turn, decision }, actedAt } = this;
    return decision?.is_own_turn && log.slice(actedAt).some((line) => line.turn && line.turn !== turn);
  }

  // The player's counters that have left the map while others played.
  get losses() {
    const { stacks, seat } = this.view;
    const left = new Set(Object.values(stacks).flat().map((each) => each.id));
    return Object.entries(this.ownStacks).flatMap(([place, counters]) =>
      counters.filter((each) => each.seat === seat && each.id && !left.has(each.id)).map((counter) => ({ place, counter })));
  }

  get lines() {
    const { past } = this.playback;
    return past ? this.view.log.slice(0, past.log) : this.view.log;
  }

  /** @param {number | null} linesRead */
  arrive(linesRead) {
    if (!this.view) this.linesSeen = linesRead || Infinity;
  }

  /** @param {View} view */
  show(view) {
    const old = this.view;
    if (view.ticket !== old?.ticket || !view.decision) this.gesture.reset();
    if (view.seat !== old?.seat || view.log.length < this.actedAt) this.actedAt = Infinity;
    // At a shared screen, what was explained to one person may be a secret from the next.
    if (view.seat !== old?.seat) [this.log.explained, this.ownStacks] = [new WeakMap(), {}];
    if (view.decision && view.ticket !== old?.ticket && this.tab === "Card") this.tab = "Play";
    Object.assign(this, { view, trouble: "", linesSeen: Math.min(this.linesSeen, view.log.length) });
    this.draw();
    if (!(view.decision || this.playback.isOn)) this.follow(view.log.slice(old?.log.length ?? -1));
    this.noteRead();
  }

  /** @param {string} message @param {boolean} isFinal */
  fail(message, isFinal) {
    if (this.view && !isFinal) this.warn(message);
    else render(html`<pre class="trouble" role="alert">${message}</pre>`, document.body);
  }

  /** @param {string} message */
  warn(message) {
    this.trouble = message;
    this.draw();
  }

  // Gives the answer, or nothing if there was trouble.
  /** @param {string} action */
  async act(action, given = {}) {
    this.trouble = "";
    try {
      return await this.call(action, { ticket: this.view.ticket, ...given });
    } catch (error) {
      if (!(error instanceof Refusal && error.status === STALE)) this.warn(inWords(error));
    }
  }

  /** @param {View} view The one that was answered. @param {boolean} isOwnTurn */
  hasActed({ log, battle, turn, stacks }, isOwnTurn) {
    if (isOwnTurn && !battle) [this.linesSeen, this.ownStacks] = [log.length, stacks];
    [this.actedAt, this.actedIn, this.log.follows] = [log.length, turn, true];
    this.draw();
  }

  noteRead() {
    const { seat, log } = this.view;
    if (!document.hidden && seat !== null && this.hasChanged("read", seat, log.length)) this.call("read", { lines: log.length }).catch(() => {});
  }

  /** @param {object} correction */
  goBack(correction) {
    if (this.view.needs_agreement || confirm("Go back? The game as it stands is kept among the saves.")) this.act("correct", correction);
  }

  /** @param {string} [place] @param {string} [thing] */
  pick(place, thing, isTouch = false) {
    if (this.mending.isOn) return this.mending.pick(place, thing);
    if (isTouch) {
      const isPlay = this.gesture.optionsAt(place).length || this.gesture.isBegun || !this.map.contents[place ?? ""]?.length;
      this.tab = isPlay && this.gesture.decision ? "Play" : "Card";
      this.map.pointAt(place, thing);
      if (!this.gesture.held) this.map.makeRoomRound(place);
    }
    this.gesture.clickAt(place, thing, isTouch);
  }

  /** @param {string} [thing] One that is not on the map. */
  pickThing(thing) {
    const option = this.gesture.options.find((each) => thing && each.counter?.id === thing);
    if (this.mending.isOn) this.mending.pick(undefined, thing);
    else if (option) this.gesture.choose(option);
    else this.inspect(thing);
  }

  /** @param {string} [thing] */
  inspect(thing) {
    if (!thing) return;
    this.pointer.rest({ thing });
    this.turnTo("Card");
  }

  /** @param {string} tab */
  turnTo(tab) {
    this.tab = tab;
    this.draw();
  }

  closeBattle() {
    this.actedAt = Infinity;
    this.draw();
  }

  escape() {
    if (document.querySelector("dialog, :popover-open")) return;
    if (this.playback.isOn) this.playback.stop();
    else if (this.mending.isOn) this.mending.stop();
    else this.gesture.cancel();
  }

  /** @param {View["log"]} lines The map goes to where they happened. */
  follow(lines) {
    const named = lines.map((line) => this.words.places(line.text)).findLast((places) => places.length);
    this.map.bringIntoView(named?.slice(-1) ?? []);
  }

  /** @param {string} part @param {unknown[]} basis */
  hasChanged(part, ...basis) {
    const old = this.drawn.get(part);
    this.drawn.set(part, basis);
    return basis.some((each, n) => each !== old?.[n]);
  }

  draw() {
    const { position, view, gesture, playback, map, overlay } = this;
    const board = position.board ?? map.board;
    const hadFocus = Boolean(document.activeElement?.closest(".choices"));
    const isNewBoard = board && board.mark !== map.board?.mark;
    if (isNewBoard) this.words = new Gazetteer(board);
    document.title = `${view.decision ? "• " : ""}${position.title}`;
    render(drawTable(this), document.body);
    if (isNewBoard) map.setBoard(board, position.players);
    if (this.hasChanged("position", position, this.linesSeen)) {
      map.setStacks(position.stacks, position.players);
      overlay.drawTraces(this.lines.slice(playback.past ? playback.firstLine : this.linesSeen));
      this.log.draw();
      if (playback.past) this.follow(this.lines.slice(playback.firstLine));
    }
    if (this.hasChanged("offers", position, this.linesSeen, gesture.decision, gesture.narrowed)) {
      overlay.drawOffers();
      this.pointer.refresh();
    }
    overlay.drawPointer();
    if (hadFocus && document.activeElement === document.body) /** @type {HTMLElement | null} */ (document.querySelector(".choices h2"))?.focus();
    document.body.dataset.mark = view.mark;
  }
}
