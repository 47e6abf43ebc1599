// Asking before a turn, a session or a note is forgotten.

import { CONFLICT, get, item, send } from "../api.js";
import { fill, h } from "../dom.js";
import { count, moment } from "../format.js";
import { refreshProject } from "../sidebar.js";
import { openDialog } from "./dialog.js";
import { toast } from "./states.js";

const opening = ({ time, text }) => h("li.excerpt", h("time.hint", moment(time)), " ", text);

/** Resolves with whether it was forgotten. `what` is "turn", "session" or "note". */
export async function askToForget(what, id, project) {
  const [path, where] = [item("forget", id), { project: project.root }];
  let plan = await get(path, where);
  const body = h("div.doomed", described(plan, project));
  async function submit() {
    try {
      return await send("POST", path, { version: plan.version }, where);
    } catch (error) {
      if (error.status !== CONFLICT) throw error;
      plan = await get(path, where);
      const cause = `This ${what} has changed meanwhile, so nothing was forgotten. This is how it stands now.`;
      fill(body, h("p.notice", { role: "alert" }, cause), described(plan, project));
      return null;
    }
  }
  if (!(await openDialog(`Forget this ${what}?`, { body, action: "Forget", isDangerous: true, submit }))) return false;
  toast(`Forgot the ${what}`);
  await refreshProject();
  return true;
}

function described({ turns, openings, notes }, project) {
  const amount = turns.length > 1 ? `Its ${count(turns.length, "turn")} are` : "It is";
  const effect = `${amount} removed from the history, the handoffs and search, and will not be imported again.`;
  return [
    h("p", turns.length ? effect : "Its file is deleted.", " This cannot be undone."),
    turns.length && h("ul.openings", { tabindex: 0, "aria-label": "Turns" }, openings.map(opening)),
    turns.length && notes.length && h("p", "So are the notes that were made from it:"),
    notes.map((note) => [
      h("blockquote.doomed-note", { tabindex: 0 }, note.text),
      note.is_global && h("p.notice", "This note is kept for all projects, so every project loses it."),
    ]),
    project.is_shared && h("p", "This memory is shared: earlier commits will still hold the text."),
  ];
}
