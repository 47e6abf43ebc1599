// The box for a message to the next session.

import { h } from "../dom.js";
import { unsaved } from "../ui/dialog.js";
import { panel } from "./panels.js";

// By project, so that what was typed is still there after a visit to another view.
const drafts = new Map();
unsaved.add(() => drafts.size > 0);

export function messageBox({ root }, act) {
  const title = "Message to the next session";
  const box = h("textarea", { "aria-label": title, placeholder: "Start with the failing test.", oninput, onkeydown });
  const save = h("button.button", { title: "Ctrl+Enter" }, "Leave the message");
  const withdraw = h("button.button.quiet", { type: "button", onclick: () => act.leave("", saved) }, "Withdraw");
  const hint = h("p.hint", "Sessions start with it until more work has been done.");
  const element = panel(title, h("form", { onsubmit }, box, h("div.actions", save, withdraw), hint));
  let saved = "";

  function oninput() {
    if (box.value.trim() === saved) drafts.delete(root);
    else drafts.set(root, box.value);
    save.disabled = !drafts.has(root);
  }

  function onkeydown({ key, ctrlKey, metaKey, isComposing }) {
    if (key === "Enter" && (ctrlKey || metaKey)) box.form.requestSubmit();
    else if (key === "Escape" && !isComposing) box.blur();
  }

  async function onsubmit(event) {
    event.preventDefault();
    const typed = box.value;
    if (!drafts.has(root) || !(await act.leave(typed.trim(), saved))) return;
    if (box.value === typed) box.value = saved; // as it was kept, which is after redaction
    oninput();
  }

  return {
    element,
    focus: () => box.focus(),
    show({ message, resume }) {
      saved = message;
      if (box.value !== (drafts.get(root) ?? saved)) box.value = drafts.get(root) ?? saved;
      oninput();
      withdraw.hidden = hint.hidden = !saved;
      element.hidden = resume === "off";
    },
  };
}
