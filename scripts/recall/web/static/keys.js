// Keyboard shortcuts, and the sheet that lists them.

import { focusedItem, h, hasModifier, itemsIn } from "./dom.js";
import { openDialog } from "./ui/dialog.js";

const SHEET = {
  Anywhere: { "1 – 6": "Go to a section", "/": "Search", u: "Undo, while it is offered", "?": "Show this list" },
  Now: { d: "Mark the line done", s: "Strike it", n: "Keep it as a note", m: "Write to the next session" },
  "In a list": { "j k": "Next, previous", Enter: "Open" },
  Notes: { n: "New", e: "Edit", p: "Pin or unpin", r: "Resolve or reopen", x: "Forget", i: "Go to the inbox" },
  Inbox: { a: "Accept", e: "Edit, then accept", d: "Dismiss" },
  Map: { "← → ↑ ↓": "Pan", "+ -": "Zoom", Esc: "Show everything" },
  "In a session": { n: "Make the turn a note", x: "Forget the turn" },
};

/** `actions` maps keys to functions, until `signal` aborts. Keys do nothing while the user types or a dialog is open. */
export function bindKeys(actions, signal) {
  const press = (event) => {
    const isBusy = event.target.closest("input, textarea, select") || document.querySelector("dialog[open]");
    if (isBusy || hasModifier(event) || !Object.hasOwn(actions, event.key)) return;
    event.preventDefault();
    actions[event.key](event);
  };
  document.addEventListener("keydown", press, { signal });
}

/** j and k move among the `[data-item]`s of `list`. Each of `keys` presses the current item's `[data-key]` button. */
export function bindListKeys(list, signal, keys = []) {
  const press = ({ key, repeat }) => repeat || focusedItem()?.querySelector(`[data-key="${key}"]`)?.click();
  const presses = Object.fromEntries(keys.map((key) => [key, press]));
  bindKeys({ j: () => step(list, 1), k: () => step(list, -1), ...presses }, signal);
  // On a button inside the item, Enter stays that button's.
  list.addEventListener("keydown", (event) => event.key === "Enter" && event.target === focusedItem() && press(event));
}

export function step(list, by) {
  const items = itemsIn(list).filter((item) => item.checkVisibility());
  const place = items.indexOf(focusedItem());
  const next = items[place < 0 ? 0 : place + by];
  next?.focus();
  return next;
}

/** A search field's key handler, by which Enter or ↓ moves on to the first of its results. */
export const intoList = (list) => (event) => {
  if (event.isComposing || !["ArrowDown", "Enter"].includes(event.key)) return;
  event.preventDefault();
  step(list, 1);
};

/** The first Escape clears a search field, as the browser has it. The next leaves the field, so that keys work again. */
export function leaveEmptyField({ key, target }) {
  if (key === "Escape" && target.matches("main input") && !target.value) target.blur();
}

export function showKeys() {
  const cap = (key) => (key === "–" ? key : h("kbd", key));
  const row = ([keys, effect]) => [h("dt", keys.split(" ").map(cap)), h("dd", effect)];
  const group = ([title, rows]) => h("section", h("h3.label", title), h("dl", Object.entries(rows).map(row)));
  openDialog("Keyboard", { body: h("div.key-sheet", Object.entries(SHEET).map(group)), dismissal: "Close" });
}
