// The dialog in which a note is written: a new one, an existing one, or a suggestion.

import { currentParams } from "../address.js";
import { CONFLICT, get, item, NOT_FOUND, send } from "../api.js";
import { fill, h, options } from "../dom.js";
import { withCode } from "../markdown/inline.js";
import { openDialog } from "./dialog.js";
import { inOneLine, toast } from "./states.js";

export const TYPES = { preference: "Preference", fact: "Fact", decision: "Decision", lesson: "Lesson", open: "Open" };

const MARKER = /\[(?:private|redacted: [^\]]+)\]/;
const ITEM = /(?:\{[^{}]*\}|[^,])+/g; // a comma in braces is part of a pattern

// The dialog outlives Back and Forward, which may lead to another project.
const thisProject = () => ({ project: currentParams().project });

/** Each of these resolves with the saved note, or with null. */
export function newNote({ text = "", sources = [] } = {}) {
  const [form, where] = [noteForm({ text }, { isNew: true }), thisProject()];
  const submit = () => create({ ...form.values(), sources }, where);
  return openDialog("New note", { body: form.fields, action: "Save", submit });
}

export function acceptEdited(suggestion, accept) {
  const [form, where] = [noteForm(suggestion, { isNew: true }), thisProject()];
  async function submit() {
    try {
      return await accept(form.values());
    } catch (error) {
      if (error.status !== NOT_FOUND) throw error;
      return create({ ...form.values(), sources: suggestion.sources }, where); // it was decided elsewhere meanwhile
    }
  }
  return openDialog("Accept as a note", { body: form.fields, action: "Save", submit });
}

export function editNote(note) {
  const [form, where] = [noteForm(note, { isNew: false }), thisProject()];
  const before = form.values();
  const conflict = h("div.conflict", { role: "alert" });
  let drawConflict = null;

  // Only what the user changed is sent, so that a change on disk to another field stands.
  const changes = () =>
    Object.fromEntries(Object.entries(form.values()).filter(([name, value]) => `${value}` !== `${before[name]}`));

  /** Saving always names the version that was opened. Only the button beside the difference names a later one. */
  async function save(version, run) {
    const choice = (label, act) => h("button.button", { type: "button", onclick: () => run(act) }, label);
    const asNew = choice("Save as a new note", () =>
      create({ ...form.values(), sources: note.sources, is_global: note.is_global }, where),
    );
    try {
      const saved = await send("PATCH", item("notes", note.id), { ...changes(), version }, where);
      toast("Saved");
      return saved.note;
    } catch (error) {
      if (error.status === CONFLICT) {
        const { note: onDisk } = await get(item("notes", note.id), where);
        const overwrite = choice("Overwrite it", () => save(onDisk.version, run));
        const shown = h("div");
        drawConflict = () => {
          fill(shown, whatWouldChange(onDisk, changes()));
          asNew.hidden = form.values().text.trim() === onDisk.text; // it would be this same note, and undo the change
        };
        const cause = h("strong", "This note changed on disk, so nothing was saved.");
        const legend = h("p", "Overwriting it would take out the lines marked − and put in those marked +.");
        fill(conflict, cause, legend, shown, h("div.actions", asNew, overwrite));
        drawConflict();
      } else if (error.status === NOT_FOUND) {
        const cause = h("strong", "This note's file is gone or cannot be read, so nothing was saved.");
        fill(conflict, cause, h("p", withCode(inOneLine(error))), h("div.actions", asNew));
      } else throw error;
      conflict.scrollIntoView({ block: "nearest" });
      return null;
    }
  }
  for (const field of form.fields) if (field) field.addEventListener("input", () => drawConflict?.());
  const hint =
    MARKER.test(note.text) &&
    h("p", `${MARKER.exec(note.text)[0]} stands for hidden words. Those in the file stay as long as their mark does.`);
  const submit = (run) => save(note.version, run);
  return openDialog("Edit note", { body: [hint, form.fields, conflict], action: "Save", submit });
}

/** Gives the note. */
export function tellKept({ note, is_new: isNew, similar }, undo) {
  if (!isNew) toast("There was already a note with these words");
  else toast(similar.length ? `Saved. It is much like “${similar[0].title}”` : "Saved as a note", undo);
  return note;
}

/** The undoing of a new note. It fails if the note has been changed since. */
export const unmake = ({ id, version }, where) => send("POST", item("forget", id), { version }, where);

const create = async (values, where) => tellKept(await send("POST", "notes", values, where));

function whatWouldChange(onDisk, changes) {
  const written = ({ text, type, status, pinned, tags, paths }) => {
    const fields = [type, status, pinned && "pinned", ...tags.map((tag) => `#${tag}`), ...paths];
    return `${text}\n\n${fields.filter(Boolean).join(" · ")}`;
  };
  return difference(written(onDisk), written({ ...onDisk, ...changes }));
}

/** The lines of `after`, with those that are new marked, and those that only `before` has in their places. */
function difference(before, after) {
  const [old, lines] = [before.split("\n"), after.split("\n")];
  const rows = lines.map((line, place) => {
    const found = line.trim() ? old.indexOf(line) : -1;
    const staying = found < 0 ? old.findIndex((each) => lines.includes(each, place)) : found;
    const gone = old.splice(0, staying < 0 ? old.length : staying).map((each) => h("del", each));
    return [gone, old[0] === line ? h("span", old.shift()) : h("ins", line)];
  });
  return h("pre.difference", { tabindex: 0 }, rows, ...old.map((line) => h("del", line)));
}

function noteForm(note, { isNew }) {
  const { text: words, type: kind = "", tags: tagList = [], paths: pathList = [], pinned: isPinned } = note;
  const text = h("textarea", { rows: 6, required: true, autofocus: true }, words);
  const type = h("select", options(kind ? TYPES : { "": "Automatic", ...TYPES }, kind));
  const tags = h("input", { value: tagList.join(", "), placeholder: "testing, deploys" });
  const paths = h("input", { value: pathList.join(", "), placeholder: "src/billing/**", spellcheck: "false" });
  const pinned = h("input", { type: "checkbox", checked: isPinned });
  const everywhere = h("input", { type: "checkbox" });
  const field = (label, control) => h("label.field", h("span", label), control);
  const listed = (input) => (input.value.match(ITEM) ?? []).map((each) => each.trim()).filter(Boolean);
  text.setSelectionRange(words.length, words.length);
  return {
    fields: [
      field("Text", text),
      h("div.field-row", field("Type", type), field("Tags", tags)),
      field("Files that it concerns", paths),
      h("label.check", pinned, "Pin it: every session starts with it"),
      isNew && h("label.check", everywhere, "Keep it for all projects"),
    ],
    values: () => ({
      text: text.value,
      type: type.value,
      tags: listed(tags),
      paths: listed(paths),
      pinned: pinned.checked,
      ...(isNew && { is_global: everywhere.checked }),
    }),
  };
}
