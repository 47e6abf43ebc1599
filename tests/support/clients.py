"""The pinned clients, each set up to talk to the scripted model from one throwaway home."""

from __future__ import annotations

import json
import os
import subprocess

from tests.support.model import call
from tests.support.terminal import Terminal
from tests.support.tools import NPM, node

TIMEOUT_SECONDS = 120
API_KEY = "placeholder"


def _offline_environment(sandbox, model):
    scratch = sandbox.home / "tmp"
    scratch.mkdir(exist_ok=True)
    return {
        **sandbox.env,
        "SHELL": "/bin/bash",
        "TMPDIR": str(scratch),
        "XDG_RUNTIME_DIR": str(scratch),
        "HTTP_PROXY": model.url,
        "HTTPS_PROXY": model.url,
        "NO_PROXY": "127.0.0.1",
        # opencode installs a package at startup, and waits over a minute for a registry that does not answer.
        "npm_config_registry": model.url,
    }


class Client:
    """A program that works in the sandbox's project unless it is given another folder."""

    def __init__(self, program, sandbox, model):
        self.program = str(program)
        self.home = sandbox.home
        self.project = sandbox.project
        self.env = _offline_environment(sandbox, model)

    def command(self, *arguments, cwd=None, check=True):
        done = subprocess.run(
            [self.program, *map(str, arguments)],
            cwd=cwd or self.project,
            env=self.env,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            timeout=TIMEOUT_SECONDS,
        )
        assert not (check and done.returncode), f"{done.args} exited {done.returncode}:\n{done.stdout}{done.stderr}"
        return done


class ClaudeCode(Client):
    # The default mode, auto, asks a server before each tool call.
    PERMISSIONS = ("--allowedTools", "Bash,Edit,Write", "--permission-mode", "default")

    def __init__(self, program, sandbox, model):
        super().__init__(program, sandbox, model)
        self.env.update(
            ANTHROPIC_API_KEY=API_KEY,
            ANTHROPIC_BASE_URL=model.url,
            CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC="1",
            CLAUDE_CODE_ENABLE_PROMPT_SUGGESTION="false",
            DISABLE_AUTOUPDATER="1",
        )
        first_run_answers = {
            "hasCompletedOnboarding": True,
            "customApiKeyResponses": {"approved": [API_KEY]},
            "projects": {str(self.project): {"hasTrustDialogAccepted": True}},
        }
        (self.home / ".claude.json").write_text(json.dumps(first_run_answers))

    def install(self, marketplace):
        """Install Recall from a folder or a git URL, as the README says to."""
        self.command("plugin", "marketplace", "add", marketplace)
        self.command("plugin", "install", "recall@recall")

    def run(self, prompt, *options, **keywords):
        """One headless session."""
        return self.command(*options, *self.PERMISSIONS, "-p", prompt, **keywords)

    def open(self, *options):
        """An interactive session in the project, for a `with` block."""
        return Terminal([self.program, *map(str, options), *self.PERMISSIONS], self.project, self.env)


class Opencode(Client):
    def __init__(self, program, sandbox, model):
        super().__init__(program, sandbox, model)
        for feature in ("AUTOUPDATE", "MODELS_FETCH", "LSP_DOWNLOAD", "DEFAULT_PLUGINS"):
            self.env[f"OPENCODE_DISABLE_{feature}"] = "1"
        provider = {
            "npm": "@ai-sdk/openai-compatible",
            "options": {"baseURL": f"{model.url}/v1", "apiKey": API_KEY},
            "models": {"scripted": {"tool_call": True, "limit": {"context": 100_000, "output": 4000}}},
        }
        settings = {
            "share": "disabled",
            "enabled_providers": ["loopback"],
            "model": "loopback/scripted",
            "provider": {"loopback": provider},
        }
        # Given in the environment, so that every configuration file is the test's own.
        self.env["OPENCODE_CONFIG_CONTENT"] = json.dumps(settings)

    def run(self, prompt, *options, **keywords):
        """One headless session."""
        return self.command("run", "--title", "A session", *options, prompt, **keywords)


class Opencode2(Opencode):
    """Without `--standalone` it starts a service that outlives it."""

    def run(self, prompt, *options, **keywords):
        return super().run(prompt, "--standalone", *options, **keywords)

    def open(self):
        """An interactive session in the project, for a `with` block."""
        return Terminal([self.program, "--standalone"], self.project, self.env)


