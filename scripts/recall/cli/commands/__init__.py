"""One module a command, or a pair of commands such as `pause` and `unpause`, which `args.command` tells apart.

Each has `run(project, args)`, or `run_in(folder, args)` if it needs no project, and `configure(parser)` if it takes
arguments. `run` returns the exit status, or None for 0.
"""
