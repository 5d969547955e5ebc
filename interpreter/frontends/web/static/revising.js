// Offers rules that have been edited: from now on, or from the start.

import { inWords } from "./api.js";
import { button, when } from "./controls.js";
import { html, render } from "./lit-html.js";

/** @import { Table } from "./table.js" */
/** @typedef {{ report: string, is_possible: boolean }} Way */

/** @param {Table} table */
export async function offerNewRules(table) {
  const box = Object.assign(document.createElement("dialog"), { ariaLabel: "The new rules", onclose: () => box.remove() });
  const draw = (/** @type {unknown} */ content) => render(html`<h2>The new rules</h2>${content}${button("Close", () => box.close())}`, box);
  const showWait = (/** @type {string} */ words) => draw(html`<p role="status">${words}</p>`);
  const showError = (/** @type {string} */ error) => draw(html`<pre class="trouble" role="alert">${error}</pre>`);
  const accept = (/** @type {boolean} */ from_start) => {
    showWait("Taking up the new rules…");
    table.call("amend", { from_start }).then(() => box.close(), (error) => showError(inWords(error)));
  };
  /** @type {(way: Way, title: string, fromStart: boolean) => unknown} */
  const way = ({ report, is_possible }, title, fromStart) => html`<h3>${title}</h3><pre>${report}</pre>
    ${when(is_possible, () => button(title, () => accept(fromStart), fromStart ? "" : "main"))}`;

  showWait("Checking the new rules, and trying them on this game…");
  document.body.append(box);
  box.showModal();
  /** @type {{ error?: string, now: Way, start: Way } | undefined} */
  const ways = await table.act("revise");
  if (!ways) box.close();
  else if (ways.error) showError(ways.error);
  else draw(html`${way(ways.now, "Use them from now on", false)}${way(ways.start, "Replay from the start", true)}
    <p>Before a replay, the game as it stands is kept among the saves.</p>`);
}
