// What play draws on the map: the places on offer, routes, warnings, and what the others did.

import { replace, svg } from "./dom.js";
import { chance, choiceInBattle } from "./odds.js";

/** @import { Shape } from "./drawn.js" */
/** @import { Line } from "./sent.js" */
/** @import { Table } from "./table.js" */

const EVERYWHERE = 400;
const MOST_TRACES = 60;
const HINT_LINE = /\S.{0,42}(?=\s|$)/g;

export class Overlay {
  /** @param {Table} table */
  constructor(table) {
    this.table = table;
    this.offers = svg("g", { class: "offers" });
    this.notes = svg("g");
    this.traces = svg("g", { class: "traces" });
    this.route = svg("g");
    this.pointer = svg("g");
    replace(table.map.beneath, this.offers, this.traces, this.route);
    replace(table.map.above, this.notes, this.pointer);
  }

  /** @param {string | null | undefined} id @param {string} style */
  outline(id, style, more = {}) {
    const shape = this.table.map.shapes.get(id ?? "");
    return shape && svg("path", { class: style, d: shape.path, ...more });
  }

  /** @param {(string | null | undefined)[]} ids @param {string} style */
  arrow(ids, style) {
    // An area's counters are larger than a hex's, and lie below its name.
    const { shapes, contents, board } = this.table.map;
    const [size, drop] = board?.shape === "areas" ? [2.2, 24] : [1, 0];
    const points = ids.flatMap((id) => shapes.get(id ?? "") ?? []).map(({ centre: [x, y] }) => [x, y + drop]);
    if (points.length < 2) return null;
    const [[ax, ay], [bx, by]] = points.slice(-2);
    const length = Math.hypot(bx - ax, by - ay) || 1;
    const [dx, dy] = [(size * (bx - ax)) / length, (size * (by - ay)) / length];
    const short = contents[ids[ids.length - 1] ?? ""]?.length ? 22 : 0;
    const [x, y] = [bx - short * dx, by - short * dy];
    const head = `M${x - 12 * dx + 8 * dy} ${y - 12 * dy - 8 * dx}L${x} ${y}L${x - 12 * dx - 8 * dy} ${y - 12 * dy + 8 * dx}`;
    const d = `M${[...points.slice(0, -1), [x, y]].join("L")}${head}`;
    return svg("g", { class: `arrow ${style}`, "data-way": ids.join(" ") }, svg("path", { class: "casing", d }), svg("path", { d }));
  }

  drawOffers() {
    const { gesture, map, words, position } = this.table;
    const byPlace = Map.groupBy(gesture.options, (option) => gesture.spotOf(option).place ?? "");
    const offered = [...byPlace].flatMap(([id, options]) => {
      const shape = map.shapes.get(id);
      return shape ? [{ id, shape, isUsual: options.some((each) => each.is_default), ...words.notes(options[0].label) }] : [];
    });
    const styles = (/** @type {(typeof offered)[0]} */ each) =>
      ["offer", each.isUsual && "usual", each.warnings && "risky", offered.length > EVERYWHERE && "faint"].filter(Boolean).join(" ");
    const picked = gesture.decision?.picked.filter((option) => !option.counter).map((option) => option.place) ?? [];
    const named = words.places(gesture.decision?.prompt ?? "");
    replace(this.offers,
      named.map((id) => this.outline(id, "held", { "data-named": id })),
      offered.map((each) => this.outline(each.id, styles(each), { "data-offer": each.id })),
      position.battle?.sides.map(({ places }, side) => places.map((id) => this.outline(id, side ? "defended" : "attacking"))),
      [gesture.held, ...(gesture.draft?.earlier ?? []).map((option) => option.place)].map((id) => this.outline(id, "held")),
      gesture.held && this.arrow([gesture.held, ...picked], "route"),
    );
    replace(this.notes,
      // A cost would hide a counter's figures, so there it waits to be pointed at.
      offered.map(({ id, cost, warnings, shape: { centre: [x, y] } }) => (warnings || (cost && !map.contents[id]?.length)) &&
        svg("text", { class: warnings ? "cost warning" : "cost", x, y: y + 21, "data-note": id }, [warnings && "⚠", !map.contents[id]?.length && cost].filter(Boolean).join(" "))),
    );
    for (const stack of map.stacks.children) {
      const options = byPlace.get(stack.getAttribute("data-place") ?? "") ?? [];
      // An area's counters lie side by side, and an option may be about only one sort.
      const ids = options.map((each) => each.counter?.id);
      const isAny = map.board?.shape !== "areas" || (ids.includes(undefined) && !gesture.held);
      for (const counter of stack.querySelectorAll(".counter")) {
        const alike = (counter.parentElement?.getAttribute("data-alike") ?? "").split(" ");
        counter.classList.toggle("on-offer", options.length > 0 && (isAny || alike.some((id) => ids.includes(id))));
      }
    }
    this.traces.classList.toggle("dim", Boolean(gesture.held || position.battle));
    map.stops = offered.sort((a, b) => Number(b.isUsual) - Number(a.isUsual)).map((each) => each.id);
    // A battle's panel may cover the foot of the map.
    map.viewport.refit(Boolean(position.battle));
    map.bringIntoView(offered.length ? map.stops : [...named, ...(position.battle?.sides[1].places ?? [])]);
  }

