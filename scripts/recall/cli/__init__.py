"""The command line. `main.py` chooses a module in `commands/` and runs it."""
