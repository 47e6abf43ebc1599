"""A program in a real terminal: a tmux server of its own, on a private socket."""

from __future__ import annotations

import os
import shutil
import signal
import subprocess
import tempfile
import time

PATIENCE_SECONDS = 60


class Terminal:
    """Runs `command` while in a `with` block."""

    def __init__(self, command, cwd, env):
        self._command = command
        self._cwd = cwd
        self._env = env

    def __enter__(self):
        # A socket's path may be about 100 bytes long, which a test's own folder can exceed.
        self._folder = tempfile.mkdtemp(prefix="tmux")
        session = ["new-session", "-d", "-x", "120", "-y", "50", "-c", str(self._cwd), *self._command]
        self._tmux("set-option", "-g", "remain-on-exit", "on", ";", *session)
        return self

    def __exit__(self, *exception):
        self._tmux("kill-server")
        shutil.rmtree(self._folder)

    def screen(self):
        return self._tmux("capture-pane", "-p", "-J", "-S", "-").rstrip()

    def press(self, key):
        time.sleep(0.1)  # Gemini CLI takes a key that follows another at once as pasted
        self._tmux("send-keys", key)

    def type(self, text):
        shown = self.screen().count(text)
        self._tmux("send-keys", "-l", "--", text)
        self.wait_until(lambda: self.screen().count(text) > shown, f"{text!r} to be typed")

    def submit(self, line):
        """Type a line and press Enter once it shows: an Enter that arrives with the text is taken as pasted."""
        self.type(line)
        self.press("Enter")

    def kill(self):
        os.kill(int(self._tmux("display-message", "-p", "#{pane_pid}")), signal.SIGKILL)
        self.wait_for_exit()

    def wait_for(self, text):
        """The screen, once `text` is on it."""
        self.wait_until(lambda: text in self.screen(), repr(text))
        return self.screen()

    def wait_for_exit(self):
        self.wait_until(lambda: self._tmux("display-message", "-p", "#{pane_dead}").strip() == "1", "the exit")

    def wait_until(self, condition, what):
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not condition():
            assert time.monotonic() < deadline, f"Gave up waiting for {what}. The screen:\n{self.screen()}"
            time.sleep(0.1)

    def _tmux(self, *arguments):
        command = [shutil.which("tmux"), "-u", "-f", os.devnull, "-S", os.path.join(self._folder, "socket"), *arguments]
        return subprocess.run(command, env=self._env, stdout=subprocess.PIPE, encoding="utf-8", check=True).stdout