  /** @param {Line[]} lines */
  drawTraces(lines) {
    const { words } = this.table;
    const moves = lines.flatMap(({ text }) => words.moves(text)).slice(-MOST_TRACES);
    const places = (/** @type {Line[]} */ some) => new Set(some.flatMap(({ text }) => words.places(text)));
    const fought = places(lines.filter((line) => line.battle !== null));
    const others = [...places(lines)].filter((id) => !moves.flat().includes(id) && !fought.has(id)).slice(-MOST_TRACES);
    replace(this.traces,
      others.map((id) => this.outline(id, "trace")),
      [...fought].map((id) => this.outline(id, "trace fought")),
      moves.map((move) => this.arrow(move, "moved")),
    );
  }

  // The route to the place under the pointer, with a line about it that keeps clear of that place.
  drawPointer() {
    const { pointer, gesture, map, words } = this.table;
    const { place, option } = pointer.now;
    const shape = map.shapes.get(place ?? "");
    const last = gesture.decision?.picked.at(-1)?.place;
    const route = option && gesture.held && (last ? [last, place] : (pointer.ways.routes?.[place ?? ""] ?? [gesture.held, place]));
    const { cost, warnings } = words.notes(option?.label ?? "");
    const far = !option && !last && pointer.ways.far?.costs[place ?? ""];
    const odds = pointer.target.place === place && pointer.known.forecast;
    const risks = (warnings || map.contents[place ?? ""]?.length) && [cost, warnings].filter(Boolean).join(" · ");
    const whose = this.table.position.battle ? `${choiceInBattle(this.table)}, the attack wins` : warnings ? "the attack wins" : "an attack there would win";
    const hints = [risks, option?.caution, far && `Too far: it costs ${far}`, odds && `${whose} ${chance(odds)}`]
      .flatMap((hint) => (hint ? (hint.match(HINT_LINE) ?? []) : []));
    replace(this.route, route && this.arrow(route, "route"));
    replace(this.pointer,
      pointer.lit.map((id) => this.outline(id, "lit", { "data-lit": id })),
      place !== map.place && this.outline(place, "lit"),
      shape && this.hint(shape, hints),
    );
  }

  // It stands above its place, unless it would hide the area that the move starts from.
  /** @param {Shape} shape @param {string[]} lines */
  hint({ centre: [x, y], reach }, lines) {
    const { map, gesture } = this.table;
    const start = map.shapes.get(gesture.held ?? "")?.centre[1] ?? y;
    const isBelow = map.board?.shape === "areas" && start < y - reach / 2 && [...map.shapes.values()].some(({ centre }) => centre[1] > y + reach);
    return svg("g", { class: "hint", transform: `translate(${x} ${isBelow ? y + reach : y - reach - 7})` },
      lines.map((line, n) => svg("text", { dy: `${1.25 * (n + 1 - (isBelow ? 0 : lines.length))}em` }, line)));
  }
}
