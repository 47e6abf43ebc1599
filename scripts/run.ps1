# Without arguments a hook, and with them the `recall` command, with the first Python that can run it.
#
# Claude Code gives one line to sh, or on Windows without Git Bash to PowerShell, and `. FILE` is a line that both take.
# So this file is written in both: the next line opens a comment for PowerShell alone, and sh returns before its end.
echo \" >/dev/null #" <#
if [ $# = 0 ]; then
    hook="$CLAUDE_PLUGIN_ROOT/scripts/hook.py"
    python3=python3
    command -v xcode-select >/dev/null && . "$CLAUDE_PLUGIN_ROOT/scripts/macos.sh"
    [ "$python3" ] || { tell_once; return; }
    "$python3" -S "$hook" || python -S "$hook" || py -S "$hook" ||
        { echo "Recall needs Python 3.9 or later on the PATH, as python3, python or py." >&2; false; }
else
    sh "$(dirname "${BASH_SOURCE:-$0}")/run" "$@"
fi
return
#> >$null

# A program that cannot be started at all leaves no exit code, which must not pass for 0.
foreach ($python in Get-Command python3, python, py -CommandType Application -ErrorAction Ignore) {
    if ($args) {
        & $python -IS -c 'import sys; sys.exit(sys.version_info < (3, 9))' 2>$null
        if ($LASTEXITCODE -ne 0) { continue }
        & $python "$PSScriptRoot/cli.py" @args
        exit $LASTEXITCODE
    }
    & $python -S "$PSScriptRoot/hook.py"
    if ($LASTEXITCODE -eq 0) { exit }
}
throw 'Recall needs Python 3.9 or later on the PATH, as python3, python or py.'
