// An explanation, with the rule behind each of its lines.

import { when } from "./controls.js";
import { html } from "./lit-html.js";

/** @import { Explanation, Source } from "./sent.js" */
/** @import { Table } from "./table.js" */

/** @param {Table} table @param {Source} source A citation leads to its rule in the book. */
export function cited({ view }, { citation, provenance, mod, anchor }) {
  const words = [citation, provenance, mod && `house rule: ${mod}`].filter(Boolean).join(" · ");
  return html`<cite><a href="${view.book}#${anchor}" target="rulebook">${words || "rule"}</a></cite>`;
}

/** @param {Table} table @param {Explanation[]} parts @returns {unknown} */
export function reasons(table, parts) {
  return when(parts.length, () => html`<ul>${parts.map(({ text, source, parts: more }) => html`<li>
    ${table.words.plain(text)}${when(source?.summary, (summary) => html`<span class="quiet">${text && " — "}${summary}</span>`)}
    ${when(source, (each) => cited(table, each))}${reasons(table, more)}</li>`)}</ul>`);
}
