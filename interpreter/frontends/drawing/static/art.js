// The pictures that rule files can name. Each is drawn in a box from -10 to 10.

import { svg } from "./dom.js";

const INK = "#5b4a32";
/** @type {(x: number, y: number) => string} */
const tree = (x, y) => `M${x} ${y + 5}v-3M${x - 3.4} ${y + 2}l3.4-8 3.4 8z`;
/** @type {typeof tree} */
const tuft = (x, y) => `M${x - 4} ${y}h8M${x} ${y}v-5M${x - 1.5} ${y}l-2-4M${x + 1.5} ${y}l2-4`;
/** @type {typeof tree} */
const wave = (x, y) => `M${x} ${y}q2-2.4 4 0t4 0 4 0`;
const flake = "M0-4v8M-3.5-2l7 4M-3.5 2l7-4";

// A name, then a path with its fill and line colours. Counters draw theirs in their own ink.
/** @type {Record<string, string[]>} */
const PICTURES = {
  trees: [tree(-5, 2) + tree(5, 3) + tree(0, -3), "#5f8f52", "#3c6137"],
  hills: ["M-10 5q5-11 11 0M-2 1q5-12 12 2", "#cdb27a", "#8a6f42"],
  mountains: ["M-11 7l7-12 4 6 3-9 8 15zM3-8l1 7-2 3M-4-5l0 6", "#94867a", "#574b40"],
  reeds: [tuft(-4, 0) + tuft(4, 6), "none", "#3f7570"],
  grass: [tuft(0, 2), "none", "#7fa057"],
  dunes: ["M-9 3q5-8 10-1M-1 6q5-7 10-1", "none", "#c2a552"],
  waves: [wave(-8, -2) + wave(-4, 4), "none", "#6f9fc2"],
  isles: ["M-9 1q4-6 9 0zM1 6q4-7 9 0zM0-4q3-5 6 0z", "#cfd89a", "#6a9488"],
  cracks: ["M-8-4l5 3 3-3 4 5 5-1M-3-1l-1 6-4 2M4 1l-1 6", "none", "#8c8377"],
  rock: ["M-7 7v-12l4-3h10v12l-4 3zM-7-5h10v12M3-5l4-3", "#a3685c", "#54322b"],
  snow: [flake, "none", "#ffffff"],
  rice: ["M-7 4h14M-5 4v-6M0 4v-8M5 4v-6M0-1l3-3M0 1l-3-3", "none", "#6f9440"],
  palm: ["M-8 7q8-4 16 0q-8 3-16 0M0 5q2-5 0-10q-5-2-8 2q3-7 8-2q-1-5-5-5q6-1 5 5q2-6 7-3q-5 0-7 3q5-2 8 3q-4-3-8-3", "#4f9a86", "#2c5e46"],
  fortress: ["M-8 7v-13h3v2h3v-4h4v4h3v-2h3v13h-6v-4q-2-3-4 0v4z", "#efe9dc", INK],
  ruin: ["M-9 7h18M-7 7v-12l3 1v11M-1.5 7v-6l3-2v8M4 7v-10h3v10", "#efe9dc", INK],
  altar: ["M-8-4h16v3h-16zM-6-1h3v8h-3zM3-1h3v8h-3z", "#efe9dc", INK],
  temple: ["M-8 7v-6h16v6zM-6 1q0-8 6-8t6 8zM0-7v-3", "#f1d37a", INK],
  town: ["M-9 7v-6l4-4 4 4v6zM-1 7v-9l5-5 5 5v9z", "#efe9dc", INK],
  flag: ["M-4 9v-18l12 4-12 4", "#c0392b", "#571810"],
  spears: ["M-8 8l14-14M8 8l-14-14M4-8l5-1-1 5zM-4-8l-5-1 1 5z"],
  bow: ["M-3-9q12 9 0 18zM-9 0h18M6-3l3 3-3 3", "none"],
  horse: ["M-6 9q0-7 4-10l-5 2-2-3 7-5 1-2 2 2q7 3 6 16z"],
  horns: ["M-4-2q-7-1-5-7q1 4 6 4h6q5 0 6-4q2 6-5 7l-2 10h-4z"],
  crown: ["M-8 6l-1-12 5 5 4-7 4 7 5-5-1 12z", "#f1d37a", INK],
  eye: ["M-10 0q10-11 20 0q-10 11-20 0zM-2.5 0a2.5 2.5 0 1 0 5 0a2.5 2.5 0 1 0-5 0", "none"],
  gem: ["M-8-2l4-5h8l4 5-8 10zM-8-2h16M-3-2l3 10 3-10", "none"],
  skull: ["M-4 8v-4q-4-2-4-5q1-8 8-8t8 8q0 3-4 5v4zM-4.5-1h2M2.5-1h2M0 8v-3", "none"],
  rune: ["M0-8v16M-5-5l10 10M5-5l-10 10M-8 0a8 8 0 1 0 16 0a8 8 0 1 0-16 0", "none", "#7b3f9e"],
  star: ["M0-9l2.4 6.6 6.6 2.4-6.6 2.4-2.4 6.6-2.4-6.6-6.6-2.4 6.6-2.4z"],
  ship: ["M-9 3h18l-4 5h-10zM0 3v-12l7 9h-7"],
  cannon: ["M-7 0l14-7 1 3-13 7zM-6 4a4 4 0 1 0 8 0a4 4 0 1 0-8 0"],
  disc: ["M-7 0a7 7 0 1 0 14 0a7 7 0 1 0-14 0"],
  triangle: ["M0-7l8 14h-16z"],
  moon: ["M3-8a8 8 0 1 0 4 13a8.5 8.5 0 0 1-4-13z"],
  cross: ["M-2-8h4v6h6v4h-6v6h-4v-6h-6v-4h6z"],
  chevron: ["M-8-6l8 6 8-6v7l-8 6-8-6z"],
};
const LANDMARKS = ["palm", "fortress", "ruin", "altar", "temple", "town", "flag", "crown", "rune"];

/** @param {string} name */
export const isLandmark = (name) => LANDMARKS.includes(name);

/** @param {string} name @param {number} x @param {number} y @param {number} scale @param {string} [ink] @param {string} [paint] */
export function picture(name, x, y, scale, ink, paint) {
  if (!Object.hasOwn(PICTURES, name)) return null;
  const [d, fill, stroke] = PICTURES[name];
  return svg("path", {
    class: "picture",
    d,
    fill: fill === "none" ? fill : (ink ?? paint ?? fill ?? INK),
    stroke: ink ?? stroke ?? INK,
    transform: `translate(${x} ${y}) scale(${scale})`,
  });
}
