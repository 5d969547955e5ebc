// Shows what a search finds, best first, in place of the book.

import { html, replace } from "../../drawing/static/dom.js";
import { all, dataIn, one } from "./page.js";
import { Ranking } from "./ranking.js";

const AT_A_TIME = 40;

/** @param {HTMLElement} entry */
function result(entry) {
  const copy = /** @type {HTMLElement} */ (entry.cloneNode(true));
  for (const each of [copy, ...all("[id]", copy)]) each.removeAttribute("id");
  const part = /** @type {HTMLElement} */ (entry.closest("main > section"));
  const where = one("h2", part).textContent + (entry.closest(".helpers") ? " (helper)" : "");
  entry.id ||= `entry-${entry.dataset.entry}`;
  const link = html("a", { href: `#${entry.id}` }, where);
  const heading = entry.closest("table")?.tHead;
  return html("div", { class: "result" }, link, heading ? html("table", {}, heading.cloneNode(true), copy) : copy);
}

export function offerSearch() {
  const box = /** @type {HTMLInputElement} */ (one("[type=search]"));
  const [book, results, list] = [one("main"), one("#results"), one("#results > div")];
  const entries = new Map(all("[data-entry]").map((each) => [Number(each.dataset.entry), each]));
  const ranking = new Ranking(dataIn("index"));
  let placeInBook = 0;

  /** @param {HTMLElement[]} found */
  function listSome(found) {
    list.append(...found.slice(0, AT_A_TIME).map(result));
    if (found.length <= AT_A_TIME) return;
    const onclick = () => {
      more.remove();
      listSome(found.slice(AT_A_TIME));
    };
    const more = html("button", { type: "button", onclick }, "Show more");
    list.append(more);
  }

  function search() {
    if (!book.hidden) placeInBook = scrollY;
    book.hidden = box.value.trim() !== "";
    results.hidden = !book.hidden;
    const { found, withAll } = ranking.search(box.value);
    one("output").textContent = `${withAll || "Nothing"} found${found.length > withAll ? `; ${found.length - withAll} with only some of these words` : ""}`;
    replace(list);
    listSome(found.flatMap((number) => entries.get(number) ?? []));
    scrollTo(0, book.hidden ? 0 : placeInBook);
  }

  function backToBook() {
    if (!box.value) return;
    box.value = "";
    search();
  }

  box.addEventListener("input", search);
  return backToBook;
}
