"""The table of secrets that are known by the phrase around them: URLs, headers, key blocks and programs' flags."""

from __future__ import annotations

from recall.redact.characters import contains_any
from recall.redact.rules import BASE64, Rule, by_trigger, triggered
from recall.redact.values import is_literal, is_odd, is_product, looks_chosen, looks_random

_DIGITS_AS_ZERO = str.maketrans("123456789", "0" * 9)

_ARGUMENT = r"""(?:"([^"\n]{1,999})"|'([^'\n]{1,999})'|([^\s"'`-][^\s"'`]*))"""
_LOGIN = r"""[ =]?(?:"[^\s:"]{1,99}:([^"\n]{1,999})"|'[^\s:']{1,99}:([^'\n]{1,999})'|[\w.@$-]{1,99}:([^\s"'`]+))"""
_SAME_COMMAND = r"(?:[^\n|;&]|(?<=\\)\n){0,200}?"
# A URL's password may hold any character, so it runs to the last `@`, unless an earlier one is plainly before a host.
_PLAIN_HOST = r"@(?:[a-z\d.-]{1,99}(?:\.[a-z]{2,9}|:\d{2,5})|localhost)[/?,]"
_SIGN_IN = r"(?:log(?:ging)?|sign(?:ing)?)[ -]?(?:in|on)"
_ACCOUNT = r"""[*"'`]{0,2}[\w.@+\\-]{1,64}[*"'`]{0,2}"""
_TYPED = r"""[*"'`]{0,2}([^\s"'`]{3,99}[^\s"'`*.,;:)])"""
_KEY_HEADER = r"-{4,5} ?BEGIN [A-Z0-9 ]{0,24}PRIVATE KEY(?: BLOCK)? ?-{4,5}"
_KEY_LINE_BREAK = r"""(?:\\{1,2}[nr]|[\s"',>#-]|\+(?=\s)|\d{1,5}[\t→:|])"""


def phrase_rules(lowered: str) -> list[Rule]:
    """The rules that could match a text, given in lower case."""
    rules = triggered(_TRIGGERS, lowered)
    has_port = lowered.count(":") >= 4 and (":*:" in lowered or "0000:" in lowered.translate(_DIGITS_AS_ZERO))
    return [*rules, _PGPASS] if has_port else rules


def _password_flag(programs: tuple[str, ...], flag: str, gap: str = "[ =]?", within: str = _SAME_COMMAND) -> Rule:
    """Return a rule for the password after a one-letter flag. Other programs use that flag for something else."""
    names = (f"{name[:-1]}(?= )" if name.endswith(" ") else name for name in programs)  # the flag may come first
    pattern = rf"\b(?:{'|'.join(names)}){within} {flag}{gap}{_ARGUMENT}"
    return Rule("password", (f" {flag.lower()}",), pattern, _is_password, programs)


def _has_key_body(block: str) -> bool:
    """False for code and prose that merely name both ends of a key."""
    body = block.partition("KEY")[2].rpartition("END ")[0].replace("\\n", " ").strip("- \r\n")
    return body.isalnum() or any(len(line) >= 40 or looks_random(line) for line in body.split())


def _is_password(value: str) -> bool:
    """False for the ports and user ids that the same flags take, as in `-p 8080:80` and `-u 1000:1000`."""
    is_number = all(part.isdigit() and len(part) <= 5 for part in value.split(":"))
    return _is_literal_password(value) and not is_number


def _is_url_password(value: str) -> bool:
    """False for a port and the start of a path, as in `localhost:3000/@scope`."""
    port, slash, path = value.replace("?", "/", 1).partition("/")
    if slash and port.isdigit() and len(port) <= 5:
        return (is_odd(path) and not contains_any(path, "/=")) or contains_any(path, "#@")
    return _is_literal_password(value.lstrip("/#"))


def _is_literal_password(value: str) -> bool:
    return is_literal(value) and value.lower() != "password"


def _is_typed_password(value: str) -> bool:
    """False for the hashes and the other accounts that follow an account's name as well, such as `editor1`."""
    return looks_chosen(value) and not looks_random(value) and not value[:-1].isalpha()


def _is_accounts_password(value: str) -> bool:
    """False for the addresses, paths, ports and settings that are also named beside an account."""
    is_address = "@" in value and value.rpartition(".")[2].isalpha()
    is_name = value.isalnum() and value[:-1].isalpha() and len(value) < 7  # `user2`
    is_other = is_address or is_name or value.isdigit() or contains_any(value, ("://", "=", "("))
    return not is_product(value) and (looks_chosen(value) or (is_odd(value) and not is_other))


def _is_credential(value: str) -> bool:
    return is_odd(value) or (is_literal(value) and len(value) >= 8 and not value.replace("_", "").isupper())


def _has_cookie_value(cookies: str) -> bool:
    """False for preferences, such as `theme=dark; Path=/`."""
    pairs = (cookie.partition("=") for cookie in cookies.lower().split(";"))
    return any(
        is_odd(value) or (is_literal(value) and any(stem in name for stem in ("sess", "sid", "token", "auth")))
        for name, _, value in pairs
    )


