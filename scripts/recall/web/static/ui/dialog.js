// A modal form.

import { fill, h } from "../dom.js";
import { inOneLine } from "./states.js";

/**
 * Resolves with what `submit` gave, or with null if the dialog was dismissed. It stays open, with all that was typed,
 * if `submit` fails or gives nothing.
 */
export function openDialog(title, { body, action, submit, isDangerous, dismissal = "Cancel" }) {
  const problem = h("p.problem", { role: "alert" });
  const confirm = action && h(`button.button.${isDangerous ? "danger" : "primary"}`, action);
  const dismiss = h("button.button", { type: "button", onclick: () => dialog.close() }, dismissal);
  const form = h("form", { onsubmit, onkeydown }, h("h2", title), body, problem, h("div.actions", dismiss, confirm));
  const dialog = h("dialog", { "aria-label": title }, form);
  let outcome = null;

  async function onsubmit(event) {
    event.preventDefault();
    if (form.ariaBusy) return;
    form.ariaBusy = "true";
    fill(problem);
    try {
      outcome = (await submit()) ?? null;
      if (outcome) dialog.close();
    } catch (error) {
      fill(problem, inOneLine(error));
    } finally {
      form.ariaBusy = null;
    }
  }

  function onkeydown(event) {
    if (action && event.key === "Enter" && (event.metaKey || event.ctrlKey)) {
      event.preventDefault();
      form.requestSubmit();
    }
  }

  document.body.append(dialog);
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.addEventListener("close", () => {
      dialog.remove();
      resolve(outcome);
    });
  });
}
