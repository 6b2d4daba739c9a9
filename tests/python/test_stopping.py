"""Progress arrives while a run works, and however it is stopped, its evidence is kept and no process stays."""

import asyncio
import os
import pty
import signal
import subprocess
import sys

import psutil
import pytest
from waiting import wait_for
from workspace import case, scored

import assize

CASES = [case(name) for name in "abcd"]
SCRIPT = "import assize; assize.run(progress=lambda now: now.done == 3 and print(flush=True))"


@pytest.fixture
def stuck(project):
    """The judge answers three cases, and takes ten minutes over the last."""
    lines = [scored(name, 1) for name in "abc"] + [scored("d", 1, delay_seconds=600)]
    project.configure(project.scripted(lines), cases=CASES)
    return project


def assert_evidence_is_kept():
    assert assize.check().metrics["accuracy"].stored == 3


def is_running(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_a_signal_to_pythons_group(stuck, number):
    with subprocess.Popen([sys.executable, "-c", SCRIPT], stdout=subprocess.PIPE, start_new_session=True) as python:
        python.stdout.readline()
        children = psutil.Process(python.pid).children(recursive=True)
        os.killpg(python.pid, number)
        assert python.wait() == -number
    assert len(children) == 2
    wait_for(lambda: not any(map(is_running, children)), seconds=60)
    assert_evidence_is_kept()


def test_an_error_in_the_progress_function_stops_the_run(stuck):
    def fail(now):
        if now.done == 3:
            raise ZeroDivisionError

    with pytest.raises(ZeroDivisionError):
        assize.run(progress=fail)
    assert psutil.Process().children() == []
    assert_evidence_is_kept()


def test_cancelling_again_and_again_still_keeps_the_evidence(stuck):
    async def main():
        waiting = asyncio.Event()
        task = asyncio.create_task(assize.aio.run(CASES, progress=lambda now: now.done == 3 and waiting.set()))
        await waiting.wait()
        # The loop is free meanwhile, also for the blocking form.
        assert (await assize.aio.grade("{}", check="json")) and assize.grade("{}", check="json")
        while task.cancel():
            await asyncio.sleep(0.001)
        return task

    assert asyncio.run(main()).cancelled()
    assert psutil.Process().children() == []
    assert_evidence_is_kept()


def test_awaited_runs_go_on_together(project):
    async def main():
        return await asyncio.gather(*(assize.aio.run([one]) for one in CASES))

    project.configure()
    assert [result.evidence[0].id for result in asyncio.run(main())] == list("abcd")
    with pytest.raises(assize.SetupError):
        asyncio.run(assize.aio.run([]))


def test_progress_ends_at_the_total(project):
    project.configure(project.scripted([scored("a", 1), {"id": "b", "reply": "No verdict"}]))
    seen = []
    assize.run(CASES[:2], progress=seen.append)
    assert seen[-1][:4] == (2, 2, 0, 1)


@pytest.mark.parametrize("progress", [True, False])
def test_a_terminal_shows_progress_and_wipes_it(project, progress):
    project.configure(project.scripted([scored("a", 1, delay_seconds=1)]), cases=CASES[:1])
    screen, terminal = pty.openpty()
    with open(screen, "rb", buffering=0) as shown, open(terminal, "wb", buffering=0) as file:
        subprocess.run(
            [sys.executable, "-c", f"import assize; assize.run(progress={progress})"], stderr=file, check=True
        )
        file.write(b"$")
        text = b""
        while not text.endswith(b"$"):
            text += shown.read(4096)
    assert (b"0/1" in text and text.endswith(b"\r\x1b[K$")) if progress else text == b"$"


def test_a_silent_command_stops_when_its_reader_goes(project):
    """It waits for its cases, as it might for a batch, and so has no event to write."""
    project.configure()
    command = [project.program, "--events", "run", "--data", "-"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stderr=subprocess.PIPE) as child:
        child.stderr.close()
        assert child.wait(60) == 130
