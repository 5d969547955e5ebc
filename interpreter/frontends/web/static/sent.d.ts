// What the server sends: see views.py, choices.py, seats.py, pointing.py and listings.py.

import { Board, Counter, Owner } from "./drawn.js";

export interface Player extends Owner {
  caption?: string;
  is_ahead?: boolean;
}

export interface Line {
  text: string;
  turn: string;
  step: string;
  citation: string;
  /** For a line of a battle, the line at which that began. */
  battle: number | null;
  /** On the first line of a battle. */
  battle_title?: string;
}

export interface Battle {
  title: string;
  sides: { caption: string; counters: Counter[]; places: string[] }[];
  first_line: number | null;
}

export interface Position {
  title: string;
  headline?: string;
  turn?: string;
  steps: string[];
  to_play?: number | null;
  players: Player[];
  how_to_win?: string;
  briefing: string[];
  charts: Record<string, string[][]>;
  battle?: Battle | null;
  board: Board | null;
  stacks: Record<string, Counter[]>;
  trays: { title: string; counters: Counter[] }[];
  over?: boolean;
  winners: number[];
}

export interface Past extends Position {
  /** How long the log then was. */
  log: number;
  step: number;
  last: number;
}

/** An option's id, or a group of counters. */
export type Answer = string | string[];

export interface Spot {
  place: string | null;
  counter: Counter | null;
}

export interface Option extends Spot {
  id: string;
  label: string;
  is_default: boolean;
  /** It is about no thing, as passing is. */
  is_bare?: boolean;
  /** For a move, where it starts. */
  start?: Spot;
  caution?: string;
  /** The counters that are picked up with it, or the places that stand for it. */
  with?: string[];
  about?: string[];
  /** For one that lies some answers ahead: the order that they begin with, and all of them. */
  order?: string;
  answers?: Answer[];
  /** Once it is picked, which answer it is. */
  at?: number;
}

export interface Decision {
  answers: Answer[];
  prompt: string;
  options: Option[];
  mentions: Counter[];
  earlier: Option[];
  group: { at: number; counters: Counter[]; chosen: string[]; fits: boolean } | null;
  picked: Option[];
  first_options: Option[];
  is_ready: boolean;
  may_run_on: boolean;
  is_own_turn: boolean;
  may_be_habit: boolean;
}

export interface Wishes {
  asks_all: boolean | null;
  is_away: boolean;
  kept_back: string[];
  sorts: Record<string, string>;
  contact: string;
  contacts: string[];
}

export interface View extends Position {
  mark: string;
  seat: number | null;
  who: string[];
  ticket: string | null;
  decision: Decision | null;
  log: Line[];
  can_undo: boolean;
  can_correct: boolean;
  can_delegate: boolean;
  needs_agreement: boolean;
  habits: Record<string, string>;
  wishes: Wishes | null;
  next_at_screen: number | null;
  invitation: { key: string; vacant: number[]; taken: number[]; can_sit: boolean } | null;
  is_screen: boolean;
  is_referee: boolean;
  has_referee: boolean;
  proposal: { mark: string; by: number | null; needs: number[]; words: string; report: string; details: string } | null;
  verdict: string;
  seed_hash: string;
  book: string;
  fault: string;
  is_edited: boolean;
}

export interface Source {
  summary: string;
  citation: string;
  provenance: string | null;
  mod: string | null;
  anchor: string;
}

export interface Explanation {
  text: string;
  source: Source | null;
  parts: Explanation[];
}

export interface Card {
  title: string;
  caption: string;
  counter: Counter | null;
  lines: string[];
  rules: Source[];
}

export interface Forecast {
  attackers: number;
  defenders: string;
  subject: string;
  wins: number;
  interval: number[];
  losses: number[];
  fought: number;
  trials: number;
}

export interface Outcomes {
  subject: string;
  exact: boolean;
  basis: string;
  anything_else: number;
  outcomes: { outcome: string; odds: string; percent: number; interval?: number[] }[];
}

/** The parts of the answers to pointing. */
export interface Parts {
  place?: Card;
  thing?: Card;
  refusal?: { text: string; reasons: { text: string; source: Source | null }[] };
  figures?: (Explanation & { figure: string })[];
  routes?: Record<string, string[]>;
  far?: { costs: Record<string, number>; allowance: string } | null;
  forecast?: Forecast;
  outcomes?: Outcomes | null;
  is_working?: boolean;
}

export interface Scenario {
  name: string;
  title: string;
  introduction: string;
  players: number[];
  options: { name: string; title: string; is_switch: boolean; choices: string[][]; value: string }[];
}

export interface Save {
  name: string;
  game: string;
  scenario: string;
  mods: string[];
  seats: string[];
  sides: string[];
  progress: string;
  moves: number;
  when: string;
}

export interface Contents {
  games: { name: string; mods: { name: string; title: string; is_on: boolean }[] }[];
  saves: Save[];
}
