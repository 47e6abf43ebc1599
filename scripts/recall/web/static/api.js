// Calls to the server, each with the run's token and the chosen project.

import { currentParams, withParams } from "./address.js";
import { withStorage } from "./place.js";

export const BAD_REQUEST = 400;
export const UNAUTHORIZED = 401;
export const NOT_FOUND = 404;
export const CONFLICT = 409;
export const GONE = 410;

const RESTART = "Run `recall serve` again, and open the address that it prints in a new tab. This one then works too.";

const inAddress = takeToken();

export class Failure extends Error {
  constructor(status, cause, remedy) {
    super(cause);
    this.status = status;
    this.remedy = remedy;
  }
}

export const get = (path, params, signal) => call(path, params, { signal });

export const send = (method, path, body = {}, params = {}) =>
  call(path, params, { method, body: JSON.stringify(body) });

export const item = (collection, id) => `${collection}/${encodeURIComponent(id)}`;

async function call(path, params, options) {
  // Read for each call: after a restart, the tab that the new run opens leaves the new token for this one.
  const token = inAddress || withStorage(() => localStorage.getItem("token"));
  const headers = { Authorization: `Bearer ${token}`, "Content-Type": "application/json" };
  let response, answer;
  try {
    response = await fetch(withParams(`/api/${path}`, params), { ...options, headers });
    answer = await response.json();
  } catch (error) {
    if (error.name === "AbortError") throw error;
    throw new Failure(0, "Recall is not answering", RESTART);
  }
  if (!response.ok) throw new Failure(response.status, answer.error, answer.remedy);
  return answer;
}

/**
 * Moves the token out of the address bar, or gives it if the browser blocks storage. Unlike a cookie, local storage is
 * not shared with other ports.
 */
function takeToken() {
  const { token, ...others } = currentParams();
  if (!token || withStorage(() => localStorage.setItem("token", token)) === null) return token;
  history.replaceState(null, "", withParams(location.pathname, others));
  return "";
}
