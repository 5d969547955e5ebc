// The counters in one place: piled in a cell, or spread out over an area.

import { badge, drawCounter, grouped, lookOf, tally } from "./counters.js";
import { svg } from "./dom.js";

/** @import { Counter, Owner, Point, Shape } from "./drawn.js" */

const SHOWN_DEEP = 4;
// Each is a counter's size, and the highest row that it may take. Row 0 is just below the area's name.
const FITS = [...[68, 60, 52, 46].map((size) => [size, 0]), ...[46, 41, 37, 34, 31, 28, 25].map((size) => [size, -5])];
const SHIFTS = [0, 0.5, 0.25, -0.25, 0.125, -0.125, 0.375, -0.375];
/** @type {WeakMap<Shape, [number, Point[]][]>} By the number of counters. */
const rooms = new WeakMap();
const [NAME, LANDMARK] = [20, 11];
const AROUND = [-5, -4, -3, -2, -1, 0, 1, 2, 3, 4, 5];

/** @param {Counter[]} counters @param {Shape} shape @param {Owner[]} players */
export function drawStack(counters, shape, players) {
  /** @param {Counter[]} some One player's counter may lie on another's stack. */
  const owner = (some, y = 0) => {
    const seats = [...new Set(some.flatMap((each) => each.seat ?? []))];
    return seats.map((seat, n) => badge(players, seat, -20, y + 15 * n - 7.5 * (seats.length - 1)));
  };
  if (shape.contains) {
    // The largest lie nearest to the name.
    const groups = grouped(counters).sort((a, b) => b[1] - a[1]);
    const [size, points] = room(groups.length, shape);
    const ids = (/** @type {Counter} */ like) => counters.filter((each) => lookOf(each) === lookOf(like)).map((each) => each.id).join(" ");
    return groups.map(([counter, count], n) => {
      const hasFigures = counter.face_text?.slice(1).some(Boolean);
      const marks = hasFigures ? [tally(count, 17, 0), owner([counter], -1)] : [tally(count, 14, 11), owner([counter], 8)];
      return svg("g", { "data-alike": ids(counter), transform: `translate(${points[n]}) scale(${size / 40})` }, drawCounter(counter), marks);
    });
  }
  const shown = counters.slice(0, SHOWN_DEEP);
  const layers = shown.map((counter, n) => {
    const shift = 2.5 * n - 1.25 * (shown.length - 1);
    return drawCounter(counter, { transform: `translate(${shift} ${shift})`, "data-thing": counters[0].id, class: n ? "counter beneath" : "counter" });
  });
  return svg("g", { transform: `translate(${shape.centre})` }, layers.reverse(), tally(counters.length, 20, -1), owner(counters));
}

/** @param {number} count @param {Shape} shape */
function room(count, shape) {
  const known = rooms.get(shape) ?? [];
  rooms.set(shape, known);
  return (known[count] ??= largestFit(count, shape));
}

// The largest counters of which so many lie wholly in an area, as near as can be to its name.
/** @param {number} count @param {Shape} shape @returns {[number, Point[]]} */
function largestFit(count, { centre: [x, y], contains }) {
  const far = (/** @type {Point} */ [across, down]) => Math.abs(across - x) + 1.6 * Math.abs(down - y - NAME);
  const spread = (/** @type {Point[]} */ points) => points.reduce((sum, point) => sum + far(point) ** 2, 0);
  for (const [size, highest] of FITS) {
    const [pitch, half] = [size * 1.17, size * 0.5];
    const isInside = (/** @type {Point} */ [across, down]) => [-half, half].every((dx) => [-half, half].every((dy) => contains?.([across + dx, down + dy])));
    // The row that the name lies in is left clear, and so is the landmark above it.
    const isClear = (/** @type {Point} */ [across, down]) => down > y || Math.abs(across - x) > half + LANDMARK || down + half < y - 3 * NAME;
    const rows = AROUND.filter((row) => row >= highest).map((row) => y - 10 + half + row * size * 1.1 - (row < 0 ? NAME : 0));
    const cells = (/** @type {number} */ down, /** @type {number} */ shift) => AROUND.map((column) => [x + (column + shift) * pitch, down]).filter(isInside).filter(isClear);
    // Each row slides by itself, to hold as many as it can.
    const fullest = rows.flatMap((down) => SHIFTS.map((shift) => cells(down, shift).sort((a, b) => far(a) - far(b)).slice(0, count))
      .sort((a, b) => b.length - a.length || spread(a) - spread(b))[0]);
    if (fullest.length >= count) return [size, fullest.sort((a, b) => far(a) - far(b))];
  }
  return [FITS[FITS.length - 1][0], Array(count).fill([x, y])];
}
