import pytest

from textrank import split_sentences

WRAPPED = "The lock is taken before the file is opened, and it is held until the"


@pytest.mark.parametrize(
    "sentences",
    [
        ["It failed.", "Why?", "Nobody knows!"],
        ["Edit src/app.test.ts and ./run.sh first.", "Then stop."],
        ["Upgrade from 1.2.3 to v2.0.", "It is faster."],
        ["Call `a. b` or `x ? y : z` here.", "Done."],
        ["Use a lock, e.g. flock, vs. a marker file.", "Fine."],
        ["Run go test ./... and wait... for it.", "Good."],
        ["See https://example.com/a?b=c.d for more.", "Thanks."],
        ['He said "stop."', "**We stopped.**", "(Really.)", "Yes."],
        ["people type like this.", "no capitals at all"],
        ["**1. Locking** comes first."],
        ["Wir nehmen z. B. SQLite.", "Das reicht."],
        ["Тесты упали, т.к. нет базы.", "Исправлено."],
    ],
)
def test_a_line_splits_at_sentence_ends_only(sentences):
    assert split_sentences(" ".join(sentences)) == sentences


def test_chinese_and_japanese_need_no_space():
    assert split_sentences("测试通过了。下一步呢？「完了。」次へ") == [
        "测试通过了。",
        "下一步呢？",
        "「完了。」",
        "次へ",
    ]


def test_each_list_item_and_heading_stands_alone_without_its_marker():
    assert split_sentences("## Plan\n- one\n  * two\n3. three\n> four") == ["Plan", "one", "two", "three", "four"]


def test_a_wrapped_line_is_joined():
    assert split_sentences(f"{WRAPPED}\nrename is done.\nshort\nlines") == [
        f"{WRAPPED} rename is done.",
        "short",
        "lines",
    ]


def test_fenced_code_is_left_out():
    assert split_sentences("Before.\n````md\n```\nx = 1. y\n```\n````\nAfter.\n```\nunclosed") == ["Before.", "After."]


def test_blank_text_has_no_sentences():
    assert split_sentences(" \n\n") == []
