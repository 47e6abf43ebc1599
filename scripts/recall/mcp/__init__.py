"""The Model Context Protocol server: a thin front that lets any agent search the memory and add to it."""
