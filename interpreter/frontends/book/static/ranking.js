// Ranks the book's entries for some words, by the scores that search.py has worked out.

/**
 * @typedef {{standing: number, isForPlayers: boolean, names: string[][], summary: string[]}} Entry
 * @typedef {object} IndexData
 * @property {Entry[]} entries
 * @property {Record<string, [number, number][]>} scores For each stem, entries and their scores.
 * @property {Record<string, string>} stems
 * @property {Record<string, string[]>} synonyms
 * @property {number} synonymWorth
 * @property {string} emptyWords
 */

const ENDING = /^(.?(ing|ed|er)s?|e?[sd]?|ly|ments?|(at)?ions?|at(e[sd]?|ing))$/;
const UNFINISHED_WORTH = 0.8;

export class Ranking {
  /** @param {IndexData} data */
  constructor(data) {
    this.entries = data.entries;
    this.scores = new Map(Object.entries(data.scores));
    this.stems = new Map(Object.entries(data.stems));
    this.synonyms = new Map(Object.entries(data.synonyms));
    this.synonymWorth = data.synonymWorth;
    this.emptyWord = new RegExp(`^(${data.emptyWords})$`);
    this.known = [...new Set([...this.scores.keys(), ...this.synonyms.keys()])].sort((a, b) => b.length - a.length);
  }

  /**
   * A word that is not in the book has the longest stem that only an ending parts it from.
   * @param {string} word
   */
  stemOf(word) {
    const stem = this.stems.get(word) ?? (this.scores.has(word) ? word : undefined);
    const forms = [word, word.replace(/y(ing)?$/, "i"), word.replace(/(ing|ed)$/, "e")];
    return stem ?? this.known.find((each) => each.length > 2 && forms.some((form) => form.startsWith(each) && ENDING.test(form.slice(each.length))));
  }

  /**
   * The stems that a word may mean, and what each is worth. One with no stem may be half typed.
   * @param {string} word
   * @returns {Map<string, number>}
   */
  meanings(word) {
    const stem = this.stemOf(word);
    if (stem) return new Map(this.synonyms.get(stem)?.map((other) => [other, this.synonymWorth])).set(stem, 1);
    const longer = [...this.known, ...this.stems.keys()].filter((each) => each.startsWith(word));
    return new Map(longer.map((each) => [this.stems.get(each) ?? each, UNFINISHED_WORTH]));
  }

  /**
   * Best first: by how many of the words they have, then by where, and then by score.
   * @param {string} text
   * @returns {{found: number[], withAll: number}}
   */
  search(text) {
    const split = text.replace(/(?<=[a-z]{2})(?=[A-Z][a-z])/g, " ").replace(/['’]s\b/g, "").toLowerCase();
    const words = [...new Set(split.match(/\d+(?:\.\d+)*|\p{L}+/gu))];
    const wanted = words.filter((word) => !this.emptyWord.test(word)).map((word) => this.meanings(word));
    /** @type {Map<number, number[]>} */
    const hits = new Map();
    wanted.forEach((meanings, n) => {
      for (const [stem, worth] of meanings) {
        for (const [entry, score] of this.scores.get(stem) ?? []) {
          const best = hits.get(entry) ?? wanted.map(() => 0);
          best[n] = Math.max(best[n], worth * score);
          hits.set(entry, best);
        }
      }
    });
    const ranked = [...hits].map(([number, best]) => ({ number, met: best.filter(Boolean).length, ...rate(this.entries[number], wanted, best, words.length > 1) }));
    ranked.sort((a, b) => b.met - a.met || b.tier - a.tier || b.score - a.score || a.number - b.number);
    return { found: ranked.map(({ number }) => number), withAll: ranked.filter(({ met }) => met === wanted.length).length };
  }
}

/**
 * Its tier says where the words are: the whole of a name, within a name, in the summary, or elsewhere.
 * What is for modders comes after all that is for players, unless it is asked for by name.
 * @param {Entry} entry
 * @param {Map<string, number>[]} wanted
 * @param {number[]} scores
 * @param {boolean} isPhrase A single word is seldom meant as a helper's name.
 */
function rate({ standing, isForPlayers, names, summary }, wanted, scores, isPhrase) {
  /** @param {string[]} stems */
  const hasAll = (stems) => wanted.every((meanings) => stems.some((stem) => (meanings.get(stem) ?? 0) >= UNFINISHED_WORTH));
  const isNamed = names.some((name) => name.length === wanted.length && hasAll(name));
  const depth = names.some(hasAll) ? 2 : Number(hasAll([...names.flat(), ...summary]));
  const tier = isNamed && (isForPlayers || isPhrase) ? 6 : depth + (isForPlayers ? 3 : 0);
  return { tier, score: standing * scores.reduce((sum, each) => sum + each) };
}
