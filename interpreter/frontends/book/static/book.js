// Draws the counters and the map, and keeps to what a search finds.

import { counterIcon } from "counters.js";
import { GameMap } from "map.js";
import { fitAid, layOutSheets, printAlone } from "printing.js";

const { board, counters, backs, order, images } = JSON.parse(document.getElementById("drawing").textContent);
for (const counter of [...Object.values(counters), ...Object.values(backs)]) counter.image = images[counter.image];
if (board?.image) board.image.address = images[board.image.address];
const all = (selector) => [...document.querySelectorAll(selector)];

const search = document.querySelector("[type=search]");
const items = all(".item").map((item) => [item, item.textContent.toLowerCase().replaceAll("_", " "), item.dataset.stems?.split(" ") ?? []]);

// The stems are those of `chit find`. A word has one if it starts with it and has only an ending more.
const hasStem = (word, stem) => stem.length > 2 && word.length - stem.length < 5 && word.replace(/y$/, "i").startsWith(stem);

function narrow() {
  const words = search.value.toLowerCase().split(/[\s_]+/).filter(Boolean);
  for (const [item, text, stems] of items) item.hidden = !words.every((word) => text.includes(word) || stems.some((stem) => hasStem(word, stem)));
  for (const section of all("section")) section.hidden = words.length > 0 && !section.querySelector(".item:not([hidden])");
  document.querySelector("output").value = words.length ? `${items.filter(([item]) => !item.hidden).length} found` : "";
}

search.addEventListener("input", narrow);
// A link may lead to something that the search has hidden.
document.addEventListener("click", ({ target }) => {
  if (!target.closest("a") || !search.value) return;
  search.value = "";
  narrow();
});

for (const cell of all("[data-counter]")) cell.prepend(counterIcon(counters[cell.dataset.counter]));

fitAid(document.querySelector("#aid .page"));
if (order.length) layOutSheets(document.getElementById("sheets"), order.map((name) => counters[name]), backs);
for (const button of all("[data-print]")) button.addEventListener("click", () => printAlone(button.dataset.print));

if (board) {
  const map = new GameMap({ pick() {}, point() {} });
  document.querySelector(".frame").append(map.element);
  map.setBoard(board, []);
  map.setStacks({});
}
