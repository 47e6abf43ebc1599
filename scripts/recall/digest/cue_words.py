"""The words that hint at what a sentence does: one table a language, one comma-separated list a cue.

A phrase is written as `textrank.words` reads it: in lower case, with a space for an apostrophe. `^` ties it to the
start of the sentence. A word that ends in a colon must be a whole heading, or all that comes before a colon. Chinese
and Japanese phrases match anywhere, as they are written.
"""

from __future__ import annotations

NARRATION = 1 << 0  # the agent says what it is about to do
OFFER = 1 << 1  # the agent asks for a go-ahead
OPEN = 1 << 2  # work that is not done yet
DEFERRED = 1 << 3  # work that was put off on purpose
NOTHING_OPEN = 1 << 4  # overrules OPEN
RULE = 1 << 5  # a wish or a prohibition
STANDING = 1 << 6  # one that outlasts its session
CHOICE = 1 << 7
REASON = 1 << 8
CAUSE = 1 << 9  # a diagnosis
PROBLEM = 1 << 10
CHANGE = 1 << 11  # something gives way to something else
DISCARD = 1 << 12  # the next words name what gives way
DONE = 1 << 13
CHECK_STATUS = 1 << 14  # any later edit outdates it
BACK_REFERENCE = 1 << 15  # leans on the sentence before
ASSENT = 1 << 16
REFUSAL = 1 << 17
PLEASANTRY = 1 << 18
POINTER = 1 << 19  # announces what follows and says nothing itself
DIRECTIVE = 1 << 20  # a rule beyond doubt, even in a long prompt
INTENT = 1 << 21  # narration if said in the middle of a turn
EMPTY_HEADING = 1 << 22
REQUEST = 1 << 23  # asks for work, be it in the form of a question
QUESTION = 1 << 24  # asks to know, be it without a question mark
OPTION = 1 << 25  # names one of several ways to go on, or introduces them
FAILING = 1 << 26  # said of a check, it holds only until the check passes
CHECK_IN = 1 << 27  # a question to which a yes decides nothing new
GIT_STATUS = 1 << 28  # a later commit outdates it too
TARGET = 1 << 29  # in a change, the next words name what is taken up: "switch the queue to B"

STATUS = CHECK_STATUS | GIT_STATUS
STATEMENT = RULE | CHOICE | REASON | CAUSE | PROBLEM | DONE  # any of these shows that a sentence asserts something

