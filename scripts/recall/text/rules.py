"""Whether a sentence states a rule, told by its wording.

Most uses of "always" and "never" describe a program ("it never returns"), so only the forms of an order count.
"""

from __future__ import annotations

import re

ANNOUNCED = "announced"  # said to be lasting, in so many words: "From now on, …"
STANDING = "standing"  # an order for every time: "Never push to main."
DIRECTIVE = "directive"  # an order that may be for this task alone: "Don't touch the schema."

_LEAD_IN = (
    r"(?:(?:no|nope|yes|yeah|ok|okay|also|and|but|so|oh|btw|please|pls|again|important|note|nein|bitte|нет)\b[,.:! ]*)*"
)
_VERB = r"(?!mind\b|\w*[^su\W]s\b|\w+[^e\W]ed\b|(?:the|an?|true|false|null|been|seen|was|had|got|saw|heard)\b)\w"
_PATTERNS = {
    ANNOUNCED: rf"""\bfrom\ (?:now|here)\ on\b | \b(?:going|moving)\ forward,
        | ^{_LEAD_IN}(?:(?:going|moving)\ forward|in\ (?:the\ )?future|for\ future\ reference
            |next\ time|as\ a\ rule)[,:]?
            \ (?!(?:we|i|it|this)\ (?:might|may|could|can|will|want)|(?:we|i)'ll|i\ )
        | ^{_LEAD_IN}remember(?:[,:]|\ that|\ this:|\ we\b|\ i\b|\ (?:to\ )?(?:always|never))
        | \bour\ (?:convention|policy|rule)\ is\b
        | \b(?:ab\ jetzt|ab\ sofort|merk\ dir|впредь|отныне|запомни)\b
        | 今後は | これからは | 覚えておいて | 从现在起 | 以后都 | 记住""",
    STANDING: rf"""^{_LEAD_IN}(?:(?:you|we)\ (?:(?:should|must|need\ to|have\ to)\ )?|make\ sure\ (?:to|you)\ )?
            (?:always|never(?:\ ever)?|(?:don't|do\ not)\ ever)\ {_VERB}
        | ^{_LEAD_IN}(?!(?:it|this|that|there|they|these|those)\b)(?:[\w`./-]+\ ){{1,4}}(?<!\ it\ )(?<!there\ )
            must\ (?:always|never)\b
        | ^{_LEAD_IN}(?:whenever|every\ time|any\ time)\ you\b.*,
        | ^{_LEAD_IN}(?:before|after|when|in|for)\ [^,]{{3,60}},\ (?:please\ )?(?:always|never)\ {_VERB}
        | ^{_LEAD_IN}i\ (?:(?:always|generally|usually)\ (?:prefer|want)
            |prefer\ .*\ (?:over|rather\ than)|never\ want)\b
        | ^{_LEAD_IN}(?:(?:verwende|nutze|benutze|schreibe?|mache?)\ (?:bitte\ )?(?:immer|nie|niemals)|niemals)\b
        | ^{_LEAD_IN}(?:всегда|никогда\ не)\ \w+(?:й|и|те)\b
        | (?:必ず|常に|絶対).*(?:して|ください|こと|ないで)[。！!]?$""",
    DIRECTIVE: rf"""^{_LEAD_IN}(?:don't|dont|do\ not|stop\ \w+ing|avoid|no\ need\ to|use|keep|prefer)\b
        | ^(?:no|nope)[,.]\ (?:run|put|write)\b | \bi\ (?:already\ )?told\ you\b | \bas\ you\ go\b | [,;]\ never\b
        | \b(?:always|never)\W*$ | ^{_LEAD_IN}(?:make\ sure|only\ use|leave|keine|не)\b
        | \b(?:but|and)\ (?:don't|do\ not)\b | ないで(?:ください)?[。！!]?$ | 禁止 | ^不要 | 必须""",
}


def rule_kind(sentence: str) -> str:
    """The strongest kind of rule that it states; empty for none."""
    plain = sentence.replace("’", "'").replace("**", "").lower()
    return next((kind for kind, pattern in _PATTERNS.items() if re.search(pattern, plain, re.VERBOSE)), "")
