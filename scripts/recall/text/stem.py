"""English stems, by Porter's algorithm (1980).

It departs from the paper as his own later version does ("bli", "logi", a final "y"), and in knowing British spellings
and the commonest irregular forms: a question asks "when did we choose", and its answer says "we chose".
"""

from __future__ import annotations

_IRREGULAR_FORMS = """
    become became; begin began begun; blow blew blown; break broke broken; bring brought; build built; buy bought;
    catch caught; child children; choose chose chosen; come came; deal dealt; decide decision decisions; dig dug;
    draw drew drawn; drink drank; drive drove driven; eat ate eaten; fall fell fallen; feed fed; feel felt;
    fight fought; find found; fly flew flown; forget forgot forgotten; freeze froze frozen; get got gotten;
    give gave given; go goes went gone; grow grew grown; hang hung; hear heard; hide hid hidden; hold held;
    index indices; keep kept; know knew known; lead led; learn learnt; lend lent; lose lost; make made; man men;
    mean meant; meet met; override overrode overridden; overwrite overwrote overwritten; pay paid; rebuild rebuilt;
    rewrite rewrote rewritten; ride rode; run ran; say said; see saw seen; seek sought; sell sold; send sent;
    shoot shot; show shown; sing sang sung; sit sat; sleep slept; speak spoke spoken; spend spent; stand stood;
    steal stole stolen; stick stuck; swim swam; take took taken; teach taught; tell told; think thought;
    throw threw thrown; understand understood; wake woke; wear wore worn; win won; woman women; write wrote written
"""
_PLAIN_FORMS = {form: verb[0] for verb in map(str.split, _IRREGULAR_FORMS.split(";")) for form in verb[1:]}

_DOUBLE_SUFFIXES = {
    "ational": "ate", "tional": "tion", "enci": "ence", "anci": "ance", "izer": "ize", "bli": "ble", "alli": "al",
    "entli": "ent", "eli": "e", "ousli": "ous", "ization": "ize", "ation": "ate", "ator": "ate", "alism": "al",
    "iveness": "ive", "fulness": "ful", "ousness": "ous", "aliti": "al", "iviti": "ive", "biliti": "ble", "logi": "log",
    "isation": "ize", "our": "or",
}  # fmt: skip
_DERIVATIONS = {
    "icate": "ic",
    "ative": "",
    "alize": "al",
    "alise": "al",
    "iciti": "ic",
    "ical": "ic",
    "ful": "",
    "ness": "",
}
_SUFFIXES = dict.fromkeys("al ance ence er ic able ible ant ement ment ent ou ism ate iti ous ive ize ise".split(), "")
_SUFFIXES |= {"sion": "s", "tion": "t"}
_STEPS = [(table, tuple(table), least) for table, least in ((_DOUBLE_SUFFIXES, 1), (_DERIVATIONS, 1), (_SUFFIXES, 2))]

_SHAPES = str.maketrans("aeioubcdfghjklmnpqrstvwxz", "v" * 5 + "c" * 20)


def stem(word: str) -> str:
    """`word` is in lower case."""
    word = _PLAIN_FORMS.get(word, word)
    if len(word) < 3:
        return word
    word = _without_tense(_singular(word))
    if word[-1] == "y" and len(word) > 2 and word[-2] not in "aeiou":
        word = word[:-1] + "i"
    for table, suffixes, least in _STEPS:
        if word.endswith(suffixes):
            suffix = next(filter(word.endswith, suffixes))
            if _measure(word[: -len(suffix)]) >= least:
                word = word[: -len(suffix)] + table[suffix]
    if word[-1] == "e" and _measure(word[:-1]) > _is_short(word[:-1]):
        word = word[:-1]
    return word[:-1] if word.endswith("ll") and _measure(word) > 1 else word


def _singular(word: str) -> str:
    if word.endswith(("sses", "ies")) and len(word) > 4:
        return word[:-2]
    return word[:-1] if word[-1] == "s" and word[-2] not in "su" and len(word) > 3 else word


def _without_tense(word: str) -> str:
    if word.endswith("eed"):
        return word[:-1] if _measure(word[:-3]) else word
    bare = word[:-2] if word.endswith("ed") else word.removesuffix("ing")
    if bare == word or "v" not in _shape(bare):
        return word
    if bare.endswith(("at", "bl", "iz", "is")):
        return bare + "e"
    if len(bare) > 3 and bare[-1] == bare[-2] and bare[-1] not in "aeioulsz":
        return bare[:-1]
    return bare + "e" if _measure(bare) == 1 and _is_short(bare) else bare


def _shape(word: str) -> str:
    """A "c" for each consonant and a "v" for each vowel."""
    return word.translate(_SHAPES).replace("cy", "cv").replace("y", "c")


def _measure(word: str) -> int:
    return _shape(word).count("vc")


def _is_short(word: str) -> bool:
    shape = _shape(word)
    return shape == "vc" or (shape.endswith("cvc") and word[-1] not in "wxy")
