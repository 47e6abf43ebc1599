// The heading that the notes and their inbox share.

import { withParams } from "../address.js";
import { h } from "../dom.js";
import { heading } from "../ui/states.js";

export const notesHeading = (...actions) => heading("Notes", "What should outlast a session", ...actions);

/** `current` is "active", "closed" or "inbox". */
export function noteTabs(current, waiting) {
  const tab = (name, href, ...label) => h("a", { href, "aria-current": name === current && "page" }, label);
  return h(
    "nav.tabs",
    { "aria-label": "Notes" },
    tab("active", withParams("/notes"), "Active"),
    tab("inbox", withParams("/inbox"), "Inbox", waiting && h("span.count", `${waiting}`)),
    tab("closed", withParams("/notes", { show: "closed" }), "Closed"),
  );
}
