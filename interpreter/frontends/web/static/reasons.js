// An explanation, with the rule behind each of its lines.

import { html } from "./dom.js";

// Given the book's address, a citation leads to the rule there.
function cited({ citation, provenance, mod, anchor }, book) {
  const words = [citation, provenance, mod && `house rule: ${mod}`].filter(Boolean).join(" · ");
  return words && html("cite", {}, book ? html("a", { href: `${book}#${anchor}`, target: "rulebook" }, words) : words);
}

export function reasons(parts, book) {
  const reason = ({ text, source, parts: more }) =>
    html("li", { title: source && `${source.name}, ${source.file}:${source.line}` },
      text,
      source?.summary && html("span", { class: "quiet" }, text && " — ", source.summary),
      source && cited(source, book),
      reasons(more, book),
    );
  return parts.length > 0 && html("ul", {}, parts.map(reason));
}
