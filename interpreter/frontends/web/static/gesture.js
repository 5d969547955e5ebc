// Turns clicks on counters and places into answers. The server says which of them are only a draft.

import { lookOf } from "./counters.js";

/** @import { Answer, Decision, Option, Spot } from "./sent.js" */
/** @import { Table } from "./table.js" */

/** @type {WeakMap<Option[], string | undefined>} */
const origins = new WeakMap();

/** @param {Option} option It names no place, but one may be asked for next. */
const isOrder = (option) => !option.place && !option.is_bare;

export class Gesture {
  /** @type {Decision | null} */ draft = null;
  /** @type {Option[] | null} Those at one place, or the moves that start at one. */ narrowed = null;
  /** @type {string | null} The ticket of a decision that has been answered. */ spent = null;
  /** @type {Option[]} What else could be done at the place last clicked. */ leads = [];
  /** @type {string | undefined} A risky place that has been tapped once. */ tapped;
  /** @type {string | undefined} The last counter clicked in a group. */ anchor;
  queue = Promise.resolve();
  waiting = 0;
  isHabit = false;
  search = "";

  /** @param {Table} table */
  constructor(table) {
    this.table = table;
  }

  get decision() {
    const { view, playback, mending } = this.table;
    return playback.isOn || mending.isOn ? null : (this.draft ?? view.decision);
  }

  get isSpent() {
    return this.spent !== null && this.spent === this.table.view.ticket;
  }

  get isBegun() {
    return Boolean(this.draft || this.narrowed);
  }

  get options() {
    return this.decision ? (this.narrowed ?? this.decision.options) : [];
  }

  // The place from which something has been picked up.
  get held() {
    return this.origin ?? this.draft?.earlier[0]?.place;
  }

  // Where the moves on offer start, if that is one place.
  get origin() {
    const { options } = this;
    if (!origins.has(options)) {
      const starts = new Set(options.flatMap((option) => option.start?.place ?? []));
      origins.set(options, starts.size === 1 ? [...starts][0] : undefined);
    }
    return origins.get(options);
  }

  // A move lies at its start until that is picked, and then at its end.
  /** @param {Option} option @returns {Spot} */
  spotOf(option) {
    return (!this.origin && option.start) || option;
  }

  /** @param {string} [place] @param {string} [thing] */
  optionsAt(place, thing, options = this.options) {
    const here = options.filter((option) => place && (this.spotOf(option).place === place || option.with?.includes(place)));
    const { contents, board } = this.table.map;
    const counter = board?.shape === "areas" && contents[place ?? ""]?.find((each) => thing && each.id === thing);
    const alike = here.filter((option) => {
      const own = this.spotOf(option).counter;
      return counter && own && lookOf(own) === lookOf(counter);
    });
    return alike.length ? alike : here;
  }

  reset() {
    Object.assign(this, { draft: null, narrowed: null, leads: [], tapped: undefined, anchor: undefined, isHabit: false, search: "" });
  }

  cancel() {
    this.inTurn(() => this.reset());
  }

  // A click that comes before the last has been answered is about what that one will show.
  /** @param {() => unknown} work */
  inTurn(work) {
    const { ticket } = this.table.view;
    this.waiting++;
    this.queue = this.queue.then(async () => {
      try {
        if (this.decision && !this.isSpent && ticket === this.table.view.ticket) await work();
      } finally {
        this.waiting--;
        this.table.draw();
      }
    });
    this.table.draw();
  }

  // It does away with the decision on show, which must take no click meanwhile.
  /** @param {"undo" | "delegate"} action */
  async spend(action) {
    const { table } = this;
    if (this.isSpent) return;
    this.spent = table.view.ticket;
    table.draw();
    if (!(await table.act(action))) this.spent = null;
    table.draw();
  }

  /** @param {Answer[]} answers @param {"pick" | "run_on" | "choose"} action */
  async send(answers, action = "pick") {
    const { table } = this;
    const [{ view }, { ticket }, isOwnTurn] = [table, table.view, this.decision?.is_own_turn];
    const reply = await table.act(action, { answers, always: this.isHabit });
    if (!reply) return;
    if (!reply.decision) {
      this.spent = ticket;
      table.hasActed(view, Boolean(isOwnTurn));
    } else if (ticket === table.view.ticket) {
      Object.assign(this, { draft: reply.decision.answers.length ? reply.decision : null, narrowed: null, leads: [], tapped: undefined, search: "" });
    }
  }

  /** @param {Option} option */
  take(option, before = this.decision?.answers ?? []) {
    return this.send(option.answers ?? [...before, option.id], this.isHabit && option.is_default ? "choose" : "pick");
  }

