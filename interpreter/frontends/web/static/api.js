export class Refusal extends Error {
  constructor(message, status) {
    super(message);
    this.status = status;
  }
}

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
