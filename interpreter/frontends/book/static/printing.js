// Lays out the counter sheets at their true size, and fits the player aid on one page.

import { drawCounter } from "../../drawing/static/counters.js";
import { svg } from "../../drawing/static/dom.js";
import { all, one } from "./page.js";

/** @typedef {Parameters<typeof drawCounter>[0] & {id: string}} Counter */

const [WIDTH, HEIGHT, SPINE] = [180, 240, 2]; // Millimetres, within the margins of A4 and of Letter.
const [LARGEST_TYPE, SMALLEST_TYPE] = [11, 6.5];

/**
 * Fronts lie left of a fold, and each back lies opposite its front.
 * @param {Counter[]} fronts
 * @param {Record<string, Counter>} backs
 * @param {number} size
 */
function sheet(fronts, backs, size) {
  const across = Math.floor((WIDTH / 2 - SPINE) / size);
  const height = size * Math.ceil(fronts.length / across);
  /** @type {(counter: Counter, n: number, side: number) => Element} */
  const cell = (counter, n, side) => {
    const x = WIDTH / 2 + side * (SPINE + size * (across - 0.5 - (n % across)));
    const at = `translate(${x} ${size * (Math.floor(n / across) + 0.5)}) scale(${size / 40})`;
    const cut = svg("rect", { class: "cut", x: -20, y: -20, width: 40, height: 40, fill: counter.colour || "#e9e0c8" });
    return svg("g", { transform: at }, cut, drawCounter(counter));
  };
  return svg(
    "svg",
    { class: "sheet", width: `${WIDTH}mm`, height: `${height}mm`, viewBox: `0 0 ${WIDTH} ${height}` },
    fronts.map((front, n) => [cell(front, n, -1), backs[front.id] && cell(backs[front.id], n, 1)]),
    svg("path", { class: "fold", d: `M${WIDTH / 2} 0V${height}` }),
  );
}

/**
 * @param {HTMLElement} section
 * @param {Counter[]} fronts
 * @param {Record<string, Counter>} backs
 */
export function layOutSheets(section, fronts, backs) {
  const choice = /** @type {HTMLSelectElement} */ (one("select", section));
  const draw = () => {
    const size = Number(choice.value);
    const most = Math.floor((WIDTH / 2 - SPINE) / size) * Math.floor(HEIGHT / size);
    const pages = Array.from({ length: Math.ceil(fronts.length / most) }, (_, n) => fronts.slice(n * most, (n + 1) * most));
    one(".frames", section).replaceChildren(...pages.map((page) => sheet(page, backs, size)));
  };
  choice.addEventListener("change", draw);
  draw();
}

/**
 * The type shrinks, and then the last tables go.
 * @param {HTMLElement} columns
 */
export function fitAid(columns) {
  const overflows = () => columns.scrollWidth > columns.clientWidth + 1 || columns.scrollHeight > columns.clientHeight + 1;
  for (let size = LARGEST_TYPE; size >= SMALLEST_TYPE; size -= 0.5) {
    columns.style.fontSize = `${size}pt`;
    if (!overflows()) return;
  }
  for (const spare of all(".spare", columns).reverse()) if (overflows()) spare.remove();
}

/** @param {string | undefined} name */
export function printAlone(name) {
  document.body.dataset.printing = name;
  addEventListener("afterprint", () => delete document.body.dataset.printing, { once: true });
  print();
}
