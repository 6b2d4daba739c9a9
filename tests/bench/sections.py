"""Commands on finished runs, and the reading of each kind of file."""

import json

import table
from assize_tool import FAKE, Assize, openai
from containers import CONTAINERS
from measuring import AT_ONCE, start_usage_table, typical, usage_row
from rig import expect

DRAWN = 100


def commands(rig, size):
    start_usage_table("Commands", "Command")
    for count in (size.small, size.large):
        commands_on(rig.cases(count), rig, size)


def commands_on(cases, rig, size):
    assize = Assize(rig)
    assize.forget()

    def timed(title, arguments, cases_in, requests=0):
        def measure():
            usage, result = assize.command(*arguments)
            expect(f"cases in the result of {title}", cases_in(result), cases.count)
            provider.expect_requests(title, requests)
            return usage

        usage_row(title, cases, typical(measure, size))

    with rig.provider(assize.messages) as provider:
        judge = openai(provider, AT_ONCE)
        assize.configure(judge, cases)
        timed(
            "`calibrate`, two runs",
            ["calibrate", "accuracy", "--labels", cases.path],
            lambda study: study["tp"] + study["tn"],
            requests=2 * cases.count,
        )
        assize.approve("--threshold", 0.5)
        for out in ("old", "new"):
            assize.run(judge, cases, out)
        provider.expect_requests("two runs", cases.count)
        timed("`verdict`, with a gate", ["verdict", "new"], lambda verdict: verdict["metrics"]["accuracy"]["scored"])
        timed(
            "`compare`, two runs",
            ["compare", "old", "new"],
            lambda comparison: comparison["metrics"]["accuracy"][1]["against_first"]["pairs"],
        )


def reading_of(container, cases, assize, size):
    """The Usage of `assize sample`, which must count every case and draw them with their own texts."""
    path, out = assize.folder / container.name, assize.folder / "drawn.jsonl"
    container.write(path, container.rows(cases))
    pipe = ["sh", "-c", 'cat "$0" | "$@"', path] if container.piped else []
    draw = ["sample", "--size", DRAWN, "--out", out, "--json", "--data", "-" if container.piped else path]

    def measure():
        out.unlink(missing_ok=True)
        usage, said = assize.rig.time([*pipe, assize.program, *draw], assize.folder)
        expect(f"cases read from {container.title}", json.loads(said)["cases"], cases.count)
        return usage

    usage = typical(measure, size)
    drawn = {(row["input"], row["output"]) for row in map(json.loads, out.read_bytes().splitlines())}
    whole = sum((row["input"], row["output"]) in drawn for row in container.rows(cases))
    expect(f"drawn cases with their own texts, from {container.title}", whole, DRAWN)
    path.unlink()
    return usage


def reading(rig, size):
    assize, cases = Assize(rig), rig.cases(size.large)
    assize.configure(FAKE, cases)
    start_usage_table("Reading", "File")
    plain = None
    for container in CONTAINERS:
        usage = reading_of(container, cases, assize, size)
        plain = plain or usage
        usage_row(container.title, cases, usage, f"{table.figure(usage.cpu / plain.cpu)}× the CPU of JSON Lines")
