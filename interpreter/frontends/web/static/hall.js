// The start page: a new game, or a saved one.

import { caller } from "./api.js";
import { button, html, replace, select, tick } from "./dom.js";

const SEATS = {
  human: "A person",
  planner: "Computer",
  greedy: "Computer, never looking ahead",
  search: "Computer, thinking longer",
  random: "Computer, at random",
};

const titled = (name) => name.replaceAll("-", " ").replace(/\b\w/g, (c) => c.toUpperCase());

function group(title, fields) {
  return fields.length > 0 && html("fieldset", {}, html("legend", {}, title), fields);
}

export async function showHall(key) {
  const call = caller("hall", key);
  const trouble = html("pre", { class: "trouble", role: "alert" });
  const [games, setting, saved] = [html("div"), html("div"), html("section")];
  const guarded = (work) => async (...given) => {
    trouble.textContent = "";
    document.body.classList.add("busy");
    await work(...given).catch((error) => (trouble.textContent = error.message));
    document.body.classList.remove("busy");
  };
  const open = guarded(async (action, given) => {
    location.hash = `table=${(await call(action, given)).key}`;
  });
  const order = { seats: ["human"], is_shared: true };

  const describe = guarded(async (game) => {
    const { mods } = order;
    const rules = await call("describe", { game: game.name, mods });
    if (order.mods !== mods) return;
    const scenario = rules.scenarios.find((each) => each.name === order.scenario) ?? rules.scenarios[0];
    drawSetting(game, rules, scenario);
  });

  function drawSetting(game, rules, scenario, players = order.seats.length) {
    const again = (...changed) => drawSetting(game, rules, ...changed);
    if (order.scenario !== scenario.name) order.options = {};
    order.scenario = scenario.name;
    const count = scenario.players.includes(players) ? players : scenario.players[0];
    order.seats = Array.from({ length: count }, (_, seat) => order.seats[seat] ?? "planner");
    const scenarios = Object.fromEntries(rules.scenarios.map((each) => [each.name, each.title]));
    const counts = Object.fromEntries(scenario.players.map((n) => [n, String(n)]));
    const focused = [...setting.querySelectorAll("select, input")].indexOf(document.activeElement);
    replace(
      setting,
      html("h2", {}, rules.title),
      select("Scenario", scenarios, scenario.name, (name) => again(rules.scenarios.find((s) => s.name === name))),
      select("Players", counts, count, (n) => again(scenario, Number(n))),
      order.seats.map((who, seat) => select(`Seat ${seat + 1}`, SEATS, who, (now) => (order.seats[seat] = now))),
      tick("Give each person a private link, instead of sharing this screen", !order.is_shared, (on) => {
        order.is_shared = !on;
        again(scenario);
      }),
      !order.is_shared && tick("Give one to a referee too, who can mend the position without asking", order.has_referee, (on) => (order.has_referee = on)),
      group("Options", rules.options.map((option) => optionField(option, scenario))),
      group("House rules", game.mods.map((mod) => modField(game, mod))),
      button("Start the game", () => open("start", { order }), { class: "main" }),
    );
    setting.querySelectorAll("select, input")[focused]?.focus();
  }

  function optionField({ name, title, is_switch }, scenario) {
    const value = order.options[name] ?? scenario.options[name];
    if (is_switch) return tick(title, value === "yes", (on) => (order.options[name] = on ? "yes" : "no"));
    const control = html("input", { value, size: 8, oninput: () => (order.options[name] = control.value) });
    return html("label", { class: "field wide" }, html("span", {}, title), control);
  }

  function modField(game, { name, title }) {
    return tick(title, order.mods.includes(name), (on) => {
      order.mods = on ? [...order.mods, name] : order.mods.filter((each) => each !== name);
      order.options = {};
      describe(game);
    });
  }

  function pick(game) {
    const mods = game.mods.filter((mod) => mod.is_on).map((mod) => mod.name);
    Object.assign(order, { game: game.name, mods, scenario: null });
    for (const each of games.children) each.setAttribute("aria-pressed", each.value === game.name);
    replace(setting, html("p", {}, "Reading the rules…"));
    describe(game);
  }

  games.className = "games";
  replace(
    document.body,
    html("main", { class: "hall" }, html("h1", {}, "chitlang"), html("section", {}, games, setting, trouble), saved),
  );
  await guarded(async () => {
    const contents = await call("contents");
    replace(games, contents.games.map((game) => button(titled(game.name), () => pick(game), { value: game.name })));
    const rows = contents.saves.map(({ name, game, scenario, when, seats }) =>
      button([html("b", {}, titled(game)), ` ${scenario}, ${seats.length} seats`, html("small", {}, `${when}, ${name}`)], () => open("resume", { name })),
    );
    replace(saved, html("h2", {}, "Saved games"), rows.length ? html("div", { class: "saves" }, rows) : html("p", {}, "Games are saved as you play."));
    pick(contents.games[0]);
  })();
}
