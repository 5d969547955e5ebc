// The decision in hand, as a prompt and buttons.

import { counterIcon } from "./counters.js";
import { button, html, replace } from "./dom.js";

const MOST_PLACES_LISTED = 8;
const LONG_PROMPT = 90;
const MOST_FOUND = 60;

// `actions` has `choose(option, always)` and `point(option)`.
export function drawChoices({ prompt, options }, actions) {
  const always = html("input", { type: "checkbox" });
  const entry = (option) =>
    button([option.counter && counterIcon(option.counter), html("span", {}, option.label)], (event) => {
      // The second click of a double click would land on the next decision.
      if (event.detail < 2) actions.choose(option, always.checked);
    }, {
      class: option.is_default ? "option main" : "option",
      "data-option": option.id,
      onpointerenter: () => actions.point(option),
      onfocus: () => actions.point(option),
      onpointerleave: () => actions.point(),
      onblur: () => actions.point(),
    });
  const onMap = options.filter((option) => option.place && !option.counter && !option.is_default);
  const isLong = onMap.length > MOST_PLACES_LISTED;
  const tucked = new Set(isLong ? onMap : []);
  const listed = options.filter((option) => !tucked.has(option));
  const usual = listed.filter((option) => option.is_default);
  return [
    html("h2", { tabindex: -1, class: prompt.length > LONG_PROMPT && "long" }, prompt),
    isLong && finder(onMap, entry),
    html("div", { class: "options" }, [...usual, ...listed.filter((option) => !option.is_default)].map(entry)),
    usual.length > 0 && html("label", { class: "tick quiet" }, always, "Always answer this with the first option"),
  ];
}

function finder(options, entry) {
  const found = html("div", { class: "options" });
  const search = () => {
    const words = box.value.trim().toLowerCase();
    const fitting = options.filter((option) => words && option.label.toLowerCase().includes(words));
    replace(found, fitting.slice(0, MOST_FOUND).map(entry));
  };
  const box = html("input", {
    type: "search",
    placeholder: `Click one of ${options.length} places, or type it here`,
    "aria-label": "Find a place",
    oninput: search,
    onkeydown: (event) => event.key === "Enter" && found.firstChild?.click(),
  });
  return [box, found];
}
