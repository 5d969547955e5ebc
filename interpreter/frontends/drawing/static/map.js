// The map with its stacks, and pointing at it by mouse, finger or keyboard.

import { html, replace, svg } from "./dom.js";
import { drawGround } from "./ground.js";
import { shapesOf } from "./shapes.js";
import { drawStack } from "./stacks.js";
import { Viewport } from "./viewport.js";

/** @import { Board, Counter, Owner, Place, Point, Shape } from "./drawn.js" */
/**
 * @typedef {object} Listener
 * @property {(place?: string, thing?: string, isTouch?: boolean) => void} pick
 * @property {(place?: string, thing?: string) => void} point
 * @property {(place?: string, thing?: string) => boolean} [lift] Says whether a stack can be dragged.
 * @property {(place?: string) => void} [drop]
 */

/** @type {Record<string, Point>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
/** @type {Record<string, number>} */
const ZOOMS = { "+": 1.4, "=": 1.4, "-": 1 / 1.4 };
const READABLE = 1.05;
const ROOM = 90;

/** @param {EventTarget | null} target */
function under(target) {
  const [place, thing] = ["data-place", "data-thing"].map((name) =>
    (target instanceof Element && target.closest(`[${name}]`)?.getAttribute(name)) || undefined);
  return /** @type {const} */ ([place, thing]);
}

export class GameMap {
  /** @type {Board | undefined} */ board;
  /** @type {Map<string, Shape & { place: Place }>} */ shapes = new Map();
  /** @type {Record<string, Counter[]>} */ contents = {};
  /** @type {string | undefined} */ place;
  /** @type {string | undefined} */ thing;
  /** @type {string[]} The places that the keyboard jumps between. */ stops = [];
  drift = 0;
  wasReadable = false;

  /** @param {Listener} listener */
  constructor(listener) {
    this.listener = listener;
    this.ground = svg("g", { class: "ground" });
    this.beneath = svg("g", { class: "drawn" });
    this.stacks = svg("g", { class: "stacks" });
    this.cursor = svg("g", { class: "drawn" });
    this.above = svg("g", { class: "drawn" });
    this.carried = svg("g", { class: "drawn carried" });
    const world = svg("g", {}, this.ground, this.beneath, this.cursor, this.stacks, this.above, this.carried);
    const label = "The map. Arrow keys move, N goes to the next place on offer, Enter chooses, and plus and minus zoom.";
    this.frame = svg("svg", { class: "map", tabindex: 0, role: "application", "aria-label": label }, world);
    let isTouch = false;
    this.viewport = new Viewport(this.frame, world, {
      click: (event) => (isTouch || event.detail < 2) && listener.pick(...under(event.target), isTouch),
      grab: (event) => this.grab(event),
      drag: (event) => this.drag(event),
    });
    this.frame.addEventListener("pointerdown", (event) => (isTouch = event.pointerType === "touch"));
    this.frame.addEventListener("pointerover", (event) => event.pointerType === "touch" || this.pointAt(...under(event.target)));
    this.frame.addEventListener("pointerleave", (event) => event.pointerType === "touch" || this.pointAt());
    this.frame.addEventListener("keydown", (event) => this.press(event));
    /** @type {(text: string, name: string, onclick: () => void) => Element} */
    const zoom = (text, name, onclick) => html("button", { type: "button", onclick, "aria-label": name, title: name }, text);
    this.element = html("div", { class: "board" }, this.frame,
      html("div", { class: "zoom" },
        zoom("+", "Zoom in", () => this.viewport.zoom(1.4)),
        zoom("−", "Zoom out", () => this.viewport.zoom(1 / 1.4)),
        zoom("□", "Show the whole map", () => this.viewport.fit(this.ground.getBBox())),
      ),
    );
  }

  /** @param {Board} board @param {Owner[]} players */
  setBoard(board, players) {
    const isFirst = !this.board;
    const shapes = shapesOf(board);
    this.board = board;
    this.shapes = new Map(board.places.map((place, n) => [place.id, { ...shapes[n], place }]));
    this.element.hidden = !board.places.length;
    this.frame.classList.toggle("regions", board.shape === "areas");
    this.frame.classList.toggle("at-sea", Boolean(board.squares?.flat().includes(-1)));
    replace(this.ground, drawGround(board, shapes, players));
    if (isFirst && board.places.length) this.viewport.fit(this.ground.getBBox());
  }