ENGLISH = {
    NARRATION: """let me, ^let s, ^now let s, ^i ll, ^now i, ^first i ll, ^next i ll, ^i need to, ^i m going to,
        ^i will, ^i m checking, ^i m running, ^checking, ^waiting, m waiting, still waiting, ^moving on, ^i see,
        ^i can see, ^wait, ^hmm""",
    INTENT: "^now, ^next, ^first, ^then, ^also, i ll, i m, need to, let s",
    OFFER: """want me to, shall i, should i, would you like, do you want, let me know, if you want, if you d like,
        say the word, happy to, your call, ready to continue, ready to proceed""",
    OPEN: """next step, next steps, step would be, step is to, next:, ^next we, ^next up, ^remaining, remaining work,
        still need, still needs, still to do, still open, still missing, still fails, still failing, not yet,
        haven t, hasn t been, left to do, what s left, outstanding:, you ll need to, open question, open questions,
        ^to do, todo:, todos:, pending:""",
    DEFERRED: """as a follow up, in a follow up, for a follow up, for follow up, ^follow ups, for later, later pr,
        separate pr, future work, ^next session, for next session, for next time, next time we, tomorrow""",
    NOTHING_OPEN: "nothing, ^no, none, haven t changed, haven t touched",
    RULE: """don t, dont, do not, never, always, must, should, shouldn t, only use, use only, keep, avoid, make sure,
        prefer, no need, ^no, instead, rather, ^stop, leave, skip, is fine, s fine""",
    DIRECTIVE: """^don t, ^dont, ^do not, ^never, ^always, ^make sure, ^no need, ^keep, ^avoid, ^only, ^we must,
        please don t, please do not, but don t, and don t, must not, must never, from now on, i don t want, i prefer""",
    STANDING: """^never, ^always, please never, please always, and never, but never, we never, we always, must never,
        must always, should never, from now on, going forward, in future""",
    CHOICE: """use, using, decided, decision, chose, choose, go with, going with, went with, recommend, stick with,
        switch to, ^switch, let s switch, switched to, ^replace, let s replace""",
    REASON: "because, since, so that, so, otherwise, to avoid, to prevent, which means, reason, why, trade off",
    CAUSE: """root cause, the cause, real cause, caused by, culprit, turns out, turned out, ^the problem, ^the issue,
        ^the bug, problem is, problem was, issue is, issue was, real issue, real problem, real bug, actual bug,
        pre existing, flaky""",
    PROBLEM: """bug, error, fails, failed, failing, broken, breaks, wrong, doesn t, didn t, can t, cannot, won t,
        not working, regression, dead end, reverted, workaround, caveat, limitation, never, silently""",
    CHANGE: """instead, actually, switch to, switched to, no longer, changed my mind, i was wrong, scratch that,
        correction, on second thought, real cause, real issue, real problem, ^switch, let s switch""",
    TARGET: "to",
    DISCARD: """instead of, rather than, switch from, switched from, away from, stop using, no longer use, drop,
        forget, ^replace, let s replace, scrap, ^don t use, ^do not use""",
    DONE: """done, added, fixed, implemented, removed, deleted, created, updated, committed, pushed, merged,
        resolved, renamed, moved, replaced, written, wrote, complete, completed, finished, applied, now""",
    CHECK_STATUS: """tests pass, tests passing, tests passed, all pass, all green, all clean, lint clean, lint is clean,
        0 issues, suite passes""",
    GIT_STATUS: """ready to commit, ready for commit, ready to push, nothing has been committed, not committed,
        uncommitted, unstaged, committed as, tree is clean, branch is clean, files changed""",
    BACK_REFERENCE: """^this, ^that, ^these, ^those, ^it, ^its, ^they, ^both, ^so, ^but, ^however, ^otherwise, ^instead,
        ^then, ^same, ^which, ^and, ^or, ^each, ^neither, ^either, ^hmm, ^ah, ^oh, with this, with that, for that,
        i mean, add this, do this, do that, fix this, fix that""",
    ASSENT: """^yes, ^yeah, ^yep, ^yup, ^y, ^ok, ^okay, ^sure, ^go ahead, ^go for it, ^do it, ^please do,
        ^sounds good, ^lgtm, ^agreed, ^proceed, ^let s do, ^let s go, ^do 1, ^do 2, ^do 3, ^do both, ^option,
        ^go with""",
    REFUSAL: "^no, ^nope, ^nah, ^not now, ^don t, ^skip, ^leave it, never mind",
    PLEASANTRY: """^hi, ^hello, ^hey, ^thanks, ^thank you, ^great, ^perfect, ^excellent, ^good, ^nice, ^you re right,
        ^you re absolutely, ^got it, ^sorry, ^fair, ^understood, ^bye, ^you are a, ^you are an, anything else,
        let me know if, ^ah, thanks for, ^agreed, ^makes sense, ^exactly""",
    EMPTY_HEADING: "summary, overview, context, background, changes, details, notes, result, results",
    POINTER: """here s, here is, here are, the following, as follows, like this, something like, look like,
        looks like, below""",
    REQUEST: """can you, could you, would you, can we, could we, we could, please, let s, lets, i want, i d like,
        we should""",
    QUESTION: """^what, ^why, ^how, ^where, ^which, ^is, ^are, ^does, ^do we, ^did, ^any, ^one question, ^question,
        ^wondering, i wonder, m wondering, you explain, you tell me""",
    OPTION: """option a, option b, option c, option 1, option 2, option 3, ^options, few options, two options,
        three options, some options, the options, two ways, three ways, ^alternatives, two approaches,
        three approaches""",
    FAILING: "fails, fail, failing, failures",
    CHECK_IN: "look right, look good, sound right, sound good, make sense, match your, ready to continue",
}

