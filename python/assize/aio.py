"""The same functions, to be awaited. Cancelling one stops its command, which keeps its finished evidence."""

from . import _commands, _grade
from ._steps import awaitable

approve = awaitable(_commands.approve)
calibrate = awaitable(_commands.calibrate)
check = awaitable(_commands.check)
compare = awaitable(_commands.compare)
grade = awaitable(_grade.grade)
pairs = awaitable(_commands.pairs)
rank = awaitable(_commands.rank)
retire = awaitable(_commands.retire)
review = awaitable(_commands.review)
run = awaitable(_commands.run)
sample = awaitable(_commands.sample)
trend = awaitable(_commands.trend)
trial = awaitable(_commands.trial)
verdict = awaitable(_commands.verdict)
