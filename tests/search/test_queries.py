import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from recall.search.index.documents import PASSAGE_CHARS, cut
from recall.search.index.ranking import Body
from recall.text.terms import analyse
from tests.search.memory import highlighted

FILLER = "The weather was mild and nobody had much to report from the office that week. "

SAID = {
    "hyphen": "Let ask-codex review it",
    "languages": "Port the parser to C++ first",
    "sharp": "The launcher is in C# now",
    "plain-c": "Plan C is a rewrite",
    "path": "The bug is in src/a.py",
    "other-path": "Look at src/b.py and src/c.py, both under src",
    "operator": "The column is NOT NULL",
    "snake": "Call get_user twice",
    "camel": "Rename fetchOrderTotal",
    "brand": "It runs on GitHub",
    "chinese": "我们决定把数据库迁移到云上",
    "japanese": "新しいRedisキャッシュを使います",
    "korean": "데이터베이스를 옮겼습니다",
    "accent": "Meet at the café",
    "bare-accent": "Update my resume",
    "russian": "Исправили ошибку в миграции",
    "tense": "We chose Postgres and stopped retrying",
    "hash": "Reverted in 9f8e7d6c5b4a39281706f5e4d3c2b1a098765432",
    "prefix": "Fix the authentication flow",
    "british": "Summarise its behaviour",
}


def test_each_spelling_finds_its_session_first_and_highlights_it(memory):
    for session, text in SAID.items():
        memory.say(session, text)
    expected = {
        "ask-codex": ("hyphen", ["ask", "codex"]),
        "C++": ("languages", ["C++"]),
        "c#": ("sharp", ["C#"]),
        "src/a.py": ("path", ["src", "a", "py"]),
        "NOT": ("operator", ["NOT"]),
        "getUser": ("snake", ["get_user"]),
        "fetch_order_total": ("camel", ["fetchOrderTotal"]),
        "order total": ("camel", ["fetchOrderTotal"]),
        "github": ("brand", ["GitHub"]),
        "迁移": ("chinese", ["迁移"]),
        "云": ("chinese", ["云"]),
        "redis": ("japanese", ["Redis"]),
        "キャッシュ": ("japanese", ["キャッシュ"]),
        "ｷｬｯｼｭ": ("japanese", ["キャッシュ"]),
        "데이터베이스": ("korean", ["데이터베이스"]),
        "cafe": ("accent", ["café"]),
        "re\u0301sume\u0301": ("bare-accent", ["resume"]),
        "ОШИБКА": ("russian", ["ошибку"]),
        "why did we choose to stop retries?": ("tense", ["chose", "stopped", "retrying"]),
        "9f8e7d6": ("hash", [SAID["hash"][-40:]]),
        "9f8e7d6c5b": ("hash", [SAID["hash"][-40:]]),
        "authe": ("prefix", ["authentication"]),
        "summarize behavior": ("british", ["Summarise", "behaviour"]),
    }
    firsts = {query: memory.hits(query)[:1] for query in expected}
    assert {query: (hit.session, highlighted(hit)) for query, hits in firsts.items() for hit in hits} == expected


def test_no_query_is_an_error_or_costs_the_index(memory):
    memory.say("one", 'Quote the "name" AND (the) column: NEAR * it\'s 100%')
    assert memory.found("name") == ["one"]
    header = memory.index.read_bytes()[:100]
    syntax = [
        '"',
        "'",
        "*",
        "(",
        ")",
        " AND ",
        " OR ",
        "NOT",
        "NEAR(",
        "terms:",
        "^",
        "-",
        "\0",
        "\ud800",
        "§",
        "_",
        "é",
    ]

    @settings(max_examples=150)
    @given(st.lists(st.sampled_from(syntax) | st.text(max_size=4)).map("".join))
    def ask(query):
        assert memory.found(query) in ([], ["one"])
        assert memory.found("name", file=query, branch=query) == ([] if query else ["one"])

    ask()
    assert memory.found('"name') == memory.found("name " * 100_000) == ["one"]
    assert memory.index.read_bytes()[:100] == header


def test_a_quoted_phrase_must_be_there_and_is_what_shows(memory):
    memory.say("apart", "The pool of connections is a pool, and each connection has one")
    memory.say("together", f"A connection, a pool, a pool. {FILLER * 12}", "I resized the connection pool.")
    (hit,) = memory.hits('"connection pool" size')
    assert (hit.session, hit.passage) == ("together", "I resized the connection pool.")
    assert memory.found("“pool connection”") == []


def test_an_identifier_is_not_found_by_one_of_its_parts_alone(memory):
    memory.say("one", "The user wants to get home")
    assert memory.found("getUser") == []