GERMAN = {
    NARRATION: "lass mich, ^ich werde, ^ich schaue, ^ich prüfe, ^jetzt prüfe, ^jetzt schaue",
    INTENT: "^jetzt, ^nun, ^zuerst",
    OFFER: "soll ich, möchtest du, möchten sie, willst du, sag bescheid",
    OPEN: "nächster schritt, nächste schritte, als nächstes, noch nicht, noch offen, fehlt noch, offen:",
    DEFERRED: "für später, nächstes mal, morgen",
    NOTHING_OPEN: "nichts, ^keine",
    RULE: "nicht, nie, niemals, immer, muss, müssen, soll, nur, ohne, kein, keine, keinen, lieber, ^nein",
    DIRECTIVE: "^nie, ^niemals, ^immer, bitte nicht, bitte nie, bitte keine, auf keinen fall, ab jetzt",
    STANDING: "nie, niemals, immer, ab jetzt",
    CHOICE: "nehmen, nimm, verwenden, verwende, nutzen, entschieden, entscheidung, empfehle",
    REASON: "weil, deshalb, daher, damit, denn, sonst, grund",
    CAUSE: "ursache, das problem, der fehler, lag an, liegt an",
    PROBLEM: "fehler, schlägt fehl, kaputt, falsch, funktioniert nicht",
    CHANGE: "stattdessen, statt, anstatt, doch lieber, nicht mehr, ersetzt",
    DISCARD: "statt, anstatt, anstelle von",
    DONE: "erledigt, fertig, behoben, hinzugefügt, entfernt, implementiert, umgesetzt, erstellt, ergänzt, jetzt",
    CHECK_STATUS: "tests bestehen, tests laufen, alles grün",
    BACK_REFERENCE: "^dies, ^das ist, ^damit, ^deshalb, ^daher, ^aber, ^dadurch",
    ASSENT: "^ja, ^genau, ^gerne, ^mach das, ^passt",
    REFUSAL: "^nein, ^lieber nicht",
    PLEASANTRY: "^hallo, ^danke, ^super, ^perfekt, ^du hast recht",
    EMPTY_HEADING: "zusammenfassung, änderungen, kontext",
    POINTER: "hier ist, hier sind, folgende, folgenden, wie folgt",
    REQUEST: "bitte, kannst du, können wir, lass uns",
    OPTION: "^optionen, möglichkeiten",
}

RUSSIAN = {
    NARRATION: "^давайте, ^сейчас я, ^сейчас проверю, ^сейчас посмотрю, ^посмотрю, ^проверю",
    INTENT: "^теперь, ^сначала",
    OFFER: "хотите, хочешь, дайте знать, дай знать",
    OPEN: "следующий шаг, следующие шаги, ^осталось, ещё не, еще не, пока не, ещё нужно, еще нужно",
    DEFERRED: "на потом, в следующий раз, завтра",
    NOTHING_OPEN: "ничего",
    RULE: "не, никогда, всегда, нельзя, должен, должна, должно, только, без, ^нет",
    DIRECTIVE: "^не, ^никогда, ^всегда, нельзя",
    STANDING: "никогда, всегда, впредь",
    CHOICE: "используем, используй, использовать, решили, решение, выбрал, выбрали, рекомендую",
    REASON: "потому что, так как, поэтому, чтобы, иначе, из за",
    CAUSE: "причина, проблема в, дело в, оказалось",
    PROBLEM: "ошибка, падает, падают, сломан, не работает, баг",
    CHANGE: "вместо, на самом деле, больше не, заменил, передумал",
    DISCARD: "вместо",
    DONE: "готово, сделано, исправил, исправлено, добавил, добавлен, добавлена, удалил, реализовал, создал, теперь",
    CHECK_STATUS: "тесты проходят, тесты прошли",
    BACK_REFERENCE: "^это, ^поэтому, ^но, ^он, ^она, ^они",
    ASSENT: "^да, ^давай, ^ок, ^хорошо, ^делай",
    REFUSAL: "^нет, ^не надо, ^не нужно",
    PLEASANTRY: "^привет, ^спасибо, ^отлично, ^вы правы",
    EMPTY_HEADING: "итог, итоги, изменения, контекст",
    POINTER: "^вот, следующее",
    REQUEST: "пожалуйста, можешь, давай",
    OPTION: "^вариант, ^варианты",
}

