// Asking before a turn, a session or a note is forgotten.

import { get, item, send } from "../api.js";
import { h } from "../dom.js";
import { count, moment } from "../format.js";
import { refreshProject } from "../sidebar.js";
import { openDialog } from "./dialog.js";
import { toast } from "./states.js";

const opening = ({ time, text }) => h("li.excerpt", h("time.hint", moment(time)), " ", text);

/** Resolves with whether it was forgotten. `what` is "turn", "session" or "note". */
export async function askToForget(what, id, project) {
  const { turns, openings, notes } = await get(item("forget", id));
  const amount = turns.length > 1 ? `Its ${count(turns.length, "turn")} are` : "It is";
  const effect = `${amount} removed from the history, the digest and search, and will not be imported again.`;
  const body = turns.length
    ? [
        h("p", `${effect} This cannot be undone.`),
        h("ul.openings", { tabindex: 0, "aria-label": "Turns" }, openings.map(opening)),
        notes.length && h("p", "So are the notes that were made from it:"),
      ]
    : [h("p", "Its file is deleted. This cannot be undone.")];
  body.push(
    notes.map((note) => [
      h("blockquote.excerpt", note.text),
      note.is_global && h("p.notice", "This note is kept for all projects, so every project loses it."),
    ]),
    project.is_shared && h("p", "This memory is shared: earlier commits will still hold the text."),
  );
  const submit = () => send("POST", item("forget", id));
  if (!(await openDialog(`Forget this ${what}?`, { body, action: "Forget", isDangerous: true, submit }))) return false;
  toast(`Forgot the ${what}`);
  await refreshProject();
  return true;
}
