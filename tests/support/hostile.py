"""Text that would act, were a terminal, a CI log, a spreadsheet or a page to obey it."""

import json

from workspace import case

HOSTILE = [
    "</script><img src=x onerror='document.title=`taken`'><script>document.title='taken'</script><!--<script>",
    '=HYPERLINK("x")',
    "\x1b[2J\x1b]0;taken\x07 \x9b31m \x00 \ufffe \uffff \u202e ]]> &amp;",
    "one\n::error::taken\r  ::add-mask::x ##[error]taken ##vso[task.complete]",
    "` | `` \\| </details> [link](x) ![image](x) www.example.com a@example.com **bold**\n\n# heading",
]


def hostile_project(project):
    """Puts each text in a failing case's id, fields, model and rationale, and all of them in the rubric."""
    cases = [case(text, input=text, output=text, context=[text], model=text, label="pass") for text in HOSTILE]
    script = [{"id": text, "reply": json.dumps({"rationale": text, "score": 0})} for text in HOSTILE]
    cases.append(case("unreadable", label="fail"))
    script.append({"id": "unreadable", "reply": " ".join(HOSTILE)})
    project.configure(project.scripted(script), cases, rubric=HOSTILE[0])
