# Sourced on macOS. Without the Command Line Tools, the python3 beside xcode-select only opens a dialog that offers
# them. Then `python3` is set to another one on the PATH, or to nothing.

no_python="Recall is not recording, because this Mac has no Python 3. Run xcode-select --install in a terminal."

# A hook's answer. A headless session would use up the message unseen.
tell_once() {
    folder=${RECALL_HOME:-$HOME/.local/share/recall}
    if [ "$CLAUDE_CODE_SESSION_ATTENDED" != 0 ] && (umask 077 && mkdir -p "$folder" && mkdir "$folder/told-no-python"); then
        echo "{\"systemMessage\": \"$no_python\"}"
    fi 2>/dev/null
}

selector=$(command -v xcode-select)
placeholder=${selector%/*}/python3
if [ "$(command -v python3)" = "$placeholder" ] && ! xcode-select -p >/dev/null 2>&1; then
    python3= rest=$PATH:
    while [ "$rest" ] && [ ! "$python3" ]; do
        other=${rest%%:*}/python3 rest=${rest#*:}
        if [ -x "$other" ] && [ ! "$other" -ef "$placeholder" ]; then python3=$other; fi
    done
fi
