"""Runs LLM judges whose verdict can gate a release. Each function runs the `assize` command of its name."""

from . import _commands, _grade, aio
from ._errors import Error, Refused, SetupError
from ._judge import judge
from ._progress import Progress
from ._report import Report
from ._results import Check, Comparison, Grade, Ranking, Record, Sheet, Study, Trend, Trial
from ._run import Evidence, Metric, Run
from ._steps import blocking

__all__ = [
    "Check",
    "Comparison",
    "Error",
    "Evidence",
    "Grade",
    "Metric",
    "Progress",
    "Ranking",
    "Record",
    "Refused",
    "Report",
    "Run",
    "SetupError",
    "Sheet",
    "Study",
    "Trend",
    "Trial",
    "aio",
    "approve",
    "calibrate",
    "check",
    "compare",
    "grade",
    "judge",
    "pairs",
    "rank",
    "retire",
    "review",
    "run",
    "sample",
    "trend",
    "trial",
    "verdict",
]

approve = blocking(_commands.approve)
calibrate = blocking(_commands.calibrate)
check = blocking(_commands.check)
compare = blocking(_commands.compare)
grade = blocking(_grade.grade)
pairs = blocking(_commands.pairs)
rank = blocking(_commands.rank)
retire = blocking(_commands.retire)
review = blocking(_commands.review)
run = blocking(_commands.run)
sample = blocking(_commands.sample)
trend = blocking(_commands.trend)
trial = blocking(_commands.trial)
verdict = blocking(_commands.verdict)
