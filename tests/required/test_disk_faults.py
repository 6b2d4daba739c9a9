"""No fault of the disk or the output ends in a crash, in success without evidence, or in a file that lies."""

import os
import resource
import shlex
import subprocess

import pytest
from workspace import case, jsonl

CASES = [case(f"c{i}", output=f"Reply {i}, and then some. " * 40) for i in range(700)]


def finish(process):
    _, err = process.communicate(timeout=60)
    return process.returncode, err.decode()


def on_a_disk(project, size, script):
    """Runs `script` where the project's folder `disk` is a file system of `size`."""
    (project.root / "disk").mkdir(exist_ok=True)
    mount = ["unshare", "--map-root-user", "--mount", "sh", "-ec"]
    if subprocess.run([*mount, "mount -t tmpfs none disk"], cwd=project.root, capture_output=True).returncode != 0:
        pytest.skip("this system lets no test mount a file system")
    script = f"mount -t tmpfs -o size={size} none disk; assize={shlex.quote(str(project.program))}; {script}"
    return subprocess.run([*mount, script], cwd=project.root, env=project.env, capture_output=True, text=True)


@pytest.mark.parametrize("kilobytes", [1, 40, 150, 600, 4000])
def test_a_limit_on_file_size_is_an_error_or_a_whole_run(project, kilobytes):
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (kilobytes * 1024, kilobytes * 1024))

    project.configure(cases=CASES[: 700 if kilobytes == 600 else 200])
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    code, err = finish(project.start("run", "--out", "out", preexec_fn=limit, **pipes))
    assert code == (0 if kilobytes == 4000 else 2), err
    assert code == 0 or "cannot" in err
    project.assize("verdict", "out", code=code)
    assert project.run().metric["blocked"] == 0


@pytest.mark.parametrize("where", ["--out disk/out", "--store disk/evidence.db --out out"])
def test_a_full_disk_is_an_error_and_what_was_kept_is_sound(project, where):
    project.configure(cases=CASES)
    done = on_a_disk(project, "100k", f"$assize run {where} || echo status $?; cp -r disk kept")
    assert done.stdout.endswith("status 2\n"), done
    assert "disk/" in done.stderr
    project.assize("verdict", "kept/out" if "disk/out" in where else "out", code=2)
    assert project.run("--store", "kept/evidence.db").rows == project.run("--refresh").rows


@pytest.mark.parametrize("where", ["--out disk/out", "--store disk/evidence.db"])
def test_a_read_only_folder_is_found_before_any_call(project, where):
    project.configure(project.scripted([{"id": "c0", "failure": "hopeless"}]), CASES[:3])
    done = on_a_disk(project, "1m", f"mount -o remount,ro disk; $assize run {where} || echo status $?")
    assert done.stdout == "status 2\n", done
    assert "disk" in done.stderr
    assert "stopped" not in done.stderr


def test_a_closed_output_changes_neither_the_evidence_nor_the_status(project):
    project.configure(cases=CASES[:5], metrics__accuracy={"required": True})
    reader, writer = os.pipe()
    os.close(reader)
    assert project.start("run", "--out", "piped", stdout=writer, stderr=writer).wait(60) == 3
    os.close(writer)
    assert project.start("run", "--out", "closed", preexec_fn=lambda: os.closerange(0, 3)).wait(60) == 3
    assert jsonl(project.root / "piped/evidence.jsonl") == jsonl(project.root / "closed/evidence.jsonl")
    project.assize("verdict", "closed", code=3)


def test_output_that_cannot_be_written_is_an_error(project):
    project.configure(cases=CASES[:5])
    with open("/dev/full", "wb") as full:
        code, err = finish(project.start("run", "--json", stdout=full, stderr=subprocess.PIPE))
    assert (code, "standard output" in err) == (2, True)
