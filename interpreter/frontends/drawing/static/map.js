// The map: stacks, the places on offer, and pointing at them by mouse or keyboard.

import { COUNTER, drawCounter, grouped, tally } from "./counters.js";
import { button, html, replace, svg } from "./dom.js";
import { drawGround } from "./ground.js";
import { shapesOf } from "./shapes.js";
import { Viewport } from "./viewport.js";

const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const DWELL = 350;
const SHOWN_DEEP = 4;
const FAN_WIDTH = 6;
const READABLE = 1.05;

export class GameMap {
  // `listener` hears `pick(place, thing)` and `point(place, thing, [x, y])`.
  constructor(listener) {
    this.listener = listener;
    [this.ground, this.offers, this.stacks, this.cursor, this.fan] = ["ground", "offers drawn", "stacks", "drawn", "fan"].map((name) => svg("g", { class: name }));
    const world = svg("g", {}, this.ground, this.offers, this.stacks, this.cursor, this.fan);
    const label = "The map. Arrow keys move, Enter chooses, and plus and minus zoom.";
    this.frame = svg("svg", { class: "map", tabindex: 0, role: "application", "aria-label": label }, world);
    this.viewport = new Viewport(this.frame, world, (event) => event.detail < 2 && listener.pick(...this.under(event)));
    this.frame.addEventListener("pointerover", (event) => this.pointAt(...this.under(event)));
    this.frame.addEventListener("pointerleave", () => this.pointAt());
    this.frame.addEventListener("keydown", (event) => this.press(event));
    const zoom = (text, name, action) => button(text, action, { "aria-label": name, title: name });
    this.element = html("div", { class: "board" }, this.frame,
      html("div", { class: "zoom" },
        zoom("+", "Zoom in", () => this.viewport.zoom(1.4)),
        zoom("−", "Zoom out", () => this.viewport.zoom(1 / 1.4)),
        zoom("□", "Show the whole map", () => this.viewport.fit(this.ground.getBBox())),
      ),
    );
  }

  under({ target }) {
    return [target.closest("[data-place]")?.dataset.place, target.closest("[data-thing]")?.dataset.thing];
  }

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

  setStacks(stacks) {
    this.contents = stacks;
    const draw = this.board.shape === "areas" ? spread : piled;
    replace(this.stacks, Object.entries(stacks).map(([id, counters]) =>
      svg("g", { "data-place": id, transform: `translate(${this.shapes.get(id).centre})` }, draw(counters)),
    ));
    replace(this.fan);
  }

  setOffers(options) {
    const offered = options.filter((option) => this.shapes.has(option.place));
    const places = [...new Map(offered.map((option) => [option.place, option])).values()];
    const isEverywhere = places.length > 400;
    replace(this.offers, places.map(({ place: id, label, is_default }) => {
      const { path, centre: [x, y], place } = this.shapes.get(id);
      const note = label.startsWith(`${place.title}, `) ? label.slice(place.title.length + 2).split(",")[0] : "";
      const style = ["offer", is_default && "usual", isEverywhere && "faint"].filter(Boolean).join(" ");
      return [svg("path", { class: style, d: path, "data-offer": id }), note.length < 9 && svg("text", { class: "cost", x, y: y + 21 }, note)];
    }));
    for (const stack of this.stacks.children) {
      stack.classList.toggle("on-offer", offered.some((option) => option.place === stack.dataset.place));
    }
    this.home = (offered.find((option) => option.is_default) ?? offered[0])?.place;
    if (this.home) this.bringIntoView(places.map((option) => option.place));
  }

  // It moves only if none of them can be seen, or the counters are too small to read.
  bringIntoView(ids) {
    const { viewport } = this;
    const isTiny = this.board.shape === "hexes" && viewport.scale < READABLE && !this.hasZoomed;
    if (!isTiny && ids.some((id) => viewport.shows(this.shapes.get(id).centre))) return;
    this.hasZoomed = true;
    viewport.centre(this.shapes.get(this.home ?? ids[0]).centre, isTiny ? READABLE : viewport.scale);
  }

