"""The tools that give the evidence for why something is as it is, and for what was done."""

from __future__ import annotations

from recall.base.fence import fence
from recall.capture.live import catch_up
from recall.mcp import pages
from recall.mcp.scope import one_project
from recall.mcp.tool import ONE_PROJECT, PAGE, SINCE, Call, Tool, number, text
from recall.resume.answers import report, why


def _why(call: Call) -> str:
    project = one_project(call.launch, call.arguments["project"])
    catch_up(project)
    limit = call.arguments["limit"]
    answer = why.why(project, call.arguments["target"], project.top, limit, call.progress)
    advice = "Give `read` a turn's id for all of it." if answer.reasons else "Do not guess. `search` may find more."
    more = f" There are more reasons than limit={limit}." if answer.has_more else ""
    return fence("\n\n".join(map("\n".join, why.paragraphs(answer)))) + f"\n{advice}{more}"


def _report(call: Call) -> str:
    project = one_project(call.launch, call.arguments["project"])
    catch_up(project)
    since, until, branch, page = (call.arguments[name] for name in ("since", "until", "branch", "page"))
    return pages.text_page(report.markdown(report.report(project, since, until, branch, call.progress)), page)


TOOLS = (
    Tool(
        "why",
        "Why it is so",
        "The requests and reasons behind a file, line or commit.",
        {
            "target": text("FILE, FILE:LINE or COMMIT."),
            "limit": number(least=1, most=10, default=why.LIMIT),
            "project": ONE_PROJECT,
        },
        _why,
        required=("target",),
    ),
    Tool(
        "report",
        "What was done",
        "What was done, by default last week. With branch: its requests, decisions and checks.",
        {"since": SINCE, "until": text(), "branch": text(), "page": PAGE, "project": ONE_PROJECT},
        _report,
    ),
)
