"""The table of secrets that are known by their own shape, or by the phrase around them.

A pattern is compiled only when its rule is triggered. To stay linear, each one either bounds its repeats, or cannot
start again inside the stretch that it has just failed on.
"""

from __future__ import annotations

from recall.redact.alphabet import classes
from recall.redact.values import is_literal, is_odd, looks_random

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable


class Rule:
    """The secret is the last group of `pattern` that matched, or else the whole match.

    The rule runs on a text that holds one of its `triggers`, and one of its `company` if it has any.
    """

    # Not a Record: building one more named tuple class takes a tenth of the time that a hook leaves for redaction.
    __slots__ = ("accepts", "company", "kind", "pattern", "triggers")

    def __init__(
        self,
        kind: str,
        triggers: tuple[str, ...],
        pattern: str,
        accepts: Callable[[str], bool] = bool,
        company: tuple[str, ...] = (),
    ) -> None:
        self.kind = kind
        self.triggers = triggers
        self.pattern = pattern
        self.accepts = accepts
        self.company = company


# At the start of a word, which may follow an escape such as `\n` or `%3D`.
_START = r"(?:(?<![A-Za-z0-9])|(?<=\\[nrt])|(?<=%[0-9][0-9A-F]))"
_STRICT_START = r"(?:(?<![\w-])|(?<=\\[nrt])|(?<=%[0-9][0-9A-F]))"
_ALNUM = "[A-Za-z0-9]"
_BASE64 = "[A-Za-z0-9+/=]"
_ARGUMENT = r"""(?:"([^"\n]{1,999})"|'([^'\n]{1,999})'|([^\s"'`-][^\s"'`]*))"""
_LOGIN = r"""[ =]?(?:"[^\s:"]{1,99}:([^"\n]{1,999})"|'[^\s:']{1,99}:([^'\n]{1,999})'|[\w.@$-]{1,99}:([^\s"'`]+))"""
_SAME_COMMAND = r"(?:[^\n|;&]|(?<=\\)\n){0,200}?"
_KEY_HEADER = r"-{4,5} ?BEGIN [A-Z0-9 ]{0,24}PRIVATE KEY(?: BLOCK)? ?-{4,5}"
_KEY_LINE_BREAK = r"""(?:\\{1,2}[nr]|[\s"',>#-]|\+(?=\s)|\d{1,5}[\t→:|])"""


def _token(kind: str, prefixes: str, body: str, accepts: Callable[[str], bool] = bool) -> Rule:
    """A token that begins with one of `prefixes`. The rest of its word goes with it, in case the format has grown."""
    choice = prefixes.replace(".", r"\.").replace(" ", "|")
    return Rule(kind, tuple(prefixes.split()), rf"{_START}(?:{choice}){body}[\w-]*", accepts)


def _flag(programs: tuple[str, ...], flag: str, gap: str = "[ =]?", within: str = _SAME_COMMAND) -> Rule:
    """A password after a one-letter flag, which means something else to other programs."""
    pattern = rf"\b(?:{'|'.join(programs)}){within} {flag}{gap}{_ARGUMENT}"
    return Rule("password", (f" {flag.lower()}",), pattern, _is_password, programs)


def _is_machine_made(token: str) -> bool:
    """False for branches and packages that share a prefix with a token, such as `sk-fix-login-redirect`."""
    longest_part = max(map(len, token.replace("_", "-").split("-")))
    return longest_part >= 20 or looks_random(token) or classes(token).count("aA") >= 2


def _has_key_body(block: str) -> bool:
    """False for code and prose that merely name both ends of a key."""
    body = block.partition("KEY")[2].rpartition("END ")[0].replace("\\n", " ").strip("- \r\n")
    return body.isalnum() or any(len(line) >= 40 or looks_random(line) for line in body.split())


def _is_password(value: str) -> bool:
    """False for the ports and user ids that the same flags take, as in `-p 8080:80` and `-u 1000:1000`."""
    return is_literal(value) and not all(part.isdigit() and len(part) <= 5 for part in value.split(":"))


def _is_url_password(value: str) -> bool:
    """False for a port and the start of a path, as in `localhost:3000/@scope`."""
    port, slash, _ = value.partition("/")
    return is_literal(value) and value.lower() != "password" and not (slash and port.isdigit())


