import pytest

from textrank import terms, words


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Fix get_user() in src/a.py", ["fix", "get", "user", "in", "src", "a", "py"]),
        ("Größe—«Ёлка» ✅ ⚠️", ["grösse", "ёлка"]),
        ("cafe\u0301 café", ["café", "café"]),
        ("数据库。锁", ["数据", "据库", "锁"]),
        ("APIキー", ["api", "キー"]),
        ("हिन्दी भाषा", ["हिन्दी", "भाषा"]),
        ("a\ud800b\0c", ["a", "b", "c"]),
    ],
)
def test_words_of_any_script(text, expected):
    assert words(text) == expected


@pytest.mark.parametrize(
    "forms", ["cache caches cached caching", "class classes", "миграция миграции миграцию", "test—tests testing"]
)
def test_forms_of_a_word_are_one_term(forms):
    assert len(set(terms(forms))) == 1


def test_stop_words_are_no_terms():
    assert terms("It isn't in the lock, und das ist не это します") == ["lock"]
