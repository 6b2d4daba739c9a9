"""What a later or a second command does with a batch that is still out."""

import collections
import fcntl
import signal
import subprocess
import time

import pytest
from batch_runs import (
    NAMES,
    VALUES,
    has_polled,
    labelled,
    leave_running,
    paid_for,
    values,
)
from provider import Reply, error
from waiting import wait_for
from workspace import assert_names


def lock_is_free(project):
    with open(project.root / ".assize/evidence.db-batches") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            return False
        return True


def test_live_does_not_wait_for_a_batch(project, openai):
    leave_running(project, openai)
    openai.ready = False
    assert values(project.run("--live", "main")) == VALUES
    assert_names(project.run("--live", "mian", code=2).err, "mian")


def test_live_takes_the_results_that_have_come(project, openai):
    leave_running(project, openai)
    assert (values(project.run("--live", "main")), paid_for(openai)) == (VALUES, collections.Counter(NAMES))


@pytest.mark.parametrize("command", ["run", "refresh", "calibrate"])
def test_two_commands_on_one_store_share_their_batches_whichever_ends_first(project, server, command):
    words = {"run": ["run"], "refresh": ["run", "--refresh"], "calibrate": labelled(project)}[command]
    times = 2 if command == "calibrate" else 1
    server.ready = False
    first = project.start(*words, "--batch", stdout=subprocess.DEVNULL)
    wait_for(lambda: has_polled(server), seconds=60)
    with project.start(*words, "--batch", stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True) as second:
        assert_names(second.stderr.readline(), 19)
        second.send_signal(signal.SIGSTOP)
        while not lock_is_free(project):
            second.send_signal(signal.SIGCONT)
            time.sleep(0.02)
            second.send_signal(signal.SIGSTOP)
        try:
            server.ready = True
            code = first.wait(60)
        finally:
            second.send_signal(signal.SIGCONT)
        assert second.wait(60) == code
    assert paid_for(server) == collections.Counter(NAMES * times)


def test_what_is_kept_for_a_running_command_is_not_reused_by_a_later_refresh(project, openai):
    project.run("--batch", "--max-calls", 0, code=None)
    with open(project.root / ".assize/evidence.db-batch-users") as presence:
        fcntl.flock(presence, fcntl.LOCK_SH)
        for _ in range(2):
            assert values(project.run("--batch", "--refresh")) == VALUES
    assert paid_for(openai) == collections.Counter(NAMES * 2)


def test_a_gateways_404_is_waited_out(project, server):
    leave_running(project, server)
    seen = collections.Counter()

    def before(step, _):
        seen[step] += 1
        is_down = step.startswith("GET") and seen[step] <= (1 if server.downloads in step else 3)
        return Reply(b"<html>Not found</html>", 404) if is_down else None

    server.before = before
    assert (values(project.run()), paid_for(server)) == (VALUES, collections.Counter(NAMES))
    assert not server.kept


def test_a_batch_that_another_key_cannot_see_is_kept(project, server):
    leave_running(project, server)
    project.configure(server.judge(timeout_seconds=2))  # how long a batch has to appear
    server.before = lambda step, _: error(404) if server.batches[0].id in step else None
    run = project.run("--batch", code=None)
    assert (run.lane["status"], values(run)) == ("stopped", VALUES[:1] + [None] * 19)
    assert_names(run.lane["reason"], f"--forget-batch {server.batches[0].id}")
    server.before = lambda *_: None
    assert (values(project.run()), paid_for(server)) == (VALUES, collections.Counter(NAMES))
    assert not server.kept


def test_a_forgotten_batch_is_asked_again(project, server):
    leave_running(project, server)
    server.before = lambda step, _: error(404) if server.batches[0].id in step else None
    assert values(project.run("--batch", "--forget-batch", server.batches[0].id)) == VALUES
    assert paid_for(server) == collections.Counter(NAMES + NAMES[1:])


def test_a_server_that_never_has_the_results_is_paid_once(project, server):
    server.before = lambda step, _: error(404) if server.downloads in step else None
    assert project.run("--batch", code=None).lane["status"] == "stopped"
    assert paid_for(server) == collections.Counter(NAMES)
