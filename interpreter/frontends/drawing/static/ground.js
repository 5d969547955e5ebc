// Draws what does not move: terrain, roads, rivers, ridges and names.

import { isLandmark, picture } from "./art.js";
import { badge } from "./counters.js";
import { svg } from "./dom.js";
import { frameOf, noise } from "./shapes.js";

/** @import { Board, Owner, Place, Point, Shape } from "./drawn.js" */

const EDGE_PENS = ["ridge", "wall", "stream", "bridge"];
const ROUTE_PENS = ["river", "road", "rail", "path"];

/** @param {Place} place */
export const shortTitle = ({ id, title }) => title.replace(` (${id})`, "");

/** @param {Board} board @param {Shape[]} shapes @param {Owner[]} players */
export function drawGround(board, shapes, players) {
  /** @param {(place: Place, shape: Shape, n: number) => unknown} draw */
  const each = (draw) => board.places.map((place, n) => draw(place, shapes[n], n));
  const [isArea, { image }] = [board.shape === "areas", board];
  const fills = each((place, { path }) => svg("path", { class: "place", d: path, fill: place.fill || (image ? "transparent" : "#efe6cf"), "data-place": place.id }));
  return [
    image && svg("image", { class: "drawn", href: image.address, preserveAspectRatio: "none", ...frameOf(image, shapes) }),
    isArea && !image && (board.points ? links(board, shapes) : shore(board, shapes)),
    svg("g", { class: image ? "on-image" : board.shape }, fills),
    svg("g", { class: "drawn" }, each((place, shape, n) => band(players, place, shape, n, isArea))),
    svg("g", { class: "drawn" }, each(isArea ? areaPictures : cellPictures), lines(board, shapes)),
    svg("g", { class: "drawn" }, each((place, shape) => landmarks(players, place, shape)), image ? [] : each((place, shape) => names(board, place, shape))),
  ];
}

// A place that a player controls is edged with their colour, and an area says whose it is.
/** @param {Owner[]} players @param {Place} place @param {Shape} shape @param {number} n @param {boolean} isArea */
function band(players, { seat }, { path: d, centre: [x, y] }, n, isArea) {
  const player = players[seat ?? -1];
  return player && [
    svg("clipPath", { id: `within-${n}` }, svg("path", { d })),
    svg("path", { class: "band", d, stroke: player.colour || "#555", "stroke-width": isArea ? 24 : 8, "clip-path": `url(#within-${n})` }),
    isArea && svg("g", { transform: `translate(${x - 34} ${y - 52}) scale(1.6)` }, badge(players, seat ?? 0, 0, 0)),
  ];
}

/** @param {Board} board @param {Shape[]} shapes */
function links(board, shapes) {
  return svg("path", { class: "links drawn", d: board.links?.map(([one, other]) => `M${shapes[one].centre}L${shapes[other].centre}`).join("") });
}

/** @param {Board} board @param {Shape[]} shapes */
function shore(board, shapes) {
  if (!board.squares?.flat().includes(-1)) return null;
  const d = shapes.map((shape) => shape.path).join("");
  return svg("g", { class: "drawn" }, svg("path", { class: "shallows", d }), svg("path", { class: "coast", d }));
}

/** @param {Place} place @param {Shape} shape */
function cellPictures({ pictures }, { centre: [x, y] }) {
  const land = pictures.filter((name) => !isLandmark(name));
  const isAlone = land.length === 1;
  return land.map((name, n) => picture(name, x + (isAlone ? 3 * noise(x, y) : 10 * n - 5), y + 2, isAlone ? 1.5 : 1.25));
}

// A flag flies the colour of whoever controls the place.
/** @param {Owner[]} players @param {Place} place @param {Shape} shape */
function landmarks(players, { pictures, seat }, { centre: [x, y], contains }) {
  return pictures.filter(isLandmark).map((name, n) => {
    const paint = (name === "flag" && players[seat ?? -1]?.colour) || undefined;
    if (contains) return picture(name, x + 28 * n, y - 52, 1.8, undefined, paint);
    return n ? picture(name, x + 15, y - 15 + 14 * (n - 1), 0.8, undefined, paint) : picture(name, x, y, 1.7, undefined, paint);
  });
}

/** @param {Place} place @param {Shape} shape */
function areaPictures({ pictures }, { centre: [cx, cy], spots = [] }) {
  const land = pictures.filter((name) => !isLandmark(name));
  const clear = spots.filter(([x, y]) => Math.abs(y - cy + 18) > 16 || Math.abs(x - cx) > 60);
  return land.length > 0 && clear.map(([x, y], n) => picture(land[n % land.length], x + 16 * noise(x, y), y + 16 * noise(y, x), 1.2));
}

/** @param {Board} board @param {Place} place @param {Shape} shape */
function names(board, place, { centre: [x, y], reach }) {
  const title = shortTitle(place);
  if (board.shape === "areas") return svg("text", { class: "name large", x, y: y - 20 }, title);
  return [
    svg("text", { class: "number", x, y: y - reach + 8 }, place.id),
    place.symbol && svg("text", { class: "symbol", x, y: y + 11 }, place.symbol),
    title !== place.id && svg("text", { class: "name", x, y: y + reach + 5 }, title),
  ];
}

/** @param {Board} board @param {Shape[]} shapes */
function lines(board, shapes) {
  /** @type {Map<string, Map<number, number[]>>} */
  const byPen = new Map([...ROUTE_PENS, ...EDGE_PENS].map((pen) => [pen, new Map()]));
  for (const [from, to, pens] of board.lines) {
    for (const links of pens.map((pen) => byPen.get(pen))) links?.set(from, [...(links.get(from) ?? []), to]);
  }
  const centre = (/** @type {number} */ n) => shapes[n].centre;
  /** @type {(a: number, b: number) => Point} */
  const middle = (a, b) => [0, 1].map((axis) => (centre(a)[axis] + centre(b)[axis]) / 2);
  return [...byPen].map(([pen, links]) => {
    const parts = [...links].map(([from, ends]) => {
      if (EDGE_PENS.includes(pen)) return ends.map((to) => hexside(pen, centre(from), middle(from, to))).join("");
      // A line drawn from both ends meets at the border; one drawn from one end goes all the way.
      const [a, b, ...others] = ends.map((to) => (links.get(to)?.includes(from) ? middle(from, to) : centre(to)));
      const through = b ? `M${a}Q${centre(from)} ${b}` : `M${a}L${centre(from)}`;
      return through + others.map((end) => `M${end}L${centre(from)}`).join("");
    });
    return parts.length > 0 && ["casing", "core"].map((layer) => svg("path", { class: `line ${pen} ${layer}`, d: parts.join("") }));
  });
}

// A ridge has hachures that fall toward the lower place, and a bridge lies across the border.
/** @param {string} pen @param {Point} centre @param {Point} middle */
function hexside(pen, [cx, cy], [mx, my]) {
  const [dx, dy] = [mx - cx, my - cy];
  const along = (/** @type {number} */ t) => [mx - dy * t * 0.577, my + dx * t * 0.577];
  if (pen === "bridge") return `M${mx - dx * 0.3} ${my - dy * 0.3}l${dx * 0.6} ${dy * 0.6}`;
  const hachures = [-0.75, -0.25, 0.25, 0.75].map((t) => `M${along(t)}l${-dx * 0.2} ${-dy * 0.2}`);
  return `M${along(-1)}L${along(1)}${pen === "ridge" ? hachures.join("") : ""}`;
}
