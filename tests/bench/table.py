"""Markdown tables, printed a row at a time so that a long run shows its progress."""


def row(*cells):
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def start(title, *columns):
    print(f"\n### {title}\n")
    row(*columns)
    print("|---" * len(columns) + "|")


def figure(number):
    return f"{number:,.0f}" if abs(number) >= 99.5 else f"{number:.3g}"


def duration(seconds):
    scale, unit = (1, "s") if abs(seconds) >= 1 else (1e3, "ms") if abs(seconds) >= 1e-3 else (1e6, "µs")
    return f"{figure(seconds * scale)} {unit}"


def megabytes(size):
    return f"{size:,.0f} MB"


def met(holds):
    return "met" if holds else "**missed**"


def ratio(theirs, ours, target):
    times = theirs / ours
    return f"{figure(times)}× (target {target}×), {met(times >= target)}"
