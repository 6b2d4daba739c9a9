"""The cases of the batch tests, and ways to stop a command that waits for its batch."""

import collections
import json
import signal
import subprocess

from batch_servers import INPUT_TOKENS, OUTPUT_TOKENS
from provider import Raw
from waiting import wait_for
from workspace import case

NAMES = [f"c{n:02}" for n in range(20)]
VALUES = [n / 20 for n in range(20)]
PRICES = {"input": 1000, "output": 5000}
FULL_PRICE = (INPUT_TOKENS * 1000 + OUTPUT_TOKENS * 5000) / 1e6


def verdict(score):
    return json.dumps({"rationale": "Because", "score": score})


def own_score(asked):
    return verdict(int(asked.case[1:]) / 20)


def at_first(outcomes):
    """A script that gives these cases that outcome once."""
    return lambda asked: outcomes.pop(asked.case, None) or own_score(asked)


def values(run):
    return [row.get("value") for row in run.rows]


def paid_for(server):
    return collections.Counter([asked.case for asked in server.asked] + server.ordered)


def labelled(project):
    """Writes labels, and gives the command that calibrates on them."""
    project.write("labels.jsonl", [case(name, label=value >= 0.5) for name, value in zip(NAMES, VALUES, strict=True)])
    return "calibrate", "accuracy", "--labels", "labels.jsonl"


def has_polled(server):
    return any(step.startswith("GET") for step in server.steps)


def leave_running(project, server, *command):
    """Interrupts a command that waits for its batch, and gives what it said."""
    server.ready = False
    with project.start(*(command or ["run"]), "--batch", stderr=subprocess.PIPE, text=True) as process:
        wait_for(lambda: has_polled(server), seconds=60)
        process.send_signal(signal.SIGINT)
        said = process.communicate(timeout=60)[1]
    assert process.returncode == 130
    server.ready = True
    return said


def kill_at(project, server, when, is_the_step, *command):
    """Kills the command `when` ("before" or "after") the server does the step, which it never hears of."""

    def hook(step, *_):
        if not is_the_step(step):
            return None
        process.kill()
        process.wait()
        return Raw()

    setattr(server, when, hook)
    process = project.start(*(command or ["run"]), "--batch", stderr=subprocess.DEVNULL)
    assert process.wait(60) == -signal.SIGKILL
    setattr(server, when, lambda *_: None)
