// Answers Recall's slash commands in Claude Code as plain output. Where this does not, `hooks.json` has a hook that does.
// It has a file of its own because Codex rejects a `hooks.json` that names a module.

const PREFIX = "recall:"
const IN_THE_MENU = ["resume", "search", "why", "remember", "handoff", "pause", "help"]
const LEAST_VERSION = "2.1.358" // an earlier one may not know `isTextDisplayOnly`, and would show the model everything
const PATIENCE_MS = 600_000

async function answer($, { command, args }) {
  const { version } = await $.session.version()
  if (version.localeCompare(LEAST_VERSION, "en", { numeric: true }) < 0) return
  if (!(await $.session.surfaces()).length) return // a script gets the hook's output as it is
  const stdin = JSON.stringify({
    hook_event_name: "ModuleCommand",
    session_id: await $.session.id(),
    transcript_path: (await $.session.info()).transcriptPath,
    cwd: await $.session.cwd(),
    command_name: command,
    command_args: args,
  })
  const env = { CLAUDE_PLUGIN_ROOT: $.plugin.root, CLAUDE_PROJECT_DIR: await $.session.root() }
  const hook = ["sh", "-c", '. "$CLAUDE_PLUGIN_ROOT/scripts/run.ps1"']
  const { stdout } = await $.process.run(hook, { stdin, env, timeoutMs: PATIENCE_MS })
  const { text, context } = JSON.parse(stdout || "{}")
  return text && { text: verbatim(text), context, isTextDisplayOnly: true }
}

/** The client draws it as Markdown, in which `__init__.py` is bold. */
function verbatim(text) {
  const fence = "`".repeat(Math.max(2, ...(text.match(/`+/g) ?? []).map((run) => run.length)) + 1)
  return `\n${fence}text\n${text}\n${fence}`
}

/** The model is shown each command that was typed, and this one may name the very words that are to be forgotten. */
function withoutArguments(block) {
  const isForget = block.text?.includes(`<command-name>/${PREFIX}forget<`)
  return isForget ? { ...block, text: block.text.replace(/<command-args>.*<\/command-args>/s, "") } : block
}

export function register(on) {
  on("command.run", async ($, e, next) => {
    const answered = e.command.startsWith(PREFIX) && (await answer($, e).catch(() => {}))
    return answered || next(e)
  })
  on("session.append", { door: "command" }, ($, e, next) =>
    next({ ...e, message: { ...e.message, content: e.message.content.map(withoutArguments) } }),
  )
  on("command.describe", ($, e, next) => {
    const isRare = e.command.startsWith(PREFIX) && !IN_THE_MENU.includes(e.command.slice(PREFIX.length))
    return next(isRare ? { ...e, isHidden: true } : e)
  })
}
