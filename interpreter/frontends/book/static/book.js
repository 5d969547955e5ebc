// Draws the counters and the map, and makes links and the search work.

import { counterIcon } from "../../drawing/static/counters.js";
import { GameMap } from "../../drawing/static/map.js";
import { all, dataIn, one, reveal } from "./page.js";
import { fitAid, layOutSheets, printAlone } from "./printing.js";
import { offerSearch } from "./search.js";

/**
 * @type {{
 *   board: Parameters<GameMap["setBoard"]>[0] | null,
 *   counters: Record<string, import("./printing.js").Counter>,
 *   backs: Record<string, import("./printing.js").Counter>,
 *   order: string[],
 *   images: Record<string, string>,
 * }}
 */
const { board, counters, backs, order, images } = dataIn("drawing");
for (const counter of [...Object.values(counters), ...Object.values(backs)]) counter.image &&= images[counter.image];
if (board?.image) board.image.address = images[board.image.address];

for (const cell of all("[data-counter]")) cell.prepend(counterIcon(counters[cell.dataset.counter ?? ""]));

fitAid(one("#aid .columns"));
if (order.length) layOutSheets(one("#sheets"), order.map((name) => counters[name]), backs);
for (const button of all("[data-print]")) button.addEventListener("click", () => printAlone(button.dataset.print));

if (board) {
  const map = new GameMap({ pick() {}, point() {} });
  one(".frame").append(map.element);
  map.setBoard(board, []);
  map.setStacks({});
}

// On a phone the contents are a menu.
const narrow = matchMedia("(max-width: 50rem)");
const foldContents = () => one("nav details").toggleAttribute("open", !narrow.matches);
narrow.addEventListener("change", foldContents);
one("[type=search]").addEventListener("focus", foldContents);

const backToBook = offerSearch();

/** @param {string} hash */
function follow(hash) {
  backToBook();
  foldContents();
  reveal(document.getElementById(decodeURIComponent(hash.slice(1))));
}

document.addEventListener("click", ({ target }) => {
  const link = target instanceof Element && target.closest("a");
  if (link) follow(link.hash);
});
addEventListener("hashchange", () => follow(location.hash));
follow(location.hash);
