from textrank import summarize

TEXT = """
Lunch was late today. The cache stores parsed pages on disk. A stale cache entry breaks the parser.
Pages leave the disk after a week. The parser is slow.
"""


def test_the_sentences_that_link_the_others_are_chosen_in_order():
    assert summarize(TEXT, 2) == ["The cache stores parsed pages on disk.", "A stale cache entry breaks the parser."]


def test_a_repeated_sentence_is_chosen_once():
    summary = summarize(TEXT + "The cache stores the parsed pages on disk.\n" * 5, 3)
    assert sum("stores" in sentence for sentence in summary) == 1
    assert len(summary) == 3


def test_a_summary_is_never_longer_than_its_text():
    assert summarize("Only this sentence. ...", 8) == ["Only this sentence."]
    assert summarize("", 8) == []
    assert summarize(TEXT, 0) == []
