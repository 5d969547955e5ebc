// The page's one lasting connection: new views come by it, and so do the answers to pointing.

/** @import { Parts, View } from "./sent.js" */

const RETRY = 1000;

export class Connection {
  /** @type {WebSocket | undefined} */ socket;
  /** @type {View | undefined} */ view;
  /** @type {Map<string, { number: number, hear: (part: Parts) => void }>} */ questions = new Map();
  count = 0;

  /**
   * @param {string} key
   * @param {{ show(view: View): void, arrive(linesRead: number | null): void, fail(message: string, isFinal: boolean): void }} listener
   */
  constructor(key, listener) {
    this.key = key;
    this.listener = listener;
  }

  open() {
    const socket = (this.socket = new WebSocket(new URL("updates", location.href).href.replace(/^http/, "ws")));
    let ending = { error: "The server is not answering. Waiting for it…", is_final: false };
    socket.onopen = () => socket.send(JSON.stringify({ key: this.key }));
    socket.onmessage = ({ data }) => {
      const news = JSON.parse(data);
      if (news.view) this.merge(news.view);
      else if (news.error) ending = news;
      else if ("lines_read" in news) this.listener.arrive(news.lines_read);
      else if (this.questions.get(news.ask)?.number === news.number) this.questions.get(news.ask)?.hear(news.part);
    };
    socket.onclose = () => {
      this.listener.fail(ending.error, ending.is_final);
      if (!ending.is_final) setTimeout(() => this.open(), RETRY);
    };
  }

  /** @param {View & { lines_kept: number }} news It leaves out what the page has already. */
  merge(news) {
    const log = [...(this.view?.log.slice(0, news.lines_kept) ?? []), ...news.log];
    this.view = { ...news, log, board: news.board ?? this.view?.board ?? null };
    this.listener.show(this.view);
  }

  // It takes the place of any earlier question of its sort.
  /** @param {string} ask @param {object} given @param {(part: Parts) => void} hear */
  ask(ask, given, hear) {
    this.questions.set(ask, { number: ++this.count, hear });
    this.send({ ask, number: this.count, ...given });
  }

  /** @param {string} ask */
  callOff(ask) {
    if (this.questions.delete(ask)) this.send({ ask });
  }

  /** @param {object} message */
  send(message) {
    if (this.socket?.readyState === WebSocket.OPEN) this.socket.send(JSON.stringify(message));
  }
}
