// The changes that Now can make. Each shows its result, and offers to undo it.

import { currentParams } from "../address.js";
import { CONFLICT, get, item, send } from "../api.js";
import { tellKept, unmake } from "../ui/editor.js";
import { inOneLine, toast } from "../ui/states.js";

const MARKED = { done: "Marked done", struck: "Struck from every later handoff" };

/** Each of the functions returned resolves with whether it made its change. `refresh` draws the view anew. */
export function actions(refresh) {
  const where = { project: currentParams().project }; // Undo may be pressed in another view
  const call = (method, path, body) => send(method, path, body, where);
  let isBusy = false;

  /** One at a time: a second key press would otherwise hit a line that is about to move. */
  async function change(make) {
    if (isBusy) return false;
    isBusy = true;
    let tell;
    try {
      tell = await make();
    } catch (error) {
      toast(inOneLine(error));
      if (error.status !== CONFLICT) return (isBusy = false);
    }
    await refresh().catch((error) => error.name === "AbortError" || toast(inOneLine(error)));
    isBusy = false;
    tell?.();
    return Boolean(tell);
  }

  const undoing = (undo) => () => change(() => undo().then(() => () => toast("Undone")));
  const told = (text, undo) => () => toast(text, undo && undoing(undo));
  const takeBack = (id) => call("DELETE", item("corrections", id));

  const setNext = (fields, before, text) =>
    change(async () => {
      await call("PATCH", "now", fields);
      return told(text, () => call("PATCH", "now", before));
    });

  const correct = (fields, text) =>
    change(async () => {
      const { id } = await call("POST", "corrections", fields);
      return told(text, () => takeBack(id));
    });

  return {
    mark: (kind, fields) => correct({ kind, ...fields }, MARKED[kind]),

    separate: (session) => correct({ kind: "apart", session }, "That session is a thread of its own now"),

    finish: (thread) => correct({ kind: "done", thread }, "Finished the thread"),

    takeBack: (id) => undoing(() => takeBack(id))(),

    keep: (text, sources) =>
      change(async () => {
        const kept = await call("POST", "notes", { text, sources });
        const undo = undoing(() => unmake(kept.note, where));
        return () => tellKept(kept, undo);
      }),

    resolve: (id) =>
      change(async () => {
        const set = (status, { note }) => call("PATCH", item("notes", id), { status, version: note.version });
        const resolved = await set("resolved", await get(item("notes", id), where));
        return told("Resolved the note. It is under Notes, Closed.", () => set("active", resolved));
      }),

    choose: (thread, before) =>
      setNext({ thread }, { thread: before }, thread ? "The next session starts from this" : "Recall chooses again"),

    leave: (message, before) =>
      setNext({ message }, { message: before }, message ? "The next session will be told" : "Withdrew the message"),
  };
}
