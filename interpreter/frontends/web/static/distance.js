// Playing apart: taking a seat, agreeing to a change, and what to do while one is away.

import { button, html, select, tick } from "./dom.js";

const REFEREE = -1;

const linkTo = (key) => new URL(`#table=${key}`, location.href).href;

// `table` has `act(action, given)`, which gives the answer, or nothing if there was trouble.
export function drawInvitation({ invitation, players }, table) {
  if (!invitation) return null;
  const { key, vacant, taken, can_sit } = invitation;
  const name = (place) => (place === REFEREE ? "the referee's place" : `seat ${place + 1} (${players[place].title})`);
  const sit = async (place) => {
    const answer = await table.act("sit", { place });
    if (answer) location.assign(linkTo(answer.key));
  };
  const again = (place) => confirm(`The link to ${name(place)} will stop working, and everyone will be told.`) && table.act("invite", { place });
  return html("div", { class: "invitation" },
    vacant.length > 0 && [
      html("p", {}, "Send this invitation to the others. Each takes a place, and gets a link that nobody else sees: bookmark yours."),
      html("p", { class: "link" }, html("a", { href: linkTo(key), target: "_blank" }, linkTo(key))),
      can_sit && html("div", { class: "options" }, vacant.map((place) => button(`Take ${name(place)}`, () => sit(place), { class: "main" }))),
    ],
    taken.length > 0 && html("details", {}, html("summary", {}, "Has someone lost their link?"),
      taken.map((place) => button(`Offer ${name(place)} again`, () => again(place))),
    ),
  );
}

export function drawProposal({ proposal, players, seat, is_screen, invitation }, table) {
  if (!proposal) return null;
  const { mark, by, needs, words, report, details } = proposal;
  const respond = (who, agrees) => () => table.act("respond", { mark, seat: who, agrees });
  const ours = needs.filter((each) => is_screen || each === seat);
  const canDrop = seat !== null || (by === null && invitation);
  return html("div", { class: "proposal" },
    html("b", {}, `${players[by]?.title ?? "The host"} asks for this:`),
    html("div", {}, words.replace(/^Referee: /, "")),
    report && html("pre", {}, report),
    details && html("details", {}, html("summary", {}, "What changes in the rules"), html("pre", {}, details)),
    ours.map((each) => button(is_screen ? `${players[each].title} agrees` : "I agree", respond(each, true), { class: "main" })),
    ours.length > 0 && button("No", respond(ours[0], false)),
    !ours.length && html("div", { class: "quiet" }, `Waiting for ${needs.map((each) => players[each].title).join(" and ")}.`),
    !ours.length && canDrop && button("Drop it, and play on", respond(seat, false)),
  );
}

export function drawWishes({ wishes }, table) {
  if (!wishes) return null;
  const { sorts, contacts } = wishes;
  const wish = (more) => table.act("wish", Object.assign(wishes, more));
  const sort = ([step, words]) => tick(words, !wishes.kept_back.includes(step), (on) =>
    wish({ kept_back: [...wishes.kept_back.filter((each) => each !== step), ...(on ? [] : [step])] }),
  );
  const names = { "": "Nobody", ...Object.fromEntries(contacts.map((name) => [name, name])) };
  return [
    Object.keys(sorts).length > 0 && [
      tick("I am away: the computer answers for me in other players' turns", wishes.is_away, (is_away) => wish({ is_away })),
      table.fold("It answers during", Object.entries(sorts).map(sort)),
    ],
    contacts.length > 0 && select("At my turn, tell", names, wishes.contact, (contact) => wish({ contact })),
  ];
}