  /** @param {Record<string, Counter[]>} stacks @param {Owner[]} players */
  setStacks(stacks, players = []) {
    this.contents = stacks;
    replace(this.stacks, Object.entries(stacks).map(([id, counters]) => {
      const shape = this.shapes.get(id);
      return shape && counters.length > 0 && svg("g", { "data-place": id }, drawStack(counters, shape, players));
    }));
  }

  // It moves only if none of them can be seen, or the counters have always been too small to read.
  /** @param {string[]} ids */
  bringIntoView(ids) {
    const { viewport } = this;
    const centres = ids.flatMap((id) => this.shapes.get(id) ?? []).map((shape) => shape.centre);
    this.wasReadable ||= viewport.scale >= READABLE;
    const isTiny = this.board?.shape === "hexes" && !this.wasReadable;
    if (!centres.length || (!isTiny && centres.some((centre) => viewport.shows(centre)))) return;
    if (viewport.whole && !isTiny) return viewport.fit(viewport.whole);
    this.wasReadable = true;
    viewport.centre(centres[0], isTiny ? READABLE : viewport.scale);
  }

  // On a small screen, a stack at the edge has its moves out of sight.
  /** @param {string} [id] */
  makeRoomRound(id = "") {
    const centre = this.contents[id]?.length && this.shapes.get(id)?.centre;
    if (centre && !this.viewport.whole && !this.viewport.shows(centre, ROOM)) this.viewport.centre(centre);
  }

  /** @param {string} [place] @param {string} [thing] */
  pointAt(place, thing) {
    if (place === this.place && thing === this.thing) return;
    Object.assign(this, { place, thing });
    replace(this.cursor, place && svg("path", { class: "cursor", d: this.shapes.get(place)?.path }));
    this.listener.point(place, thing);
  }

  /** @param {PointerEvent} event */
  grab({ target }) {
    const counter = target instanceof Element && target.closest(".counter");
    if (!(counter && this.listener.lift?.(...under(target)))) return false;
    replace(this.carried, counter.cloneNode(true));
    return true;
  }

  // A finger's events all go to where it began, so what lies under it has to be looked up.
  /** @param {PointerEvent} event */
  drag(event) {
    const [place] = under(document.elementFromPoint(event.clientX, event.clientY));
    this.carried.setAttribute("transform", `translate(${this.viewport.inWorld(event)})`);
    this.pointAt(place);
    if (event.type === "pointermove") return;
    replace(this.carried);
    this.listener.drop?.(event.type === "pointerup" ? place : undefined);
  }

  /** @param {KeyboardEvent} event */
  press(event) {
    const { key } = event;
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (key in ZOOMS) this.viewport.zoom(ZOOMS[key]);
    else if (key === "Enter" && this.place) this.listener.pick(this.place);
    else if (key.toLowerCase() === "n") this.goTo(this.stops[(this.stops.indexOf(this.place ?? "") + 1) % this.stops.length]);
    else if (key in ARROWS) this.goTo(this.neighbour(ARROWS[key]));
    else return;
    event.preventDefault();
  }

  /** @param {string} [id] */
  goTo(id) {
    if (!(id && this.shapes.has(id))) return;
    this.bringIntoView([id]);
    this.pointAt(id, this.contents[id]?.[0]?.id);
  }

  // The nearest place that lies that way. Going across hexes keeps to one row.
  /** @param {Point} way */
  neighbour([dx, dy]) {
    const from = this.shapes.get(this.place ?? "")?.centre;
    if (!from) return this.stops[0] ?? this.board?.places[0].id;
    /** @type {{ score: number, id?: string, aside: number }} */
    let best = { score: Infinity, aside: 0 };
    for (const [id, { centre }] of this.shapes) {
      const [x, y] = [centre[0] - from[0], centre[1] - from[1]];
      const [onward, aside] = [x * dx + y * dy, x * dy + y * dx];
      const score = onward + 1.2 * Math.abs(aside) + 0.01 * Math.abs(aside + this.drift);
      if (onward > 1 && score < best.score) best = { score, id, aside };
    }
    this.drift = best.aside;
    return best.id;
  }
}
