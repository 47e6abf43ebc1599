// opencode 1.x. It hangs if `client` is awaited before this returns.
async function serveVersion1({ client, directory }) {
  const logFault = (error) =>
    client.app.log({ body: { service: "recall", level: "error", message: String(error) } }).then(() => {}, () => {})
  // A hook that throws fails the user's turn.
  const harmless = (hook) => (...given) => hook(...given).catch(logFault)

  const recall = await connect(directory, (message) => {
    client.tui.showToast({ body: { message, variant: "info" } }).catch(logFault)
  })
  if (!recall) return {}

  const attended = !process.argv.includes("run")
  const ask = (event, id, fields) => recall.ask(event, id, { attended, ...fields })
  const brief = (id) => recall.brief(id, attended).catch(logFault)
  const sessions = new Map()
  const undone = new Map()
  const active = new Set()
  let captures = Promise.resolve()

  async function describe(id) {
    if (!sessions.has(id)) sessions.set(id, (await client.session.get({ path: { id }, throwOnError: true })).data)
    return sessions.get(id)
  }

  const isChild = async (id) => Boolean((await describe(id)).parentID)

  function capture(event, id) {
    const send = async () => {
      if (await isChild(id)) return
      sessions.delete(id) // its title changes, and so does what is undone
      const messages = (await client.session.messages({ path: { id }, throwOnError: true })).data
      await ask(event, id, { info: await describe(id), messages })
    }
    return (captures = captures.then(send).catch(logFault))
  }

  async function noteUndo({ id, revert }) {
    if (undone.get(id) === revert?.messageID) return
    undone.set(id, revert?.messageID)
    await capture("capture", id)
  }

  return {
    config: harmless(async (config) => {
      // opencode would add the file unfenced, and anew whenever it changes. It is given once below instead.
      config.instructions &&= config.instructions.filter((entry) => resolve(entry) !== resolve(CONTEXT_FILE))
      config.mcp = { recall: recall.server, ...config.mcp }
    }),

    "experimental.chat.system.transform": harmless(async ({ sessionID }, { system }) => {
      if (!sessionID || system[0]?.startsWith("You are a title generator") || (await isChild(sessionID))) return
      const briefing = await brief(sessionID)
      // Each item becomes a system message, and strict model servers take only one.
      if (briefing) system[0] = [system[0], briefing].filter(Boolean).join("\n\n")
    }),

    "chat.message": harmless(async ({ sessionID }, { message, parts }) => {
      if (await isChild(sessionID)) return
      active.add(sessionID)
      await brief(sessionID) // first, so that the prompt brings no note that the briefing holds
      const typed = parts.filter((part) => part.type === "text" && !part.synthetic).map((part) => part.text)
      const text = await ask("prompt", sessionID, { text: typed.join("\n") })
      const id = `${parts.at(-1)?.id ?? "prt_"}recall` // parts are kept in the order of their ids
      if (text) parts.push({ id, sessionID, messageID: message.id, type: "text", text, synthetic: true })
    }),

    // Nothing can be added before a tool runs, so notes about a file arrive with the result of its first reading or edit.
    "tool.execute.after": harmless(async ({ tool, sessionID, args }, result) => {
      if (tool === "bash" && result.metadata?.exit) {
        const hint = await ask("failure", sessionID, { command: args.command, text: result.output })
        if (hint) result.output += `\n\n${hint}`
      }
      if (!FILE_TOOLS.includes(tool)) return
      const { filePath, patchText } = args
      const notes = await ask("edit", sessionID, { tool_input: { filePath, patchText } })
      if (notes) result.output += `\n\n${notes}`
    }),

    "command.execute.before": harmless(async ({ command, sessionID, arguments: words }, { parts }) => {
      // opencode stores a command's whole template as the user's words, so what they typed is stored beside it.
      const template = parts.find((part) => part.type === "text")
      if (template) template.metadata = { ...template.metadata, typed: `/${command} ${words}` }
      if (command !== "recall-save") return
      await capture("capture", sessionID)
      parts.push({ type: "text", text: await recall.save(unquoted(words)), synthetic: true })
    }),

    event: harmless(async ({ event }) => {
      if (event.type === "session.idle") await capture("capture", event.properties.sessionID)
      if (event.type === "session.updated") await noteUndo(event.properties.info)
      if (event.type === "session.deleted") active.delete(event.properties.info.id)
    }),

    // opencode does not wait for `event`, but it waits for this.
    dispose: harmless(async () => {
      for (const id of active) capture("end", id)
      await captures
    }),
  }
}
