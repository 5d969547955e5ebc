// The counters in one place: piled in a cell, or spread out over an area.

import { badge, drawCounter, grouped, lookOf, tally } from "./counters.js";
import { svg } from "./dom.js";

/** @import { Counter, Owner, Point, Shape } from "./drawn.js" */

const SHOWN_DEEP = 4;
// Each is a counter's size, the highest row that it may take, and how many of its corners must lie inside the area.
const FITS = [
  ...[68, 60, 52].map((size) => [size, 0, 4]),
  ...[52, 46].map((size) => [size, 0, 3]),
  ...[46, 41, 37, 34, 31, 25].map((size) => [size, -5, 3]),
];
const NAME = 20;
const AROUND = [-5, -4, -3, -2, -1, 0, 1, 2, 3, 4, 5];

/** @param {Counter[]} counters @param {Shape} shape @param {Owner[]} players */
export function drawStack(counters, shape, players) {
  /** @param {Counter[]} some One player's counter may lie on another's stack. */
  const owner = (some, y = 0) => {
    const seats = [...new Set(some.flatMap((each) => each.seat ?? []))];
    return seats.map((seat, n) => badge(players, seat, -20, y + 15 * n - 7.5 * (seats.length - 1)));
  };
  if (shape.contains) {
    const groups = grouped(counters);
    const [size, points] = room(groups.length, shape);
    const ids = (/** @type {Counter} */ like) => counters.filter((each) => lookOf(each) === lookOf(like)).map((each) => each.id).join(" ");
    return groups.map(([counter, count], n) =>
      svg("g", { "data-alike": ids(counter), transform: `translate(${points[n]}) scale(${size / 40})` }, drawCounter(counter), tally(count, 14, 11), owner([counter], 8)),
    );
  }
  const shown = counters.slice(0, SHOWN_DEEP);
  const layers = shown.map((counter, n) => {
    const shift = 2.5 * n - 1.25 * (shown.length - 1);
    return drawCounter(counter, { transform: `translate(${shift} ${shift})`, "data-thing": counters[0].id, class: n ? "counter beneath" : "counter" });
  });
  return svg("g", { transform: `translate(${shape.centre})` }, layers.reverse(), tally(counters.length, 20, -1), owner(counters));
}

// The largest counters of which so many fit in an area. They keep below its name if they can.
/** @param {number} count @param {Shape} shape @returns {[number, Point[]]} */
function room(count, { centre: [x, y], contains }) {
  for (const [size, highest, corners] of FITS) {
    const [pitch, half] = [size * 1.2, size * 0.52];
    const far = (/** @type {Point} */ [column, row]) => Math.abs(column) + 1.6 * Math.abs(row);
    for (const shift of count % 2 ? [0, 0.5] : [0.5, 0]) {
      const cells = AROUND.filter((row) => row >= highest).flatMap((row) => AROUND.map((column) => [column + shift, row]));
      const inside = cells.sort((a, b) => far(a) - far(b))
        .map(([column, row]) => [x + column * pitch, y - 10 + size / 2 + row * size * 1.1])
        // The row that a name lies in is left clear.
        .map(([across, down]) => [across, down < y - 10 ? down - NAME : down])
        .filter(([across, down]) => [-half, half].flatMap((dx) => [-half, half].filter((dy) => contains?.([across + dx, down + dy]))).length >= corners);
      if (inside.length >= count) return [size, inside];
    }
  }
  return [FITS[FITS.length - 1][0], Array(count).fill([x, y])];
}
