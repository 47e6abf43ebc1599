// A modal form, which never drops what was typed without asking.

import { fill, h } from "../dom.js";
import { withCode } from "../markdown/inline.js";
import { inOneLine } from "./states.js";

const edited = new WeakMap();

/**
 * Functions that each say whether typed text would be lost. The browser asks before it leaves the page while one does.
 * Such text is never put in the browser's storage, since it has not been redacted.
 */
export const unsaved = new Set();

addEventListener("beforeunload", (event) => {
  if ([...unsaved].some((hasText) => hasText())) event.preventDefault();
});

/** For when the view changes. A dialog with typed text stays, over the new view. */
export function closeIdleDialogs() {
  for (const dialog of document.querySelectorAll("dialog")) if (!edited.get(dialog)()) dialog.close();
}

/**
 * Resolves with what `submit` gave, or with null if the dialog was dismissed. It stays open, with all that was typed,
 * if `submit` fails or gives nothing. `submit` is given a function that runs another action in the same way.
 */
export function openDialog(title, { body, action, submit, isDangerous, dismissal = "Cancel" }) {
  const problem = h("p.problem", { role: "alert" });
  const button = (style, label, onclick) => h(style, { type: "button", onclick }, label);
  const confirm = action && h(`button.button.${isDangerous ? "danger" : "primary"}`, action);
  const actions = h("div.actions", button("button.button", dismissal, dismiss), confirm);
  const goOn = button("button.button.primary", "Keep editing", () => ask(false));
  const discard = button("button.button", "Discard", () => dialog.close());
  const warning = h("p", { role: "alert" }, "Discard what you typed?");
  const question = h("div.actions", { hidden: true }, warning, discard, goOn);
  const form = h("form", { onsubmit }, h("h2", title), body, problem, actions, question);
  const dialog = h("dialog", { "aria-label": title, tabindex: -1, onkeydown, oncancel }, form);
  const values = () =>
    JSON.stringify([...form.querySelectorAll("input, select, textarea")].map(({ value, checked }) => [value, checked]));
  const opened = values();
  const isEdited = () => values() !== opened;
  let outcome = null;

  async function run(act) {
    if (form.ariaBusy) return;
    form.ariaBusy = "true";
    fill(problem);
    try {
      outcome = (await act(run)) ?? null;
      if (outcome) dialog.close();
      else if (!dialog.contains(document.activeElement)) dialog.focus();
    } catch (error) {
      fill(problem, withCode(inOneLine(error)));
    } finally {
      form.ariaBusy = null;
    }
  }

  function ask(isAsking) {
    [actions.hidden, question.hidden] = [isAsking, !isAsking];
    (isAsking ? goOn : form.querySelector("[autofocus]")).focus();
  }

  function dismiss() {
    if (isEdited()) ask(question.hidden);
    else dialog.close();
  }

  function onsubmit(event) {
    event.preventDefault();
    run(submit);
  }

  function oncancel(event) {
    event.preventDefault();
    dismiss();
  }

  // Escape is taken here, since a browser lets only the first of several `cancel` events be prevented.
  function onkeydown(event) {
    const isConfirming = action && event.key === "Enter" && (event.metaKey || event.ctrlKey);
    if (event.isComposing || !(isConfirming || event.key === "Escape")) return;
    event.preventDefault();
    if (event.repeat) return;
    if (isConfirming) form.requestSubmit();
    else dismiss();
  }

  edited.set(dialog, isEdited);
  unsaved.add(isEdited);
  document.body.append(dialog);
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.addEventListener("close", () => {
      unsaved.delete(isEdited);
      dialog.remove();
      resolve(outcome);
    });
  });
}
