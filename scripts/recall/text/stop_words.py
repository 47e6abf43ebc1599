"""How little a word says of a text's subject, in three grades."""

from __future__ import annotations

# Grammar. Never looked for, unless a query holds nothing else.
STOP_WORDS = frozenset(
    """
    a about also am an and any are as at be been being both but by can could d did didn do does doesn doing don for from
    had has have he her here him his how i if in into is isn it its just ll m may me might my no not of on or our re s
    she should so some such t than that the their them then there these they this those to too us ve very was we were
    what when where whether which while who whom why will with would you your
    """.split()
)

# They name no subject: "what did we decide about retries?" is about retries. A search weighs them lightly, since now
# and then one is meant ("down", "die"), and they never bring a note. Then come other languages, and endings of files.
FILLER = frozenset(
    """
    able above actually after again agree agreed ahead all already always another anything aren around avoid away back
    bad because before below best better between bit come conclude concluded continue conversation correct couldn
    currently decide decided describe described discuss discussed discussion dont down during each either else etc even
    ever every everything exactly few fine first follow further get give go going gone good got great happen happened
    hasn haven having hello hey hi idea instead itself keep kind know last later less let like little look looks lot
    made make many maybe mean mention mentioned more most much must need never new next nor nothing now off ok okay once
    one only onto other out over own part please possible prefer pretty probably proceed put quite rather really
    remember right said same say see seem shall shouldn something still stuff sure take talk talked tell thank thing
    think though thought through told try two under until up use used uses using via want wasn way well weren whole
    within without won wouldn yeah yes yet
    aber als auch auf aus bei das dass dem den der des die diese dieser dieses du ein eine einem einen einer es für habe
    haben hat ich im ist kann mit nach nicht noch nur oder sich sie sind über um und vom von war wenn werden wie wir
    wird wurde zu zum zur au aux avec ce ces cette dans de elle en est et il je la le les nous pas pour que qui sur un
    une al como con del el esta este las lo los para pero por se su una y а бы был была были было в во все вы да для до
    если же за и из или их к как мы на не нет но о он она они от по при с со так то только у уже что чтобы это этот я
    ahora algo aquí bien cómo cuando dónde es eso esto está están estoy favor gracias hay hecho hola listo mal más me
    mi muy nada puedes qué quiero sí sin son también todo tuve un volver ya
    그리고 그냥 네 다시 됐습니다 됩니다 뭐예요 부탁드립니다 어떻게 있습니다 있어요 입니다
    잘못 좀 주세요 진행해 합니다 해요 해줘 했습니다
    md txt json js ts py rs yaml yml
    """.split()
)

# They are in every other message of a programmer, so it takes several to bring a note.
EVERYDAY = frozenset(
    """
    add agent allow answer app apply approach ask base branch break bug build call case cause change check claude clean
    clear cli code command comment commit complete config content context copy create current data default delete detail
    different directory done edit empty end entire error example exist expect explain fail failure feature field file
    find finish fix flag folder format found full function generate handle happen help image implement improve include
    info input instance issue item key large leave level line list load local log logic long main manual match merge
    message method missing mode model move name note number old open option order output package pass path place plan
    point pr problem process project prompt pull push question read real reason remove replace repo report request
    require result return review root run running save script separate session set setting setup show simple single
    small source src start state status step stop store string suggest support switch system task test text time tool
    turn type understand update user value version wait work write wrong
    actualizar agrega agregar archivo arregla arreglar añade añadir cambia cambiar cambio código corrige crear fallo
    función hacer iniciar problema proyecto prueba sesión
    기능 문제 버그 변경 수정 오류 작업 추가 추가해 코드 테스트 파일 프로젝트
    """.split()
)

# Beside those above: what people say to let the agent go on, or to say that it has not worked.
ASSENTS = frozenset(
    """
    absolutely alright approve approved awesome broken carry cheers confirm confirmed cool crash definitely excellent
    fair indeed lgtm luck makes mind nah nevermind nice nope perfect pls plz ready recommend recommendation resume retry
    fault mistake sense sound sounds thx ty wonderful yea yep yup
    bitte danke genau gerne gut ja klingt mach machen nein passt so weiter weitermachen
    accord continuez merci non oui parfait vas adelante continúa dale hazlo perfecto sigue vale
    não obrigado pode sim bene grazie procedi va tak давай дальше делай отлично пожалуйста продолжай спасибо хорошо
    続けて 続き 進めて お願いします 了解 大丈夫 好的 继续 请继续 可以 谢谢 没问题
    계속 계속해 계속해줘 좋아요 감사합니다
    """.split()
)

# Beside those above: words for handing finished work on, which nobody wants done unasked.
CHORES = frozenset(
    """
    amend checkout conflict deploy draft git github master origin publish rebase release remote ship squash stage stash
    upstream committe committen pushe pushen закоммить запушь коммит
    コミットして プッシュして マージして リリース 提交 推送 커밋 커밋해줘 푸시
    """.split()
)
