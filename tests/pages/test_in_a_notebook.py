"""A report works in the sandboxed frame in which the Python package shows it."""

import copy

from gating import release
from workspace import SOURCE, numbers

HOSTILE = '"></iframe><img src=x onerror="parent.hit = 1">'


def test_the_list_works_in_a_frame_that_cannot_reach_the_notebook(project, page, monkeypatch):
    monkeypatch.syspath_prepend(SOURCE / "python")
    from assize import Report

    project.configure(cases=release(20, total=80, input=HOSTILE))
    report = Report((project.run().folder / "report.html").read_bytes)
    page.open(project.write("notebook.html", f"<!doctype html><meta charset=utf-8>{report._repr_html_()}"))
    frame = copy.copy(page)
    (child,) = page.browser.call("browsingContext.getTree", root=page.context)["contexts"][0]["children"]
    frame.context = child["context"]

    frame.choose("#result", "failed")
    assert numbers(*frame.texts("#matches")) == [60, 80]
    frame.find("#next").evaluate("node.click()")
    assert len(frame.texts(".id")) == 10
    frame.find(".case summary").evaluate("node.click()")
    frame.open_cases()
    assert HOSTILE in frame.texts(".case-body")[0]
    assert frame.find(".case a.aside").evaluate("return node.href").startswith("about:srcdoc#")
    assert frame.evaluate("try { return parent.document.title } catch (error) { return error.name }") == "SecurityError"
    assert page.evaluate("return [window.hit ?? null, document.body.children.length]") == [None, 1]
