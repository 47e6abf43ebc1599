// opencode 2. Its plugins run in a server, which may serve other folders and outlive any terminal.

const CAPTURE_EVENTS = [
  "session.execution.succeeded",
  "session.execution.failed",
  "session.execution.interrupted",
  "session.shell.ended",
  "session.revert.staged",
  "session.revert.cleared",
]
const NOTICE_SHOWN = "Recall showed the user a notice."
const SAVE_COMMAND = /^\/recall-save(:.*|\s|$)/ // its template, which is one line, or as given to `opencode run`
// How opencode opens each part of a text that gives instruction files, or tells what has changed.
const OPENINGS = [
  "Instructions from: ",
  "The instructions from ",
  "The instructions changed:\n",
  "New instructions apply from:\n",
  "Today's date is now: ",
  "The environment you are running in is now:",
]

function withoutContextFile(text) {
  const isContext = (section) => {
    const path = section.match(/^(?:.*:\n)?(?:Instructions from:|The instructions from) (.*)/)?.[1]
    return path?.replaceAll("\\", "/").includes(`/${CONTEXT_FILE}`)
  }
  const sections = text.split(new RegExp(`\n\n(?=${OPENINGS.join("|")})`))
  return sections.filter((section) => !isContext(section)).join("\n\n")
}

/** opencode adds `context.md` unfenced, and then each change to it. No plugin can change that setting. */
function removeContextFile(request) {
  request.system = request.system.map((part) => {
    const files = part.metadata?.experimental?.instructions?.find(({ key }) => key === "core/instructions")
    return files ? { ...part, text: part.text.replace(files.text, withoutContextFile) } : part
  })
  request.messages = request.messages.flatMap((message) => {
    if (message.role !== "system") return [message]
    const parts = message.content.map((part) => ({ ...part, text: withoutContextFile(part.text) }))
    const content = parts.filter((part) => part.text)
    return content.length ? [{ ...message, content }] : []
  })
}

async function serveVersion2({ location, session, tool, mcp, event }) {
  if (!session) return // 1.x calls this too, with less
  const logFault = (error) => console.error(`recall: ${error}`)
  // A hook that throws fails the user's turn.
  const harmless = (hook) => (given) => hook(given).catch(logFault)

  // A plugin can show nothing but a message in the session. The user sees its description.
  const recall = await connect(location.directory, (description, sessionID) =>
    session.synthetic({ sessionID, text: NOTICE_SHOWN, description, resume: false }).catch(logFault),
  )
  if (!recall) return

  const attended = new Map() // by session, for each that was prompted here
  const ask = (name, id, fields) => recall.ask(name, id, { attended: attended.get(id) ?? false, ...fields })
  const stop = new AbortController()
  let captures = Promise.resolve()

  async function isOwn(sessionID) {
    const info = await session.get({ sessionID })
    return !info.parentID && info.location.directory === location.directory
  }

  function capture(name, id) {
    const send = async () => (await isOwn(id)) && ask(name, id, { stored: true })
    return (captures = captures.then(send).catch(logFault))
  }

  async function onPrompt(input) {
    const { sessionID, prompt } = input
    if (!(await isOwn(sessionID))) return
    attended.set(sessionID, !QUOTED_BY_RUN.test(prompt.text))
    await recall.brief(sessionID, attended.get(sessionID)) // first, so that the prompt brings no note that it holds
    await captures // or the last turn's capture could count this one as reported
    const typed = unquoted(prompt.text)
    const isSave = SAVE_COMMAND.test(typed)
    if (isSave) await capture("capture", sessionID)
    const note = typed.replace(SAVE_COMMAND, "")
    const recalled = await (isSave ? recall.save(note) : ask("prompt", sessionID, { text: prompt.text }))
    if (recalled) input.metadata = { ...input.metadata, recalled } // stored with the prompt, and not as its words
  }

  async function onRequest(request) {
    removeContextFile(request)
    request.messages = request.messages.flatMap((message) => {
      if (message.role === "user" && message.content[0]?.text === NOTICE_SHOWN) return []
      const text = message.metadata?.recalled
      return [text ? { ...message, content: [...message.content, { type: "text", text }] } : message]
    })
    const text = (await isOwn(request.sessionID)) && (await recall.brief(request.sessionID, false))
    if (text) request.system.push({ type: "text", text })
  }

  // Nothing can be added before a tool runs, so notes about a file arrive with the result of its first reading or edit.
  async function onToolResult({ tool, sessionID, input, result }) {
    let text
    if (tool === "shell" && result?.metadata?.exit) {
      text = await ask("failure", sessionID, { command: input.command, text: result.content[0]?.text })
    } else if (FILE_TOOLS.includes(tool) && result) {
      text = await ask("edit", sessionID, { tool_input: { filePath: input.path, patchText: input.patchText } })
    }
    if (text) result.content = [...result.content, { type: "text", text }]
  }

  async function watch() {
    for await (const { data } of event.subscribe({ types: CAPTURE_EVENTS, signal: stop.signal })) {
      capture("capture", data.sessionID)
    }
  }

  await mcp.transform((servers) => servers.get("recall") || servers.set("recall", recall.server))
  await session.hook("prompt", harmless(onPrompt))
  for (const kind of ["context", "compaction", "generate"]) await session.hook(kind, harmless(onRequest))
  await tool.hook("execute.after", harmless(onToolResult))
  watch().catch(logFault)

  return async () => {
    stop.abort()
    for (const id of attended.keys()) capture("end", id)
    await captures
  }
}