JAPANESE = {
    NARRATION: "確認します, 見てみます, 調べます, 見ていきます, 読みます, 実行します, ^まず",
    INTENT: "ます。, 把握しました, 確認しました",
    OFFER: "ましょうか, しますか, よろしいですか, 必要であれば",
    OPEN: "次のステップ, 残タスク, 残りの作業, 未対応, 未実装, 未完了, まだ",
    DEFERRED: "後で, あとで, 次回",
    NOTHING_OPEN: "ありません",
    RULE: "ないで, 不要, いらない, 必ず, 禁止, だけ, のみ, ほしい, べき",
    DIRECTIVE: "ないで, 必ず, 禁止",
    STANDING: "必ず, 常に, 絶対, 今後は",
    CHOICE: "採用, 方針, 使う, 使用, 推奨, おすすめ",
    REASON: "ため, ので, 理由",
    CAUSE: "原因, 問題は",
    PROBLEM: "失敗, エラー, バグ, 動かない, できない",
    CHANGE: "代わりに, ではなく, じゃなくて, やっぱり",
    DONE: "しました, 完了, 済み",
    CHECK_STATUS: "テスト通過, テストが通, 全テスト",
    GIT_STATUS: "コミット済, コミット完了, まだコミット",
    BACK_REFERENCE: "^これ, ^それ, ^ただし, ^しかし, ^つまり",
    ASSENT: "^はい, ^うん, ^お願い, ^おねがい, ^やって, ^進めて",
    REFUSAL: "^いいえ, ^いや, ^やめ",
    PLEASANTRY: "^こんにちは, ^ありがとう, ^了解, ^おっしゃる",
    POINTER: "以下, まとめます",
    REQUEST: "ください, たい, ほしい",
    OPTION: "選択肢, ^案",
    CHECK_IN: "問題ありませんか",
}

CHINESE = {
    NARRATION: "让我, ^我来, ^我先, ^现在我",
    INTENT: "^现在, ^接下来",
    OFFER: "要我, 是否需要, 要不要",
    OPEN: "下一步, 还需要, 尚未, 还没, 剩余工作",
    DEFERRED: "待办, 以后再, 后续, 下次",
    NOTHING_OPEN: "没有剩余, 无需",
    RULE: "不要, 不能, 必须, 只用, 只能, 禁止, 别用, 别改",
    DIRECTIVE: "不要, 必须, 禁止",
    STANDING: "永远, 始终, 一律, 以后都",
    CHOICE: "决定, 采用, 选择, 使用, 建议",
    REASON: "因为, 所以, 由于, 否则, 以免",
    CAUSE: "根因, 问题在于, 问题是",
    PROBLEM: "失败, 错误, 报错, 无法",
    CHANGE: "改用, 改为, 而不是, 不再, 换成",
    DONE: "已, 完成, 修复了, 添加了",
    CHECK_STATUS: "测试通过, 全部通过",
    BACK_REFERENCE: "^这, ^它, ^但, ^因此",
    ASSENT: "^好, ^是的, ^可以, ^行",
    REFUSAL: "^不用, ^不了, ^算了",
    PLEASANTRY: "^你好, ^谢谢",
    POINTER: "如下",
    REQUEST: "请, 帮我",
    OPTION: "^方案, 种方案",
}

SPACED = (ENGLISH, GERMAN, RUSSIAN)
UNSPACED = (JAPANESE, CHINESE)

# A request made of these alone keeps house, and sets no goal.
CHORES = """
    commit commits push pull merge rebase amend branch main pr draft open create make run rerun test tests lint check
    fix change changes changed update continue go ahead proceed try retry please pls plz ok okay yes yeah thanks thank
    hi hello hey great good now new look take work done everything still get like want need think also sure one
    review comments feedback thoughts question split separate last two things current state meaningful verify
    bitte danke hallo weiter привет спасибо продолжай пожалуйста 你好 谢谢 继续 提交 コミット プッシュ レビュー チェック
"""