def _is_credential(value: str) -> bool:
    return is_odd(value) or (is_literal(value) and len(value) >= 8 and not value.replace("_", "").isupper())


def _has_cookie_value(cookies: str) -> bool:
    return is_literal(cookies.partition("=")[2].partition(";")[0]) or any(map(is_odd, cookies.split("=")[2:]))


# Triggers are looked for in the text's long words, with their case.
TOKENS = (
    _token("Anthropic key", "sk-ant-", r"[\w-]{16}", _is_machine_made),
    _token("OpenRouter key", "sk-or-", r"[\w-]{20}", _is_machine_made),
    _token("OpenAI key", "sk-proj- sk-svcacct- sk-admin-", r"[\w-]{16}", _is_machine_made),
    _token("API key", "sk-", r"[\w-]{20}", _is_machine_made),
    _token("Stripe key", "sk_live_ sk_test_ rk_live_ rk_test_ whsec_", _ALNUM + "{12}[A-Za-z0-9+/=]*"),
    _token("API key", "sk_", _ALNUM + "{30}"),
    _token("GitHub token", "ghp_ gho_ ghu_ ghs_ ghr_ github_pat_", _ALNUM + "{16}"),
    _token("GitLab token", "glpat- gldt- glrt- glptt- glcbt-", r"[\w-]{18,}(?:\.\w{2}\.\w+)?"),
    _token("AWS key", "AKIA ASIA", "[A-Z0-9]{16}(?![A-Za-z])"),
    _token("AWS token", "IQoJb3JpZ2lu FwoGZXIvYXdz ABSKQmVkcm9j", _BASE64 + "{40,}"),
    _token("Google key", "AIza GOCSPX-", r"[\w-]{24}"),
    _token("Google token", "ya29.", r"[\w-][\w.-]{20,}[\w-]"),
    _token("Slack token", "xoxb- xoxp- xoxa- xoxr- xoxs- xoxc- xoxe- xapp-", r"\d[\w-]{10}"),
    _token("npm token", "npm_", _ALNUM + "{30}"),
    _token("PyPI token", "pypi-Ag", r"[\w-]{30}"),
    _token("RubyGems key", "rubygems_", "[0-9a-f]{40}"),
    _token("Docker token", "dckr_pat_ dckr_oat_", r"[\w-]{20}"),
    _token("Hugging Face token", "hf_", _ALNUM + "{30}"),
    _token("Groq key", "gsk_", _ALNUM + "{40}"),
    _token("xAI key", "xai-", _ALNUM + "{40}"),
    _token("Perplexity key", "pplx-", _ALNUM + "{40}"),
    _token("Replicate token", "r8_", _ALNUM + "{30}"),
    _token("NVIDIA key", "nvapi-", r"[\w-]{40}"),
    _token("LangSmith key", "lsv2_", r"\w{30}"),
    _token("Pinecone key", "pcsk_", r"\w{40}"),
    _token("Tavily key", "tvly-", r"[\w-]{28}", _is_machine_made),
    _token("SendGrid key", "SG.", r"[\w-]{16,32}\.[\w-]{16}"),
    _token("Mailgun key", "key-", "[0-9a-f]{32}(?![0-9a-f])"),
    _token("Resend key", "re_", _ALNUM + "{8}_" + _ALNUM + "{24}", looks_random),
    _token("Brevo key", "xkeysib-", r"[\w-]{60}"),
    _token("Twilio key", "SK", "[0-9a-f]{32}"),
    _token("Shopify token", "shpat_ shpss_ shpca_ shppa_", "[0-9a-fA-F]{32}"),
    _token("Square token", "sq0atp- sq0csp-", r"[\w-]{22}"),
    _token("DigitalOcean token", "dop_v1_ doo_v1_ dor_v1_", "[0-9a-f]{40}"),
    _token("Databricks token", "dapi", "[0-9a-f]{32}"),
    _token("Vault token", "hvs. hvb.", r"[\w-]{24}", _is_machine_made),
    _token("Doppler token", "dp.pt. dp.st. dp.sa.", r"(?:[\w-]{1,35}\.)?\w{40}"),
    _token("Pulumi token", "pul-", "[0-9a-f]{40}"),
    _token("Supabase key", "sbp_ sb_secret_", r"[\w-]{28}", _is_machine_made),
    _token("PlanetScale token", "pscale_", r"[\w.=-]{32,}", _is_machine_made),
    _token("Netlify token", "nfp_", _ALNUM + "{30}"),
    _token("Fly.io token", "fm2_ fo1_", r"[\w+/=-]{40,}"),
    _token("Tailscale key", "tskey-", r"[\w-]{20}", _is_machine_made),
    _token("Grafana token", "glsa_ glc_", r"[\w+/=]{32,}", _is_machine_made),
    _token("Sentry token", "sntrys_ sntryu_", r"[\w+/=]{40,}"),
    _token("New Relic key", "NRAK-", "[A-Z0-9]{27}"),
    _token("Atlassian token", "ATATT3 ATCTT3", r"[\w=-]{40,}"),
    _token("Linear key", "lin_api_", _ALNUM + "{30}"),
    _token("Notion token", "ntn_ secret_", _ALNUM + "{40}", looks_random),
    _token("Figma token", "figd_", r"[\w-]{30}"),
    _token("Postman key", "PMAK-", "[0-9a-f]{24}"),
    _token("1Password token", "ops_eyJ", r"[\w+/=-]{40,}"),
    _token("private key", "AGE-SECRET-KEY-1", "[A-Z0-9]{50}"),
    _token("private key", "LS0tLS1CRUdJTi b3BlbnNzaC1rZXk", _BASE64 + "{40,}"),
    Rule("JWT", ("eyJ",), _STRICT_START + r"eyJ[\w-]{8,}={0,2}(?:\.[\w-]*={0,2}){1,3}\.[\w-]+"),
    Rule("Discord token", (".G",), r"\b[MNO][\w-]{23,27}\.G[\w-]{5}\.[\w-]{27,}", looks_random),
    Rule("Airtable token", (" pat",), r"\bpat\w{14}\.[0-9a-f]{64}"),
    Rule("Telegram token", (" AA",), r"(?<!\d)\d{8,10}:AA[\w-]{30,}"),
    Rule("Terraform token", (".atlasv1.",), r"\b\w{14}\.atlasv1\.[\w=-]{40,}"),
    Rule("Mailchimp key", ("-us1", "-us2"), r"\b[0-9a-f]{32}-us\d{1,2}\b"),
)

