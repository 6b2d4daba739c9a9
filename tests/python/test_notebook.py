"""A notebook runs in a real kernel."""

from html.parser import HTMLParser

import nbformat
from nbclient import NotebookClient
from workspace import scored

import assize

HOSTILE = '"></iframe><script>alert(1)</script>&amp;'
CELLS = [
    f"import assize, pandas; cases = pandas.DataFrame({{'id': ['a', 'b'], 'output': ['x', {HOSTILE!r}]}})",
    "result = assize.run(cases, out='run'); result",
    "(await assize.aio.run(cases)).to_pandas()['value'].tolist()",
]


def elements_of(html):
    found, parser = [], HTMLParser()
    parser.handle_starttag = lambda tag, attributes: found.append((tag, dict(attributes)))
    parser.feed(html)
    return found


def test_a_notebook_shows_progress_and_the_report(project, monkeypatch):
    for name in ("IPYTHONDIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR"):
        monkeypatch.setenv(name, str(project.root / name))
    project.configure(project.scripted([scored("a", 1, delay_seconds=1), scored("b", 0)]))
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(cell) for cell in CELLS])
    client, bars = NotebookClient(notebook, timeout=120), []
    take = client.process_message

    def note_bars(message, *rest):
        if message["msg_type"] in ("display_data", "update_display_data"):
            bars.extend(elements_of(message["content"]["data"].get("text/html", "")))
        return take(message, *rest)

    client.process_message = note_bars
    client.execute()

    assert bars[-1] == ("progress", {"value": "2", "max": "2"})
    wiped, shown = notebook.cells[1].outputs
    assert wiped.data == {"text/plain": ""}
    ((tag, frame),) = elements_of(shown.data["text/html"])
    assert (tag, frame["sandbox"]) == ("iframe", "allow-scripts")
    assert frame["srcdoc"] == (project.root / "run/report.html").read_text()
    assert notebook.cells[2].outputs[-1].data["text/plain"] == "[1.0, 0.0]"


def test_a_report_too_large_for_a_notebook_is_not_put_in_it():
    assert len(assize.Report(lambda: b" " * 30_000_000)._repr_html_()) < 1000