  pointAt(place, thing) {
    if (place === this.place && thing === this.thing) return;
    const isAnother = place !== this.place;
    Object.assign(this, { place, thing });
    replace(this.cursor, place && svg("path", { class: "cursor", d: this.shapes.get(place).path }));
    if (isAnother) replace(this.fan);
    clearTimeout(this.timer);
    this.listener.point();
    if (!place) return;
    this.timer = setTimeout(() => {
      if (!this.fan.firstChild) this.fanOut(place);
      this.listener.point(place, thing, this.viewport.onScreen(this.shapes.get(place).centre));
    }, DWELL);
  }

  fanOut(id) {
    const counters = this.contents[id] ?? [];
    if (counters.length < 2 || this.board.shape === "areas") return;
    const [columns, rows] = [Math.min(counters.length, FAN_WIDTH), Math.ceil(counters.length / FAN_WIDTH)];
    const [pitch, scale] = [COUNTER + 4, Math.max(1, 1.35 / this.viewport.scale)];
    const top = -(rows - 0.5) * pitch;
    const at = (n) => `translate(${(n % FAN_WIDTH) * pitch} ${top + pitch / 2 + Math.floor(n / FAN_WIDTH) * pitch})`;
    replace(this.fan, svg("g", { "data-place": id, transform: `translate(${this.shapes.get(id).centre}) scale(${scale})` },
      svg("rect", { class: "tray", x: -pitch / 2 - 3, y: top - 3, width: columns * pitch + 6, height: rows * pitch + 6, rx: 6 }),
      counters.map((counter, n) => drawCounter(counter, { transform: at(n) })),
    ));
  }

  press(event) {
    const zoom = { "+": 1.4, "=": 1.4, "-": 1 / 1.4 }[event.key];
    if (zoom) this.viewport.zoom(zoom);
    else if (event.key === "Enter" && this.place) this.listener.pick(this.place);
    else if (event.key in ARROWS) this.step(ARROWS[event.key]);
    else return;
    event.preventDefault();
    event.stopPropagation();
  }

  // To the nearest place that lies that way. Going across hexes keeps to one row.
  step([dx, dy]) {
    let next = this.place ? undefined : (this.home ?? this.board.places[0].id);
    let best = Infinity;
    for (const [id, { centre }] of this.place ? this.shapes : []) {
      const from = this.shapes.get(this.place).centre;
      const [x, y] = [centre[0] - from[0], centre[1] - from[1]];
      const [onward, aside] = [x * dx + y * dy, x * dy + y * dx];
      const score = onward + 1.2 * Math.abs(aside) + 0.01 * Math.abs(aside + (this.drift ?? 0));
      if (onward > 1 && score < best) [best, next] = [score, id];
    }
    if (!next) return;
    const [from, to] = [this.place ?? next, next].map((id) => this.shapes.get(id).centre);
    this.drift = (to[0] - from[0]) * dy + (to[1] - from[1]) * dx;
    if (!this.viewport.shows(to)) this.viewport.centre(to);
    this.pointAt(next, this.contents[next]?.[0].id);
  }
}

function piled(counters) {
  const shown = counters.slice(0, SHOWN_DEEP);
  const shift = (n) => 2.5 * n - 1.25 * (shown.length - 1);
  const layers = shown.map((counter, n) => drawCounter(counter, { transform: `translate(${shift(n)} ${shift(n)})` }));
  return [layers.reverse(), tally(counters.length, 19, -19)];
}

function spread(counters) {
  const groups = grouped(counters);
  const columns = Math.min(groups.length, 3);
  return groups.map(([counter, count], n) => {
    const at = `translate(${((n % 3) - (columns - 1) / 2) * 58} ${16 + Math.floor(n / 3) * 58}) scale(1.3)`;
    return svg("g", { transform: at }, drawCounter(counter), tally(count, 17, 17));
  });
}
