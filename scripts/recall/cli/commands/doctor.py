from __future__ import annotations

from argparse import ArgumentParser, Namespace
from contextlib import suppress

from recall.cli.terminal import print_json, printable, styled, suggesting
from recall.text.lines import counted
from recall.upkeep.doctor.examination import examine
from recall.upkeep.doctor.finding import FAULT, FINE, NOTE, Finding

_STYLES = {FINE: "green", NOTE: "yellow", FAULT: "red"}


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("--fix", action="store_true", help="repair what can be repaired without losing anything")
    parser.add_argument("--json", action="store_true", help="print the findings as JSON")


def run_in(folder: str, args: Namespace) -> int:
    findings = examine(folder)
    fixed: list[Finding] = []
    # A repair can let further checks run, as when it makes the settings readable.
    tried: set[str] = set()
    while args.fix and (untried := [each for each in findings if each.fix and each.message not in tried]):
        tried.update(each.message for each in untried)
        fixed += [each._replace(message=each.outcome or each.message) for each in untried if _fix(each)]
        findings = examine(folder)
    faults = sum(finding.level == FAULT for finding in findings)
    if args.json:
        print_json({"ok": not faults, "findings": list(map(_as_json, findings)), "fixed": list(map(_as_json, fixed))})
    else:
        for finding in fixed:
            print(f"{styled('fixed', 'green')}  {printable(f'{finding.subject:<12} {finding.message}')}")
        for finding in findings:
            print(f"{styled(f'{finding.level:<5}', _STYLES[finding.level])}  {_text(finding)}")
        print(f"\n{counted(faults, 'fault')} found." if faults else "\nNo faults found.")
    return 1 if faults else 0


def _fix(finding: Finding) -> bool:
    with suppress(OSError):  # the next examination reports it as still there
        if finding.fix:
            finding.fix()
            return True
    return False


def _text(finding: Finding) -> str:
    remedy = f"\n{'':<20}→ {finding.remedy}" if finding.remedy else ""
    return printable(suggesting(f"{finding.subject:<12} {finding.message}{remedy}"))


def _as_json(finding: Finding) -> dict[str, object]:
    fields = finding._asdict()
    del fields["outcome"]
    fields["fixable"] = fields.pop("fix") is not None
    return fields