class Codex(Client):
    SETTINGS = """\
model = "gpt-5.5"
model_provider = "loopback"
approval_policy = "never"
check_for_update_on_startup = false
mcp_optional_startup_grace_ms = 30000  # on a busy machine it would go on without the server
analytics.enabled = false

[features]
api_key_model_discovery = false
apps = false
daemon_auto_start = false
remote_plugin = false

[model_providers.loopback]
name = "loopback"
base_url = "{url}/v1"
wire_api = "responses"
env_key = "LOOPBACK_KEY"

[projects.{project}]
trust_level = "trusted"
"""

    def __init__(self, program, sandbox, model):
        super().__init__(program, sandbox, model)
        self.env["LOOPBACK_KEY"] = API_KEY
        self.config = self.home / ".codex" / "config.toml"
        self.config.parent.mkdir(exist_ok=True)
        quoted_project = json.dumps(str(self.project), ensure_ascii=False)
        self.config.write_text(self.SETTINGS.format(url=model.url, project=quoted_project), encoding="utf-8")

    def install(self, marketplace):
        """Install Recall as a plugin. Its hooks run only after `approve_hooks`."""
        self.command("plugin", "marketplace", "add", marketplace)
        self.command("plugin", "add", "recall@recall")

    def run(self, prompt, *options, **keywords):
        """One headless session."""
        return self.command("exec", "--sandbox", "workspace-write", *options, prompt, **keywords)

    def terminal(self, *options):
        """An interactive session in the project, for a `with` block."""
        quiet = ["--no-alt-screen", "--model", "loopback"]  # for a model that it knows, it offers a newer one
        return Terminal([self.program, *quiet, *options], self.project, self.env)

    def hooks(self):
        """The hooks that Codex finds for the project, each with its `trustStatus`."""
        calls = [
            ("initialize", {"clientInfo": {"name": "recall-tests", "version": "1"}}),
            ("hooks/list", {"cwds": [str(self.project)]}),
        ]
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
        with subprocess.Popen([self.program, "app-server"], cwd=self.project, env=self.env, **pipes) as server:
            for method, params in calls:
                server.stdin.write(json.dumps({"id": method, "method": method, "params": params}).encode() + b"\n")
                server.stdin.flush()
                answer = {}
                while answer.get("id") != method:
                    answer = json.loads(server.stdout.readline())
            server.terminate()
        return answer["result"]["data"][0]["hooks"]

    def approve_hooks(self):
        """Record what a user's yes on the "Hooks need review" screen records."""
        lines = []
        for hook in self.hooks():
            if hook["trustStatus"] == "untrusted":
                hashes = zip(("trusted_hash", "trusted_content_hash"), hook["currentHash"].split("/"))
                lines += [f"[hooks.state.{json.dumps(hook['key'])}]", *(f'{key} = "{value}"' for key, value in hashes)]
        with self.config.open("a", encoding="utf-8") as config:
            print("", *lines, sep="\n", file=config)


class Installed(Client):
    """A client that is on the PATH under its own name, as npm leaves it, beside the Node that it needs."""

    NAME = ""
    OPTIONS = ()

    def __init__(self, program, sandbox, model):
        folder = sandbox.home / "bin"
        folder.mkdir(exist_ok=True)
        for name, target in ((self.NAME, program), ("node", node())):
            if not (folder / name).exists():
                (folder / name).symlink_to(target)
        super().__init__(folder / self.NAME, sandbox, model)
        self.env["PATH"] = f"{folder}{os.pathsep}{self.env['PATH']}"

    def configure(self, name, settings):
        path = self.home / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(settings))

    def run(self, prompt, *options, **keywords):
        """One headless session."""
        return self.command(*self.OPTIONS, *options, "-p", prompt, **keywords)

    def open(self, *options):
        """An interactive session in the project, for a `with` block."""
        return Terminal([self.program, *self.OPTIONS, *options], self.project, self.env)


class Pi(Installed):
    NAME = "pi"
    RESUME = ("--continue",)
    SEARCH = "mcp__recall__search"

    def __init__(self, program, sandbox, model):
        super().__init__(program, sandbox, model)
        self.env["PI_OFFLINE"] = "1"
        provider = {"baseUrl": f"{model.url}/v1", "api": "openai-completions", "apiKey": API_KEY}
        self.configure(".pi/agent/models.json", {"providers": {"loopback": {**provider, "models": [{"id": "m"}]}}})
        settings = {"defaultProvider": "loopback", "defaultModel": "m", "compaction": {"keepRecentTokens": 1}}
        self.configure(".pi/agent/settings.json", settings)
        self.configure(".pi/agent/trust.json", {str(self.project): True})

    def write(self, name, text):
        return call("write", path=name, content=text)

    def shell(self, command):
        return call("bash", command=command)


class Gemini(Installed):
    NAME = "gemini"
    OPTIONS = ("--approval-mode=yolo",)
    RESUME = ("--resume", "latest")
    SEARCH = "mcp_recall_search"

    def __init__(self, program, sandbox, model):
        super().__init__(program, sandbox, model)
        self.env.update(GEMINI_API_KEY=API_KEY, GOOGLE_GEMINI_BASE_URL=model.url)
        settings = {
            "security": {"auth": {"selectedType": "gemini-api-key"}},
            "model": {"name": "gemini-2.5-flash"},
            "general": {"enableAutoUpdate": False, "enableAutoUpdateNotification": False},
            "privacy": {"usageStatisticsEnabled": False},
        }
        self.configure(".gemini/settings.json", settings)
        self.configure(".gemini/trustedFolders.json", {str(self.project): "TRUST_FOLDER"})

    def write(self, name, text):
        return call("write_file", file_path=name, content=text)

    def shell(self, command):
        return call("run_shell_command", command=command)


class Copilot(Installed):
    NAME = "copilot"
    OPTIONS = ("--allow-all-tools",)
    RESUME = ("--continue",)
    SEARCH = "recall-search"

    def __init__(self, program, sandbox, model):
        super().__init__(program, sandbox, model)
        self.env.update(
            COPILOT_OFFLINE="true",
            COPILOT_PROVIDER_BASE_URL=f"{model.url}/v1",
            COPILOT_MODEL="m",
            COPILOT_AUTO_UPDATE="false",
            COPILOT_PKG_CACHE_HOME=str(NPM / "copilot-unpacked"),  # or it unpacks 235 MB into each test's home
        )
        self.configure(".copilot/config.json", {"trustedFolders": [str(self.project)]})

    def install(self, marketplace):
        self.command("plugin", "marketplace", "add", marketplace)
        self.command("plugin", "install", "recall@recall")

    def write(self, name, text):
        return call("create", path=str(self.project / name), file_text=text)

    def shell(self, command):
        return call("bash", command=command, description="Run it")
