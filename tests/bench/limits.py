"""Assize at its limits: many cases in little memory, and many calls at once in little address space."""

import table
from assize_tool import Assize, openai
from measuring import AT_ONCE, SLOW_LATENCY, ideal_wall, judged, start_usage_table, usage_row
from rig import expect
from table import duration, megabytes

LABELS = 200
MEMORY = 64  # MB
MANY_AT_ONCE = 1000
ADDRESS_SPACE = 1 << 30
PATIENCE = 120  # seconds


def memory_row(title, cases, usage, limit):
    usage_row(title, cases, usage, f"under {megabytes(limit)}, {table.met(usage.memory < limit)}")


def gated_run(rig, count, limit):
    """With groups, two columns of slices, and a gate that holds each tier and has labels and controls."""
    assize, cases = Assize(rig), rig.cases(count, sliced=True)
    assize.forget()
    (assize.folder / "labels.jsonl").write_bytes(rig.cases(LABELS, sliced=True).path.read_bytes())
    with rig.provider(assize.messages) as provider:
        assize.configure(openai(provider, AT_ONCE), cases, labels="labels.jsonl")
        assize.command("calibrate", "accuracy")
        provider.expect_requests("the study", 2 * LABELS)
        assize.approve("--threshold", 0.6, "--each-slice", "tier")
        usage, verdict = assize.command("run", "--out", "first")
        metric = verdict["metrics"]["accuracy"]
        provider.expect_requests("the run", count + metric["controls"]["count"])
    expect("the gate's verdict", metric["verdict"], "pass")
    expect("cases that Assize passed", round(metric["judge_pass_rate"] * metric["scored"]), cases.passing)
    memory_row("A gate, groups and 30 slices", cases, usage, limit)
    cases.path.unlink()
    return assize, cases


def later_commands(assize, cases, limit):
    """Those that read the gated run's folder."""

    def metric_of(title, *arguments):
        usage, document = assize.command(*arguments)
        memory_row(title, cases, usage, limit)
        return document["metrics"]["accuracy"]

    expect("the second verdict", metric_of("`verdict`", "verdict", "first", "--out", "second")["verdict"], "pass")
    runs = "first", "second"
    expect("pairs", metric_of("`compare`, two runs", "compare", *runs)[1]["against_first"]["pairs"], cases.count)
    ranked = metric_of("`rank`, two runs", "rank", *runs)["candidates"]
    expect("cases ranked", [one["cases"] for one in ranked], [cases.count] * 2)
    expect("falls", metric_of("`trend`, two runs", "trend", *runs)["drops"], [])


def limits(rig, size):
    start_usage_table("Limits", "Run")
    later_commands(*gated_run(rig, size.memory[0], MEMORY), MEMORY)

    assize = Assize(rig, launcher=["timeout", PATIENCE, "prlimit", f"--as={ADDRESS_SPACE}"])
    cases = rig.cases(size.slow)
    with rig.provider(assize.messages, SLOW_LATENCY) as provider:
        usage = judged(assize, cases, provider, MANY_AT_ONCE)
    title = f"{duration(SLOW_LATENCY)} latency, {MANY_AT_ONCE:,} at once, 1 GB of address space"
    usage_row(title, cases, usage, f"ideal {duration(ideal_wall(cases.count, MANY_AT_ONCE))}")


def million(rig, size):
    start_usage_table("A million cases", "Run")
    gated_run(rig, size.memory[1], 128)
