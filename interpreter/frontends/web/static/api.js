// Requests to the server.

export class Refusal extends Error {
  /** @param {string} message @param {number} status */
  constructor(message, status) {
    super(message);
    this.status = status;
  }
}

/** @param {unknown} error */
export const inWords = (error) => (error instanceof Refusal ? error.message : "The server is not answering.");

/** @param {string} room @param {string} key @returns {(action: string, given?: object) => Promise<any>} */
export function caller(room, key) {
  return async (action, given = {}) => {
    const response = await fetch(`${room}/${action}`, {
      method: "POST",
      headers: { "Content-Type": "application/json", Authorization: `Bearer ${key}` },
      body: JSON.stringify(given),
    });
    if (response.ok) return response.json();
    const { error } = await response.json().catch(() => ({ error: "The server has failed." }));
    throw new Refusal(error, response.status);
  };
}