  /** @param {Option} option A second click on one that is picked puts it back. */
  choose(option) {
    this.inTurn(() => {
      const { picked = [], answers = [] } = this.decision ?? {};
      const at = option.counter && picked.findLast((each) => each.id === option.id)?.at;
      const offered = option.answers ? option : this.options.find((each) => each.id === option.id);
      if (offered) return this.take(offered);
      if (at != null) return this.send(answers.toSpliced(at, 1));
    });
  }

  confirm() {
    this.inTurn(() => this.send(this.decision?.answers ?? [], "choose"));
  }

  runOn() {
    this.inTurn(() => this.send(this.decision?.answers ?? [], "run_on"));
  }

  back() {
    this.inTurn(() => this.send(this.decision?.answers.slice(0, -1) ?? []));
  }

  // The first click picks that counter alone. Later ones add or remove it, or with Shift a range.
  /** @param {string} id @param {boolean} isRange */
  toggle(id, isRange) {
    this.regroup((all, chosen) => {
      const [from, to] = [all.indexOf(this.anchor ?? id), all.indexOf(id)].sort((a, b) => a - b);
      const isFirst = this.anchor === undefined;
      this.anchor = id;
      if (isFirst) return [id];
      if (isRange) return [...chosen, ...all.slice(Math.max(from, 0), to + 1)];
      return chosen.includes(id) ? chosen.filter((each) => each !== id) : [...chosen, id];
    });
  }

  selectAll() {
    this.regroup((all) => ((this.anchor = ""), all));
  }

  /** @param {(all: string[], chosen: string[]) => string[]} change */
  regroup(change) {
    this.inTurn(() => {
      const { group, answers = [] } = this.decision ?? {};
      return group && this.send([...answers.slice(0, group.at), change(group.counters.map((each) => each.id ?? ""), group.chosen)]);
    });
  }

  /** @param {string} [place] @param {string} [thing] A finger cannot point, so it taps a risky place twice. */
  clickAt(place, thing, isTouch = false) {
    this.inTurn(async () => {
      const { view, words } = this.table;
      const here = this.optionsAt(place, thing);
      const isRisky = here.length === 1 && (here[0].caution || words.notes(here[0].label).warnings);
      if (isTouch && isRisky && this.tapped !== place) return (this.tapped = place);
      if (here.length) return this.pickAmong(here, this.decision?.answers);
      if (place && place === this.held) return this.reset();
      const fresh = this.decision?.picked.length ? [] : (view.decision?.options ?? []);
      const others = fresh.filter((option) => place && (option.start ?? option).place === place);
      if (this.narrowed?.[0].counter && !others.length) {
        // A pile has been clicked, and then a place: its top counter is meant to go there.
        await this.take(this.narrowed[0]);
        const onward = this.isSpent ? [] : this.optionsAt(place);
        return onward.length && this.pickAmong(onward);
      }
      if (!(others.length && this.isBegun)) return place && this.findLeads(place);
      this.reset();
      return this.pickAmong(this.optionsAt(place, thing));
    });
  }

  /** @param {Option[]} options @param {Answer[]} [before] */
  pickAmong(options, before) {
    const pile = options.map((each) => each.counter?.id ?? "");
    if (pile.length > 1 && pile.every((id) => options[0].with?.includes(id))) return this.send([...(before ?? this.decision?.answers ?? []), pile]);
    // A second click on a pile takes the first of what the first click showed.
    const isSure = options.length === 1 || options.length === this.narrowed?.length;
    if (isSure && this.spotOf(options[0]) === options[0]) return this.take(options[0], before);
    this.narrowed = options;
  }

  /** @param {string} place */
  async findLeads(place) {
    const hasOthers = this.decision?.options.some(isOrder);
    const reply = hasOthers && (await this.table.act("leads", { answers: this.decision?.answers, place }));
    this.leads = reply?.leads ?? [];
    if (reply && (reply.moves.length || this.narrowed?.[0].answers)) this.narrowed = reply.moves.length ? reply.moves : null;
  }

  /** @param {string} [place] @param {string} [thing] */
  lift(place, thing) {
    if (place && place === this.held) return true;
    const fresh = this.decision && !this.decision.picked.length ? (this.table.view.decision?.options ?? []) : [];
    const { map, view } = this.table;
    const mayLead = fresh.some(isOrder) && map.contents[place ?? ""]?.some((each) => each.seat === view.seat);
    if (!mayLead && !fresh.some((option) => place && (option.start ?? option).place === place)) return false;
    this.cancel();
    this.clickAt(place, thing);
    return true;
  }

  /** @param {string} [place] If it cannot go there, it stays picked up. */
  drop(place) {
    this.inTurn(() => {
      const here = this.held ? this.optionsAt(place) : [];
      return here.length && this.pickAmong(here);
    });
  }
}
