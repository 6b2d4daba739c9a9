"""What every measurement needs: cases, a provider to ask, and a stopwatch."""

import json
import os
import random
import subprocess
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).resolve().parent
MODEL = "gpt-4o-mini"
RUBRIC = "Does the reply answer the customer's question accurately and completely?"
RATIONALE = (
    "The reply was held against each point of the question. It names the order, explains the delay, states when "
    "the refund is due and tells the customer what to do next, and its tone suits the situation."
)
WORDS = """the a of to and in for is on that with your we our you it will be can not have this from at order refund
    delivery account invoice payment customer warehouse parcel replacement address subscription support policy
    days business confirm arrived damaged charged tracking number request please sorry thanks within after before
    usually however because café we’ll "express" 14 30 2024 $49.90""".split()  # noqa: SIM905


class BenchError(Exception):
    """A measurement that cannot be believed."""


def expect(what, seen, wanted):
    if seen != wanted:
        raise BenchError(f"{what}: expected {wanted}, found {seen}")


@dataclass(frozen=True)
class Cases:
    """A file of distinct cases of 2,000 characters. Every fifth is flawed: judges fail it, and so does its label.

    The text is made-up prose with quotes, line breaks and non-ASCII letters. Cases that are `sliced` come in groups of
    four, and have one of 7 tiers and one of 23 languages.
    """

    path: Path
    count: int
    pairs: bool
    sliced: bool = False

    @property
    def passing(self):
        return self.count - self.count // 5

    def write(self):
        chance = random.Random(1)
        prose = "".join(
            " ".join(chance.choices(WORDS, k=chance.randint(6, 20))).capitalize() + chance.choice([". "] * 4 + [".\n"])
            for _ in range(5000)
        )

        def text(start, length):
            offset = chance.randrange(len(prose) - length)
            return start + prose[offset : offset + length - len(start)]

        encode = json.JSONEncoder(ensure_ascii=False).encode
        with self.path.open("w", encoding="utf-8") as file:
            for number in range(1, self.count + 1):
                mark, label = ("FLAWED ", "fail") if number % 5 == 0 else ("", "pass")
                if self.pairs:
                    rest = {"output_a": text("", 750), "output_b": text("", 750)}
                else:
                    rest = {"output": text(mark, 1500), "label": label}
                if self.sliced:
                    rest |= {"group": f"g{number // 4}", "tier": f"t{number % 7}", "language": f"l{number % 23}"}
                file.write(encode({"id": f"c{number}", "input": text(f"Ticket {number}. ", 500), **rest}) + "\n")


@dataclass(frozen=True)
class Usage:
    wall: float  # seconds
    cpu: float  # seconds, of all processes
    memory: float  # MB (2^20 bytes) at the peak of the largest process


class Provider:
    """A running bench-provider."""

    def __init__(self, program, messages, latency, pem):
        command = [program, str(round(latency * 1000)), *map(json.dumps, messages), *([pem] if pem else [])]
        self.process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0)
        self.pem = pem
        self.url = f"{'https' if pem else 'http'}://127.0.0.1:{int(self.process.stdout.readline())}/v1"
        self.answered = 0
        self.cpu = 0.0

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.communicate()

    def expect_requests(self, who, count):
        """Checks how many requests were answered since the last check."""
        self.process.stdin.write(b"?")
        answered, cpu = self.process.stdout.readline().split()
        expect(f"requests from {who}", int(answered) - self.answered, count)
        self.answered, self.cpu = int(answered), float(cpu)


class Rig:
    def __init__(self, build, scratch):
        self.build = build
        self.scratch = scratch

    def folder(self, name):
        path = self.scratch / name
        path.mkdir(exist_ok=True)
        return path

    def cases(self, count, pairs=False, sliced=False):
        name = f"{'sliced-' if sliced else ''}{'pairs' if pairs else 'cases'}-{count}.jsonl"
        cases = Cases(self.scratch / name, count, pairs, sliced)
        if not cases.path.exists():
            cases.write()
        return cases

    def provider(self, messages, latency=0.0, tls=False):
        """`messages` are the assistant's for a passing and for a failing case."""
        return Provider(self.build / "tests/bench/bench-provider", messages, latency, self.pem() if tls else None)

    def pem(self):
        pem = self.scratch / "provider.pem"
        if not pem.exists():
            request = "openssl req -x509 -nodes -newkey ec -pkeyopt ec_paramgen_curve:P-256 -subj /CN=bench"
            files = ["-addext", "subjectAltName=IP:127.0.0.1", "-keyout", pem, "-out", pem]
            subprocess.run([*request.split(), *files], check=True, capture_output=True)
        return pem

    def time(self, command, folder, env=None, statuses=(0,)):
        """Gives the command's Usage and standard output. None of the user's keys, proxies or settings reach it."""
        report = self.scratch / "usage.txt"
        done = subprocess.run(
            [self.build / "tests/bench/bench-stopwatch", report, *map(str, command)],
            cwd=folder,
            env={"PATH": os.environ["PATH"], "HOME": str(folder), "TMPDIR": str(self.scratch), **(env or {})},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
        )
        if done.returncode not in statuses:
            output = done.stdout[-2000:] + done.stderr[-2000:]
            raise BenchError(f"{' '.join(map(str, command))} exited with {done.returncode}\n{output}")
        wall, cpu, kilobytes = map(float, report.read_text().split())
        return Usage(wall, cpu, kilobytes / 1024), done.stdout
