"""The table of tokens that are known by their own shape. Only a text with a long word needs it."""

from __future__ import annotations

from collections.abc import Callable

from recall.redact.characters import shape_of
from recall.redact.rules import BASE64, Rule, by_trigger, triggered
from recall.redact.values import looks_like_key, looks_random

# At the start of a word, which may follow an escape such as `\n` or `%3D`.
_START = r"(?:(?<![A-Za-z0-9])|(?<=\\[nrt])|(?<=%[0-9][0-9A-F]))"
_STRICT_START = r"(?:(?<![\w-])|(?<=\\[nrt])|(?<=%[0-9][0-9A-F]))"
_ALNUM = "[A-Za-z0-9]"


def token_rules(long_words: str) -> list[Rule]:
    """The rules that could match a text with these words."""
    rules = triggered(_TRIGGERS, long_words)
    return [*rules, _UNLISTED] if any(map(_is_prefixed_token, long_words.split())) else rules


def _token(kind: str, prefixes: str, body: str, accepts: Callable[[str], bool] = bool) -> Rule:
    """A token that begins with one of `prefixes`. The rest of its word goes with it, in case the format has grown."""
    choice = prefixes.replace(".", r"\.").replace(" ", "|")
    return Rule(kind, tuple(prefixes.split()), rf"{_START}(?:{choice}){body}[\w-]*", accepts)


def _is_machine_made(token: str) -> bool:
    """False for branches and packages that share a prefix with a token, such as `sk-fix-login-redirect`."""
    longest_part = max(map(len, token.replace("_", "-").split("-")))
    return longest_part >= 20 or looks_random(token) or shape_of(token).count("aA") >= 2


def _is_prefixed_token(word: str) -> bool:
    """Whether it has the form that most providers share, `acme_live_…`. Stripe's `pk_` and `cs_` are public."""
    prefix, _, body = word.rstrip(".").rpartition("_")
    return prefix.islower() and not prefix.startswith(("pk_", "cs_")) and looks_like_key(body)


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
    Rule("AWS key", ("AKIA",), r"""AKIA[A-Z0-9]{16}[\s"',:]{1,8}([A-Za-z0-9+/]{40})(?![\w+/=])""", looks_like_key),
    _token("AWS token", "IQoJb3JpZ2lu FwoGZXIvYXdz ABSKQmVkcm9j", BASE64 + "{40,}"),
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
    Rule("Twilio key", (" AC",), r"""AC[0-9a-f]{32}[\s"',:]{1,8}([0-9a-f]{32})\b"""),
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
    _token("private key", "LS0tLS1CRUdJTi b3BlbnNzaC1rZXk", BASE64 + "{40,}"),
    Rule("JWT", ("eyJ",), _STRICT_START + r"eyJ[\w-]{8,}={0,2}(?:\.[\w-]*={0,2}){1,3}\.[\w-]+"),
    Rule("Discord token", (".G",), r"\b[MNO][\w-]{23,27}\.G[\w-]{5}\.[\w-]{27,}", looks_random),
    Rule("Airtable token", (" pat",), r"\bpat\w{14}\.[0-9a-f]{64}"),
    Rule("Telegram token", (" AA",), r"(?<!\d)\d{8,10}:AA[\w-]{30,}"),
    Rule("Terraform token", (".atlasv1.",), r"\b\w{14}\.atlasv1\.[\w=-]{40,}"),
    Rule("Mailchimp key", ("-us1", "-us2"), r"\b[0-9a-f]{32}-us\d{1,2}\b"),
)
_UNLISTED = Rule("token", (), r"(?<![\w/+-])(?:[a-z][a-z0-9]{1,11}_){1,3}[A-Za-z0-9]{30}[\w-]*", _is_prefixed_token)
_TRIGGERS = by_trigger(TOKENS)
