// Offers rules that have been edited: from now on, or from the start.

import { inWords } from "./api.js";
import { button, when } from "./controls.js";
import { html, render } from "./lit-html.js";

/** @import { Table } from "./table.js" */
/** @typedef {{ report: string, is_possible: boolean }} Way */

/** @param {Table} table */
export async function offerNewRules(table) {
  /** @type {{ error?: string, now: Way, start: Way } | undefined} */
  const ways = await table.act("revise");
  if (!ways) return;
  const box = Object.assign(document.createElement("dialog"), { ariaLabel: "The new rules", onclose: () => box.remove() });
  const accept = (/** @type {boolean} */ from_start) => table.call("amend", { from_start }).then(() => box.close(), (error) => draw(inWords(error)));
  /** @type {(way: Way, title: string, fromStart: boolean) => unknown} */
  const way = ({ report, is_possible }, title, fromStart) => html`<h3>${title}</h3><pre>${report}</pre>
    ${when(is_possible, () => button(title, () => accept(fromStart), fromStart ? "" : "main"))}`;
  const draw = (/** @type {string | undefined} */ error) => render(html`<h2>The new rules</h2>
    ${error ? html`<pre class="trouble" role="alert">${error}</pre>` : html`
      ${way(ways.now, "Use them from now on", false)}${way(ways.start, "Replay from the start", true)}
      <p>Before a replay, the game as it stands is kept among the saves.</p>`}
    ${button("Close", () => box.close())}`, box);
  draw(ways.error);
  document.body.append(box);
  box.showModal();
}
