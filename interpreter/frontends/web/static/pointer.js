// What is being pointed at, and what the server has said of it so far.

/** @import { Option, Parts } from "./sent.js" */
/** @import { Table } from "./table.js" */
/** @typedef {{ place?: string, thing?: string, option?: Option }} Target */

const DWELL = 120;
const LONG_DWELL = 200;

export class Pointer {
  /** @type {Target} Where the pointer is. */ now = {};
  /** @type {Target} Where it last rested. Its card stays, so that the links on it can be reached. */ target = {};
  /** @type {Parts} */ known = {};
  /** @type {Parts} The routes of the draft in hand, and the costs beyond them. */ ways = {};
  /** @type {string[]} Places that are lit from the log. */ lit = [];
  timer = 0;

  /** @param {Table} table */
  constructor(table) {
    this.table = table;
  }

  /** @param {Target} target */
  point(target) {
    const here = this.table.gesture.optionsAt(target.place, target.thing);
    this.now = { option: here.length === 1 ? here[0] : undefined, ...target };
    clearTimeout(this.timer);
    const isSomething = target.place || target.thing || target.option;
    if (isSomething) this.timer = setTimeout(() => this.rest(this.now), DWELL);
    this.table.overlay.drawPointer();
  }

  /** @param {Target} target */
  rest(target) {
    const { connection, playback } = this.table;
    const isSamePlace = target.place && target.place === this.target.place;
    const known = (this.known = isSamePlace ? { place: this.known.place } : {});
    const hear = (/** @type {Parts} */ part) => {
      Object.assign(known, part);
      this.table.draw();
    };
    this.target = target;
    const about = { place: target.place ?? null, thing: target.thing ?? null, step: playback.past?.step ?? null };
    connection.ask("card", about, hear);
    for (const slow of ["detail", "odds"]) connection.callOff(slow);
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.inquire(target, about, hear), LONG_DWELL);
  }

  /** @param {Target} target @param {object} about @param {(part: Parts) => void} hear */
  inquire({ place, thing, option }, about, hear) {
    const { connection, gesture, view } = this.table;
    const draft = { ticket: view.ticket, answers: gesture.decision?.answers ?? [] };
    const isPlacing = gesture.options.some((each) => each.place && !each.counter);
    const inHand = [gesture.held, ...(gesture.draft?.earlier ?? []).map((each) => each.place)];
    const is_barred = isPlacing && place && !inHand.includes(place) && !gesture.optionsAt(place).length;
    if (is_barred || thing) connection.ask("detail", { ...about, ...draft, is_barred }, hear);
    // To pick up one's own stack starts no battle.
    const isOwn = !gesture.held && !view.battle && view.stacks[place ?? ""]?.every((each) => each.seat === view.seat);
    const isStep = option && !isOwn && gesture.spotOf(option) === option;
    // An option with no place, such as to attack now, is about the place that the draft began with, or that the prompt names.
    const [named = null] = this.table.words.places(gesture.decision?.prompt ?? "");
    const at = place ?? gesture.draft?.earlier.findLast((each) => each.place)?.place ?? named;
    const ahead = option?.answers && { answers: option.answers.slice(0, -1), option: option.answers.at(-1) };
    if (isStep) connection.ask("odds", { ...draft, place: at, option: option.id, ...ahead }, hear);
  }

  // The decision or the draft has changed, and with it what can be said.
  refresh() {
    const { connection, gesture, view, map } = this.table;
    const ways = (this.ways = {});
    if (gesture.draft && gesture.options.some((option) => option.place && !option.counter)) {
      connection.ask("ways", { ticket: view.ticket, answers: gesture.draft.answers }, (part) => {
        Object.assign(ways, part);
        this.table.draw();
      });
    } else connection.callOff("ways");
    const { place, thing } = map.place ? map : this.target;
    const stack = map.contents[place ?? ""];
    const isGone = place && !stack?.some((each) => each.id === thing);
    const here = gesture.optionsAt(place, thing);
    this.now = { place: map.place, option: gesture.optionsAt(map.place, map.thing)[0] };
    // A question about one counter opens its card.
    const [named, other] = gesture.options.some((each) => each.place || each.counter) ? [] : gesture.decision?.mentions ?? [];
    if (named?.id && !other && !map.place) return this.rest({ thing: named.id });
    this.rest({ place, thing: isGone ? stack?.[0]?.id : thing, option: here.length === 1 && place === map.place ? here[0] : undefined });
  }

  /** @param {string[]} places */
  light(places) {
    this.lit = places;
    this.table.overlay.drawPointer();
  }
}
