// The page's way to the tables under `morris serve`. A static site has site/backend.js in its place.

/** @import { Ask, PackStore } from "./api.js" */

/** @type {Ask} */
export async function ask(topic, { text, ...question }, signal) {
  const fields = Object.entries(question).flatMap(([name, value]) => (value === null ? [] : [[name, String(value)]]));
  const request = { method: "POST", body: text ?? "", signal };
  const response = await fetch(`page/${topic}?${new URLSearchParams(fields)}`, request).catch(() => {
    signal?.throwIfAborted();
    throw new Error("The server does not answer. Is `morris serve` still running?");
  });
  const answer = await response.json().catch(() => {
    signal?.throwIfAborted();
    throw new Error(`The reply, with status ${response.status}, is not from morris. Is \`morris serve\` still running?`);
  });
  if (answer.error) throw Object.assign(new Error(answer.error), { isRefusal: response.status < 500 });
  return answer;
}

/** @type {PackStore | null} The server has the tables, so there is nothing to keep here. */
export const store = null;