# `triggers` and `also` are looked for in the whole text, in lower case. One-character triggers are far the fastest.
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
        rf"{BASE64}{{16,}}))+(?:(?:\s{{1,40}}|\\n){BASE64}+(?![^\r\n\\\"']))?",
        also=("--begin ", "-- begin "),
    ),
    Rule(  # the tail of a key whose beginning was cut off
        "private key",
        ("private",),
        rf"(?m)^(?:{BASE64}{{60,76}}\r?\n){{1,99}}(?:{BASE64}{{1,59}}\r?\n)?-----END [A-Z ]{{0,24}}PRIVATE KEY-----",
        also=("--end ",),
    ),
    Rule("private key", ("private",), rf"Private-Lines: \d+((?:\s+{BASE64}+(?!\S))+)", also=("private-lines",)),
    Rule(
        "password",
        ("@",),
        rf""":\\?/\\?/[^\s/:"'`]{{0,128}}:((?:(?!{_PLAIN_HOST}|://)[^\s"'`]){{1,256}})@(?=[\w\[${{<%/])""",
        _is_url_password,
        ("://", ":\\/"),
    ),
    Rule("token", ("@",), r"://([\w-]{20,}):?@", looks_random, ("://",)),
    Rule("password", ("@",), r"\w:([^\s:]{1,128})@tcp\(", is_literal, ("@tcp(",)),
    Rule(
        "webhook",
        ("://",),
        r"(?:hooks\.slack\.com/(?:services|workflows|triggers)|discord(?:app)?\.com/api/webhooks|"
        r"webhook\.office\.com/webhookb2|hooks\.zapier\.com/hooks/catch)/([\w/@-]{12,})",
        also=("hooks.slack", "api/webhooks", "webhook.office", "hooks.zapier"),
    ),
    Rule(
        "API key", ("://",), r"(?:infura\.io/v3|alchemy\.com/v2)/([\w-]+)", looks_random, ("infura.io", "alchemy.com")
    ),
    Rule("token", ("://", "&"), r"[?&](?:appid|code)=([\w%=-]+)", looks_random, ("appid=", "?code=", "&code=")),
    Rule("private key", ('"kty"',), r'"(?:[dkpq]|d[pq]|qi)": ?"([\w-]+)"', looks_random),
    Rule("Azure secret", ("~",), r"[\w~.]{3}[78]Q~[\w~.-]{31,}", also=("q~",)),
    Rule(
        "password hash",
        ("$",),
        r"\$(?:2[abxy]\$\d\d|6|argon2\w{1,2})\$[\w./+$=,]{40,}",
        also=("$2a$", "$2b$", "$2x$", "$2y$", "$6$", "$argon2"),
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
        r"""(?i)(?:cookie\\?["']?(?::| =(?= ["']))|--cookie) {0,8}\\?["']?"""
        r"""((?:[\w.-]{1,80}=(?:"[\w%.=-]+"|[^\s;"'`\\]*)"""
        r"(?:; ?(?=[\w.-]{1,80}=))?)+)",
        _has_cookie_value,
        ("cookie:", 'cookie"', "cookie'", "cookie\\", "cookie = ", "--cookie"),
    ),
    Rule("cookie", ("curl ",), rf"\bcurl{_SAME_COMMAND} -b {_ARGUMENT}", _has_cookie_value, (" -b ",)),
    Rule("password", ("curl ",), rf" (?:-[a-zA-Z]{{0,4}}u|--user|--proxy-user){_LOGIN}", _is_password, ("u ", "-u")),
    Rule("token", ("curl ",), r""" (?:-u|--user) ["']?([\w-]{20,200}):(?![^\s"'])""", looks_random, ("-u",)),
    Rule("password", (" -a",), rf"\bhttps? (?:{_SAME_COMMAND} )?-a{_LOGIN}", _is_password, ("http ", "https ")),
    Rule(
        "password",
        ('", ', "', "),
        rf"""(?i)(?:auth|login|credential)(?: ?[=:] ?)?\(["'][^"'\n]{{1,99}}["'], (?=["']){_ARGUMENT}""",
        is_odd,
        ("auth=(", "auth = (", "auth(", "login(", "credential("),
    ),
    Rule(  # the key, in the calls that take it by position
        "secret",
        ("(",),
        rf"""(?i)(?:(?:jwt\.\w{{1,9}}|createhmac)\([^\n()]{{1,99}}?, """
        rf"""|(?:fernet|wallet|hmac\.new|bcrypt\.\w{{1,12}})\()b?(?=["']){_ARGUMENT}""",
        looks_chosen,
        ("jwt.", "createhmac(", "fernet(", "wallet(", "hmac.new(", "bcrypt."),
    ),
    Rule(  # after an account: `admin / …`, `("localhost", "root", "…")`, `me@example.com / …`
        "password",
        ("admin", "root", "@"),
        r"""(?:\b(?:admin|root)(?::|["'`]? ?/ ?["'`]?|["'], ["'])|@[\w.-]{1,60}(?:`? [/|] `?|["'], ["']))"""
        r"""([\w!@#$%^&*?+]{7,64})(?![\w/(-]|\.\w)""",
        _is_typed_password,
        (" / ", ".com | ", "admin:", 'admin", ', "admin', ", 'root", ', "root', ", '.com", ', ".com', "),
    ),
    Rule(  # `creds are deploy:…`, where plain words are a password too
        "password",
        ("cred",),
        rf"""(?i)\bcred(?:ential)?s(?:[:=]| are| =) [*"'`]{{0,2}}[\w-]{{1,64}}:(?!//){_TYPED}""",
        _is_password,
        (":",),
    ),
    Rule(  # `the login for staging is deploy:…`, `sign in as ann / …`
        "password",
        ("cred", "login", "log in", "sign in", "basic auth", ":pass", "/pass", "test account"),
        rf"(?i)\b(?:cred(?:ential)?s?|{_SIGN_IN}|basic auth|user(?:name)?[:/]pass(?:word)?|test account)\b"
        rf"(?:[:=]|(?: [\w-]{{1,30}}){{0,4}}?(?::| is| are| as| with| using| =))?\s{{1,4}}{_ACCOUNT}(?::| ?/ ){_TYPED}",
        _is_accounts_password,
        (":", "/ "),
    ),
    Rule(  # "use user `svc` and `…` to sign in", "log in as ann with …"
        "password",
        ("login", "log in", "log on", "sign in", "sign-in", "signin", "logging in", "authenticate", "connect"),
        rf"(?i)\b(?:(?:{_SIGN_IN}|authenticate|connect)(?: \S{{1,40}}){{0,3}}? (?:as|with|using)|user(?:name)?:?"
        rf"|account|use(?=[^\n]{{1,150}} to {_SIGN_IN})) {_ACCOUNT},? (?:and|with|using) {_TYPED}",
        _is_accounts_password,
        (" and ", " with ", " using "),
    ),
    Rule(
        "password", (" -p",), rf" (?:-u|--user|--username) \S{{1,99}} -p {_ARGUMENT}", looks_chosen, (" -u ", " --user")
    ),
    Rule("password", (" -a",), rf"(?i)SecureString (?:-String )?{_ARGUMENT} -AsPlain", is_literal, ("-asplaintext",)),
    Rule(
        "password",
        ("@",),
        r"""(?i)(?:\b(?:sql(?:plus|ldr|cl)|expdp|impdp|rman) (?:-\w+ |target |userid=)?|oracle:\w{1,9}:"""
        r"""|oracle\w{0,9}\.connect\()["']?[\w$#]{1,99}/(\S{1,99})@""",
        _is_literal_password,
        ("sqlplus", "sqlldr", "sqlcl", "pdp ", "rman ", "oracle"),
    ),
    Rule("token", (" login ",), r"\b(?:wandb|vault|cargo) login (?:--\w+ )?([\w.-]+)", looks_random),
    Rule("password", ("%",), r""" -U ?["']?[\w.\\/-]{1,99}%([^\s"']+)""", is_literal, ("smbclient", "rpcclient")),
    _password_flag(("mysql", "mariadb", "7z"), "-p", gap=""),
    _password_flag(("sshpass",), "-p", within=""),
    _password_flag(("docker login", "podman login", "registry login", "az login", "oc login", "mongo", "twine"), "-p"),
    _password_flag(("sqlcmd", "mosquitto_", "bcp ", "zip ", "unzip "), "-P"),
    _password_flag(("redis-cli", "valkey-cli"), "-a"),
    _password_flag(("openssl enc",), "-k", gap=" "),
    _password_flag(("ldap", "-generic-password"), "-w"),
    Rule("password", (" -p",), r"""-pass(?:in|out|word)? ["']?pass:([^\s"']+)""", is_literal, ("pass:",)),
    Rule(
        "password",
        ("htpasswd -",),
        rf"htpasswd -[a-zA-Z]{{0,4}}b[a-zA-Z]{{0,4}} (?:[\w/.-]{{0,99}}[./][\w-]{{1,99}} )?[\w.-]{{1,99}} {_ARGUMENT}",
        is_literal,
    ),
    Rule(
        "password",
        ("identified ",),
        rf"(?i)identified (?:with \w+ )?by (?=['\"]){_ARGUMENT}",
        is_literal,
        ("by '", 'by "'),
    ),
)
_TRIGGERS = by_trigger(PHRASES)
_PGPASS = Rule(  # host:port:database:user:password, which is neither an IPv6 address nor a place in a source file
    "password",
    (),
    r"""(?:(?<![\w.:*/-])|(?<=\\n))(?!\d{4}-\d\d-)(?:[\w./${}-]{1,253}|\*)(?<!\.py|\.[jt]s|\.go|\.r[sb]):(?:\d{4,5}|\*):"""
    r"""(?![\da-f]{0,4}:[\da-f]{0,4}:)(?:(?:[A-Za-z_$][\w.@${}-]{0,63}|\*):){2}((?:(?!\\n)[^\s"'`])+)""",
    _is_literal_password,
)
