"""Projects whose metrics are all built-in checks."""

from workspace import case, toml


def configure(project, cases=None, **metrics):
    """A project with no judge at all."""
    if cases is not None:
        project.write("cases.jsonl", cases)
    tables = "".join(f"{name} = {toml(settings)}\n" for name, settings in metrics.items())
    project.write("assize.toml", f'[dataset]\npath = "cases.jsonl"\ndata_policy = "permitted"\n[metrics]\n{tables}')


def outputs(*texts, **columns):
    return [case(f"c{number}", output=text, **columns) for number, text in enumerate(texts)]


def values(run, metric="accuracy"):
    return [row.get("value") for row in run.rows if row["metric"] == metric]
