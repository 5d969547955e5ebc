// A counter, drawn 40 across about its centre.

import { picture } from "./art.js";
import { svg } from "./dom.js";

/** @import { Counter, Owner } from "./drawn.js" */

const BLANK = "#e9e0c8";
const swatch = /** @type {CanvasRenderingContext2D} */ (document.createElement("canvas").getContext("2d"));

/** @param {string} colour */
function inkOn(colour) {
  swatch.fillStyle = colour;
  const [r, g, b] = [1, 3, 5].map((n) => parseInt(String(swatch.fillStyle).slice(n, n + 2), 16));
  return 0.3 * r + 0.59 * g + 0.11 * b > 120 ? "#1d1a16" : "#fffdf6";
}

/** @param {string} text @param {number} y @param {number} size @param {string} ink @param {string} style */
function fitted(text, y, size, ink, style) {
  const squeeze = text.length * size * 0.62 > 36 ? { textLength: 36, lengthAdjust: "spacingAndGlyphs" } : {};
  return svg("text", { class: style, y, "font-size": size, fill: ink, ...squeeze }, text);
}

// With no figures to show, the name takes two lines and is larger.
/** @param {Counter} counter @param {string} ink */
function face({ face_text: [name = "", ...figures] = [], pictures = [] }, ink) {
  const code = figures.filter(Boolean).join(" ");
  const words = name.split(" ");
  const half = Math.ceil(words.length / 2);
  const lines = code || words.length < 2 ? [name] : [words.slice(0, half), words.slice(half)].map((each) => each.join(" "));
  const [top, size] = [code || pictures.length ? -11.5 : 7 - 4.5 * lines.length, code ? 6.5 : 8.5];
  const isSmall = code || lines.length > 1;
  return [
    lines.map((line, n) => fitted(line, top + size * n, size, ink, "label")),
    pictures.map((each, n) => picture(each, 16 * n - 8 * (pictures.length - 1), code ? -1.5 : isSmall ? 9.5 : 5, isSmall || pictures.length > 1 ? 0.75 : 1.05, ink)),
    code && fitted(code, 16.5, 10.5, ink, "figures"),
  ];
}

/** @param {Counter} counter */
export function drawCounter(counter, attributes = {}) {
  const colour = counter.colour || BLANK;
  const tile = (/** @type {object} */ more) => svg("rect", { x: -20, y: -20, width: 40, height: 40, rx: 3.5, ...more });
  const ink = inkOn(colour);
  const stripes = "M-20 6L6-20M-20 20L20-20M-6 20L20-6";
  const whole = { class: "counter", "data-thing": counter.id, ...attributes };
  const shadow = tile({ class: "shadow", x: -18.5, y: -18 });
  if (counter.image) {
    const image = svg("image", { href: counter.image, x: -20, y: -20, width: 40, height: 40 });
    return svg("g", whole, shadow, tile({ fill: colour }), image, tile({ class: "card", fill: "none" }));
  }
  return svg(
    "g",
    whole,
    shadow,
    tile({ class: "card", fill: colour }),
    counter.is_flipped && [tile({ class: "back" }), svg("path", { class: "stripes", d: stripes, stroke: colour })],
    counter.id ? face(counter, counter.is_flipped ? "#1d1a16" : ink) : fitted("?", 7, 20, ink, "figures"),
  );
}

/** @param {Counter} counter */
export function counterIcon(counter) {
  return svg("svg", { class: "icon", viewBox: "-21 -21 44 44", role: "img", "aria-label": counter.title }, drawCounter(counter));
}

/** @param {number} count @param {number} x @param {number} y */
export function tally(count, x, y) {
  const at = { class: "tally", transform: `translate(${x} ${y})` };
  return count > 1 && svg("g", at, svg("circle", { r: 7.5 }), svg("text", { y: 3.4 }, String(count)));
}

// Says whose a counter is by a letter as well as a colour. Players with one initial go by number.
/** @param {Owner[]} players @param {number} seat @param {number} x @param {number} y */
export function badge(players, seat, x, y) {
  const initials = players.map(({ title }) => [...title][0]);
  const colour = players[seat].colour || BLANK;
  const mark = new Set(initials).size === players.length ? initials[seat] : String(seat + 1);
  return svg("g", { class: "badge", "data-owner": seat, transform: `translate(${x} ${y})` },
    svg("path", { d: "M-7-7h14v9l-7 7-7-7z", fill: colour }),
    svg("text", { y: 3, fill: inkOn(colour) }, mark),
  );
}

/** @param {Counter} counter */
export function lookOf(counter) {
  return JSON.stringify([counter.face_text ?? counter.title, counter.colour, counter.pictures, counter.is_flipped, counter.image, counter.seat]);
}

// Counters that look the same, with how many there are of each.
/** @param {Counter[]} counters @returns {[Counter, number][]} */
export function grouped(counters) {
  return [...Map.groupBy(counters, lookOf).values()].map((alike) => [alike[0], alike.length]);
}
