// Lays out the counter sheets at their true size, and fits the player aid on one page.

import { drawCounter } from "./counters.js";
import { svg } from "./dom.js";

const [WIDTH, HEIGHT, SPINE] = [180, 240, 2]; // Millimetres, within the margins of A4 and of Letter.
const [LARGEST_TYPE, SMALLEST_TYPE] = [11, 6.5];

// Fronts lie left of a fold, and each back lies opposite its front.
function sheet(fronts, backs, size) {
  const across = Math.floor((WIDTH / 2 - SPINE) / size);
  const height = size * Math.ceil(fronts.length / across);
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

export function layOutSheets(section, fronts, backs) {
  const choice = section.querySelector("select");
  const draw = () => {
    const size = Number(choice.value);
    const most = Math.floor((WIDTH / 2 - SPINE) / size) * Math.floor(HEIGHT / size);
    const pages = Array.from({ length: Math.ceil(fronts.length / most) }, (_, n) => fronts.slice(n * most, (n + 1) * most));
    section.querySelector(".frames").replaceChildren(...pages.map((page) => sheet(page, backs, size)));
  };
  choice.addEventListener("change", draw);
  draw();
}

// The type shrinks, and then the last tables go.
export function fitAid(page) {
  const columns = page.firstElementChild;
  const overflows = () => columns.scrollWidth > columns.clientWidth + 1 || columns.scrollHeight > columns.clientHeight + 1;
  for (let size = LARGEST_TYPE; size >= SMALLEST_TYPE; size -= 0.5) {
    columns.style.fontSize = `${size}pt`;
    if (!overflows()) return;
  }
  for (const spare of [...columns.querySelectorAll(".spare")].reverse()) if (overflows()) spare.remove();
}

export function printAlone(name) {
  document.body.dataset.printing = name;
  addEventListener("afterprint", () => delete document.body.dataset.printing, { once: true });
  print();
}
