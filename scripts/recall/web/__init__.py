"""The local page: static files, and a JSON API over the same functions as the commands. See docs/web.md."""