def test_words_that_stand_close_beat_the_same_words_far_apart(memory):
    memory.say("close", f"The upload hit a timeout. {FILLER * 30}")
    memory.say("far", f"The upload. {FILLER * 30} hit a timeout.")
    assert memory.found("timeout upload") == ["close", "far"]


def test_an_error_message_finds_where_it_was_printed(memory):
    memory.say("talk", "Which file is it? No directory has such a name")
    memory.record(
        memory.box.session("ran").prompt("Build").bash("make", "Error: no such file or directory", is_error=True)
    )
    hit = memory.hits("no such file or directory")[0]
    assert (hit.session, hit.passage) == ("ran", "$ make · Error: no such file or directory")


def test_the_words_that_frame_a_question_count_for_little(memory):
    memory.say("decides", "You decide on the logo")
    for number in range(2):
        memory.say(f"retries-{number}", "Retries stop after three")
        memory.say(f"other-{number}", "Something else")
    assert sorted(memory.found("what did we decide about retries?")) == ["retries-0", "retries-1"]
    assert memory.found("what did we decide?") == ["decides"]


def test_a_month_or_a_day_in_the_question_favours_its_sessions(memory):
    for day in ("2025-03-02", "2026-03-09", "2026-05-20"):
        memory.say(day, "Plan the launch", start=f"{day}T10:00:00")
    questions = ("launch in March 2025", "launch on 9th March", "launch on May 20, 2026", "launch in may")
    assert [memory.found(each)[0] for each in questions] == ["2025-03-02", "2026-03-09", "2026-05-20", "2026-05-20"]
    assert memory.found("launch in 2025")[0] == "2025-03-02"


def test_won_is_a_form_of_win_but_wont_is_not(memory):
    memory.say("prize", "We won the bid")
    memory.say("fault", "It won’t start")
    assert (memory.found("win"), memory.found("won't")) == (["prize"], ["fault"])


def test_the_passage_is_the_sentence_that_answers_in_the_turn_that_said_it(memory):
    talk = memory.box.session().turn("Look at the invoices", FILLER * 20)
    memory.record(talk.turn("And?", f"{FILLER * 20}Invoices round **half up** because of tax. {FILLER * 20}"))
    (hit,) = memory.hits("how do invoices round?")
    assert hit.id == memory.box.turns()[1].id
    assert "Invoices round half up because of tax." in hit.passage
    assert len(hit.passage) < 330


def test_pages_follow_on_without_gaps_or_repeats(memory):
    for number in range(65):
        memory.say(f"s{number}", "deploy " * (number % 7 + 1) + FILLER * (number % 5) + "canary" * (number % 2))
    pages = [
        session for offset in range(0, 70, 14) for session in memory.found("deploy canary", limit=14, offset=offset)
    ]
    assert pages == memory.found("deploy canary", limit=100)
    assert len(set(pages)) == 65


@pytest.mark.parametrize("text", [FILLER * 40, "x" * 5000, "字" * 2000, "a\n\n# b\n" * 500])
def test_cutting_loses_nothing_and_bounds_every_passage(text):
    pieces = list(cut(text))
    assert "".join("".join(pieces).split()) == "".join(text.split())
    assert max(map(len, pieces)) <= PASSAGE_CHARS


@given(st.lists(st.text(max_size=30), max_size=6))
def test_a_body_tells_the_places_of_its_terms_and_their_passages(texts):
    lines = ["".join(analyse(text)) for text in texts]
    body = Body("".join(f" {line}\n" for line in lines))
    terms = "".join(lines).split()
    for term in terms:
        assert body.places(term) == [place for place, each in enumerate(terms) if each == term]
        assert set(body.positions_at(body.places(term))) == {
            at for at, line in enumerate(lines) if term in line.split()
        }


@pytest.mark.parametrize("query", ["deploy", ""])
def test_tied_results_come_once_each_however_the_pages_fall(memory, query):
    for number, day in enumerate((3, 1, 4, 2, 5)):
        talk = memory.box.session(f"s{day}", start=f"2026-08-0{day}T10:00:00")
        memory.record(talk.turn("deploy" if query else f"task {number}", "Done."))
    if not query:  # the first to begin is the last to end
        memory.record(memory.box.session("s1", start="2026-08-09T10:00:00").turn("skipped").turn("Go on"))
    whole = memory.found(query, branch="main")
    assert [memory.found(query, limit=1, offset=offset, branch="main")[0] for offset in range(5)] == whole
    assert whole == (["s5", "s4", "s3", "s2", "s1"] if query else ["s1", "s5", "s4", "s3", "s2"])


def test_a_body_knows_its_runs_prefixes_marks_and_where_the_reports_begin():
    body = Body(" a a b \n$ last \n& a b \n")
    assert (body.places("a b"), body.places("la*"), body.positions_at([3]), body.mark(1)) == ([1, 4], [3], [1], 1)
    assert (body.length, body.own_length) == (6, 4)
