// Finds the places that a text names, so that it can be tied to the map.

import { shortTitle } from "./ground.js";

/** @import { Board } from "./drawn.js" */
/** @typedef {{ words: string, place?: string }} Piece */

/** @type {Record<string, string>} */
const FRACTIONS = { "1/2": "½", "1/3": "⅓", "2/3": "⅔", "1/4": "¼", "3/4": "¾" };

/** @param {string} text A mixed number is hard to read with a space in it. */
const typeset = (text) => text.replace(/(?<=\d) (\d\/\d)(?![\d/])/g, (all, part) => FRACTIONS[part] ?? all);

export class Gazetteer {
  /** @param {Board | null} board */
  constructor(board) {
    // A cell's number is on the map, but an area's id is not. A small number is seldom a place.
    const places = (board?.places ?? []).filter(({ title }) => !/^\d{0,2}$/.test(title));
    this.known = new Map(places.map((place) => [place.title, { words: board?.shape === "areas" ? shortTitle(place) : place.title, place: place.id }]));
    const titles = [...this.known.keys()].sort((a, b) => b.length - a.length).map((title) => title.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"));
    this.pattern = new RegExp(titles.length ? `(?<!\\w)(${titles.join("|")})(?!\\w)` : "(?!)");
  }

  /** @param {string} text @returns {Piece[]} */
  pieces(text) {
    return text.split(this.pattern).map((words, n) => (n % 2 && this.known.get(words)) || { words: typeset(words) });
  }

  /** @param {string} text */
  plain(text) {
    return this.pieces(text).map((piece) => piece.words).join("");
  }

  /** @param {string} text */
  places(text) {
    return this.pieces(text).flatMap((piece) => piece.place ?? []);
  }

  // Each "A to B" in a text.
  /** @param {string} text */
  moves(text) {
    const pieces = this.pieces(text);
    return pieces.flatMap(({ words }, n) => {
      const [from, to] = [pieces[n - 1]?.place, pieces[n + 1]?.place];
      return words === " to " && from && to ? [[from, to]] : [];
    });
  }

  // A label that starts with its place goes on with a cost, if it is short, and then with warnings.
  /** @param {string} label */
  notes(label) {
    const [before, first, ...rest] = this.pieces(label);
    const after = rest.map((piece) => piece.words).join("");
    if (before.words || !first || !after.startsWith(", ")) return { cost: "", warnings: "" };
    const [, cost = "", warnings] = after.match(/^, (?:(\d[^,]{0,7})(?:, |$))?(.*)$/s) ?? [];
    return { cost, warnings };
  }
}