# Triggers and company are looked for in the whole text, in lower case. One-character triggers are far the fastest.
PHRASES = (
    Rule(
        "private key",
        ("private",),
        _KEY_HEADER + r"[^-]*(?:-(?!---)[^-]*)*-{4,5} ?END [A-Z0-9 ]{1,44}-{4,5}",
        _has_key_body,
        ("--end ", "-- end "),
    ),
    Rule(  # with no end marker: the lines of base64 that follow, down to a short last one
        "private key",
        ("private",),
        rf"{_KEY_HEADER}(?:{_KEY_LINE_BREAK}{{0,80}}(?:(?:Proc-Type|DEK-Info|Version|Comment): [^\n\\]*|"
        rf"{_BASE64}{{16,}}))+(?:(?:\s{{1,40}}|\\n){_BASE64}+(?![^\r\n\\\"']))?",
        company=("--begin ", "-- begin "),
    ),
    Rule(  # the tail of a key whose beginning was cut off
        "private key",
        ("private",),
        rf"(?m)^(?:{_BASE64}{{60,76}}\r?\n){{1,99}}(?:{_BASE64}{{1,59}}\r?\n)?-----END [A-Z ]{{0,24}}PRIVATE KEY-----",
        company=("--end ",),
    ),
    Rule("private key", ("private",), rf"Private-Lines: \d+((?:\s+{_BASE64}+(?!\S))+)", company=("private-lines",)),
    Rule(
        "password",
        ("@",),
        r"""://[^\s/:"'`]{0,128}:([^\s"'`]{1,256}?)@(?=[\w\[${][^\s@/"'`,]{0,256}(?![^\s/"'`,]))""",
        _is_url_password,
        ("://",),
    ),
    Rule("token", ("@",), r"://([\w-]{20,}):?@", looks_random, ("://",)),
    Rule("password", ("@",), r"\w:([^\s:]{1,128})@tcp\(", is_literal, ("@tcp(",)),
    Rule(
        "webhook",
        ("://",),
        r"(?:hooks\.slack\.com/(?:services|workflows|triggers)|discord(?:app)?\.com/api/webhooks|"
        r"webhook\.office\.com/webhookb2|hooks\.zapier\.com/hooks/catch)/([\w/@-]{12,})",
        company=("hooks.slack", "api/webhooks", "webhook.office", "hooks.zapier"),
    ),
    Rule("Azure secret", ("~",), r"[\w~.]{3}[78]Q~[\w~.-]{31,}", company=("q~",)),
    Rule(
        "password hash",
        ("$",),
        r"\$(?:2[abxy]\$\d\d|6|argon2\w{1,2})\$[\w./+$=,]{40,}",
        company=("$2a$", "$2b$", "$2x$", "$2y$", "$6$", "$argon2"),
    ),
    Rule(
        "credentials",
        ("authorization",),
        r"""(?i)authorization\\?["']?\]? {0,8}[:=,] {0,8}\\?["'`]?(?:bearer|basic|token|bot|apikey|ntlm|negotiate)"""
        r" +([\w.~+/=:|-]*[\w=])",
        _is_credential,
        ("bearer ", "basic ", "token ", "bot ", "apikey ", "ntlm ", "negotiate "),
    ),
    Rule(
        "cookie",
        ("cookie",),
        r"""(?i)(?:cookie\\?["']?:|--cookie) {0,8}\\?["']?((?:[\w.-]{1,80}=(?:"[\w%.=-]+"|[^\s;"'`\\]*)"""
        r"(?:; ?(?=[\w.-]{1,80}=))?)+)",
        _has_cookie_value,
        ("cookie:", 'cookie"', "cookie'", "cookie\\", "--cookie"),
    ),
    Rule("cookie", ("curl ",), rf"\bcurl{_SAME_COMMAND} -b {_ARGUMENT}", _has_cookie_value, (" -b ",)),
    Rule("password", ("curl ",), rf" (?:-[a-zA-Z]{{0,4}}u|--user|--proxy-user){_LOGIN}", _is_password, ("u ", "-u")),
    Rule("password", (" -a",), rf"\bhttps? (?:{_SAME_COMMAND} )?-a{_LOGIN}", _is_password, ("http ", "https ")),
    Rule(
        "password",
        ('", ', "', "),
        rf"""(?i)(?:auth|login|credential)(?: ?[=:] ?)?\(["'][^"'\n]{{1,99}}["'], (?=["']){_ARGUMENT}""",
        is_odd,
        ("auth=(", "auth = (", "auth(", "login(", "credential("),
    ),
    Rule("password", (" -a",), rf"(?i)SecureString (?:-String )?{_ARGUMENT} -AsPlain", is_literal, ("-asplaintext",)),
    Rule("password", ("%",), r""" -U ?["']?[\w.\\/-]{1,99}%([^\s"']+)""", is_literal, ("smbclient", "rpcclient")),
    _flag(("mysql", "mariadb", "7z"), "-p", gap=""),
    _flag(("sshpass",), "-p", within=""),
    _flag(("docker login", "podman login", "registry login", "az login", "oc login", "mongo", "twine"), "-p"),
    _flag(("sqlcmd", "mosquitto_", "bcp ", "zip ", "unzip "), "-P"),
    _flag(("redis-cli", "valkey-cli"), "-a"),
    _flag(("ldap", "-generic-password"), "-w"),
    Rule("password", (" -p",), r"""-pass(?:in|out|word)? ["']?pass:([^\s"']+)""", is_literal, ("pass:",)),
    Rule(
        "password",
        ("htpasswd -",),
        rf"htpasswd -[a-zA-Z]{{0,4}}b[a-zA-Z]{{0,4}} (?:[\w/.-]{{0,99}}[./][\w-]{{1,99}} )?[\w.-]{{1,99}} {_ARGUMENT}",
        is_literal,
    ),
    Rule(
        "password",
        ("|",),
        rf"echo (?:-n )?{_ARGUMENT} ?\| ?(?:sudo -S|(?:sudo )?chpasswd|[^\n|]{{0,200}}--password-stdin)",
        is_literal,
        ("sudo -s", "chpasswd", "--password-stdin"),
    ),
    Rule(
        "password",
        ("identified ",),
        rf"(?i)identified (?:with \w+ )?by (?=['\"]){_ARGUMENT}",
        is_literal,
        ("by '", 'by "'),
    ),
)
