// What a view shows besides its content: a heading, and being empty, loading or failed.

import { go, listAsLeft } from "../address.js";
import { Failure, NOT_FOUND, UNAUTHORIZED } from "../api.js";
import { fill, h } from "../dom.js";
import { inline, withCode } from "../markdown/inline.js";
import { icon } from "./icons.js";

const TOAST_MS = 4000;
let toastTimer;

export const heading = (title, about, ...actions) =>
  h("header.page-head", h("div", h("h1", title), about && h("p", about)), actions.length && h("div.actions", actions));

/** Leads to a list with its filters, at the place where it was left. */
export function backLink(path, label) {
  const { address, state } = listAsLeft(path);
  function onclick(event) {
    if (event.metaKey || event.ctrlKey || event.shiftKey) return;
    event.preventDefault();
    go(address, { state });
  }
  return h("a.back", { href: address, onclick }, icon("back"), label);
}

export function loading() {
  const note = h("p.footnote", "Loading. A large history takes a while to index, the first time.");
  return h("div.loading", { role: "status" }, h("i"), h("i"), h("i"), note);
}

export const empty = (glyph, title, advice, action) =>
  h("div.state", icon(glyph), h("h2", title), h("p", inline(advice)), action);

export const HOW_TO_BEGIN = "Work with your agent, or bring in earlier sessions with `recall import`.";

export function failed(error, retry) {
  const { message, remedy } = explained(error);
  const action =
    error.status === NOT_FOUND
      ? h("a.button", { href: "/" }, "Back to the start")
      : error.status !== UNAUTHORIZED && h("button.button", { onclick: retry }, "Try again");
  return h("div.state.failed", { role: "alert" }, icon("alert"), h("h2", message), h("p", inline(remedy)), action);
}

export function inOneLine(error) {
  const { message, remedy } = explained(error);
  return `${message.replace(/\.$/, "")}. ${remedy}`;
}

export const undoLast = () => document.querySelector("#toast button")?.click();

export function toast(text, undo) {
  const button = undo && h("button", { onclick: attempt(undo), "aria-keyshortcuts": "u", title: "Undo (u)" }, "Undo");
  const area = fill(document.getElementById("toast"), h("p", h("span", withCode(text)), button));
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => fill(area), (undo ? 2 : 1) * TOAST_MS + 30 * text.length);
}

/** An event handler that runs `action` one at a time, and tells the user if it fails. */
export function attempt(action) {
  let isRunning = false;
  return async () => {
    if (isRunning) return;
    isRunning = true;
    try {
      await action();
    } catch (error) {
      if (error.name !== "AbortError") toast(inOneLine(error));
    } finally {
      isRunning = false;
    }
  };
}

export const copy = (text) => attempt(() => navigator.clipboard.writeText(text).then(() => toast("Copied")));

function explained(error) {
  if (error instanceof Failure) return error;
  console.error(error);
  return { message: "Something went wrong in the page", remedy: String(error) };
}
