"""The labelling page never loses or corrupts work, and the commands take what it downloads."""

import json

import pytest
from gating import OUTPUTS, approve, decide, gate, release
from tabs import CONTROL, ENTER, ESCAPE, LEFT, RIGHT, Page
from waiting import wait_for
from workspace import SOURCE, jsonl, numbers


def draw(project, page, size, *more, name="Ann", out="sample.html"):
    """Opens a new sample's page and starts. Gives the cases' ids."""
    project.assize("sample", "--size", size, "--out", out, *more)
    page.open(project.root / out)
    if name:
        page.press(name + ENTER)
    return page.evaluate("return sheetCases.map(one => one.id)")


def five(project, page, **options):
    project.configure(cases=release(5, 5))
    return draw(project, page, 5, **options)


def position(page):
    return numbers(*page.texts(".stage h1"))[0]


def done(page):
    return numbers(*page.texts("#count"))[0]


def labels(page):
    return {row["id"]: row["label"] for row in jsonl(page.download())}


def true_keys(ids, passes):
    return "".join("p" if int(name[1:]) < passes else "f" for name in ids)


def load(page, *files):
    page.evaluate("session.news = ''; redraw()")
    page.upload("#file", *files)
    wait_for(lambda: any(page.texts("#news, #notice")))


def change_browser(project, page):
    page.evaluate("localStorage.clear()")
    page.open(project.write("elsewhere.html", (project.root / "sample.html").read_bytes()))


def become(page, name, part=1, parts=1):
    page.find("#who").click()
    page.find("#parts").type(str(parts))
    page.find("#part").type(str(part))
    page.find("#name").type(name + ENTER)


@pytest.fixture
def second_tab(page):
    tab = Page(page.browser)
    page.activate()
    yield tab
    tab.call("browsingContext.close")
    page.activate()


# ---- Moving about ----


def test_skipped_cases_are_labelled_in_turn_and_the_download_serves_a_study_and_an_audit(project, page):
    project.configure(cases=release(40, 60, model="secret-model"), dataset={"label_scale": [1, 5]})
    ids = draw(project, page, 60)
    assert page.texts(".case-id") == ids[:1]
    assert "secret-model" not in page.find("body").text
    keys = ["n" if number in (5, 20, 45) else key for number, key in enumerate(true_keys(ids, 40), 1)]
    page.press(keys[:10])
    page.reload()
    assert (position(page), done(page)) == (11, 9)
    page.press(keys[10:])
    page.find("#first-open").click()
    page.press("ffff")
    expected = {name: "pass" if key == "p" else "fail" for name, key in zip(ids, keys, strict=True)}
    assert labels(page) == expected

    page.find("#case-8").click()
    page.press("fp"[keys[7] == "f"])
    assert position(page) == 8
    file = page.download()
    assert [row["id"] for row in jsonl(file) if row["label"] != expected[row["id"]]] == [ids[7]]
    study = project.assize("calibrate", "accuracy", "--labels", file, "--json").json
    assert study["tp"] + study["fn"] == sum(row["label"] == "pass" for row in jsonl(file))
    approve(project, "--threshold", "0.3")
    assert decide(project, "--audit", file).metric["gate"]["mode"] == "audited"


def test_one_gesture_gives_one_label(project, page):
    project.configure(cases=[{"output": "A long answer.\n\n" * 80}] * 9)
    draw(project, page, 9)
    page.find("#choose-p").click()
    page.press(" " + ENTER)
    wait_for(lambda: page.evaluate("return scrollY"))
    assert done(page) == 1
    page.find("#choose-f").click(times=2)
    assert done(page) == 2
    page.find("#choose-p").evaluate("node.focus()")
    page.hold(ENTER * 4)
    assert done(page) == 3
    page.hold("ppp")
    assert done(page) == 4
    page.evaluate("""
        const taps = [1, 2].map(() => new PointerEvent("click", {pointerType: "touch", detail: 1}));
        for (const tap of taps) document.getElementById("choose-p").dispatchEvent(tap);""")
    assert (done(page), position(page)) == (5, 6)
    assert page.evaluate("return document.activeElement.matches('.stage h1')")
    assert numbers(*page.texts("#news[role=status]")) == [5]


def test_undo_takes_back_each_step_and_shows_its_case(project, page):
    ids = five(project, page)
    page.press("pf" + LEFT + "p" + RIGHT + RIGHT + "u")
    assert (position(page), labels(page)) == (2, {ids[0]: "pass", ids[1]: "fail"})
    page.hold(CONTROL + "z")
    page.reload()
    assert (position(page), labels(page)) == (2, {ids[0]: "pass"})


def test_keys_go_by_letter_or_else_by_place_and_can_be_turned_off(project, page):
    ids = five(project, page)
    russian, dvorak, dvorak_other, capital = ("з", "KeyP"), ("f", "KeyY"), ("l", "KeyP"), ("P", "KeyP")
    for key, code in (russian, dvorak, dvorak_other, capital):
        event = {"key": key, "code": code, "bubbles": True}
        page.evaluate("document.body.dispatchEvent(new KeyboardEvent('keydown', arguments[0]))", event)
    page.find("#who").click()
    page.find("#keys").click()
    page.find("#start").click()
    page.press("p")
    assert labels(page) == dict(zip(ids, ["pass", "fail", "pass"], strict=False))


def test_a_note_fires_no_shortcut_and_reaches_the_studys_page(project, page):
    project.configure(cases=release(5, 5))
    ids = draw(project, page, 5, name="Zoë / QA")
    note = 'pf "bun" </b> שלום'
    page.press("c" + note)
    page.reload()
    page.press("fc" + "unsure" + ESCAPE + "n")
    file = page.download()
    assert "Zoë-QA" in file.name
    assert [(row["id"], row["label"], row["note"], row["labeller"]) for row in jsonl(file)] == [
        (ids[0], "fail", note, "Zoë / QA"),
        (ids[1], "", "unsure", "Zoë / QA"),
    ]
    project.assize("calibrate", "accuracy", "--labels", file, "--out", "study.html", code=1)
    page.open(project.root / "study.html")
    page.open_cases()
    assert note in page.texts(".case-body .text")


# ---- Keeping work ----


def test_a_download_is_loaded_in_another_browser_to_go_on(project, page):
    ids = five(project, page)
    page.press("cwhy" + ESCAPE + "fp")
    half = page.download()
    change_browser(project, page)
    load(page, project.write("saved.jsonl", "\ufeff" + half.read_text().replace("\n", "\r\n") + "\r\n"))
    page.press("nppf")
    whole = page.download()
    assert whole.name != half.name and whole.read_text().startswith(half.read_text())
    assert [row["id"] for row in jsonl(whole)] == ids


def test_a_corrected_download_has_another_name_and_its_label_counts(project, page):
    five(project, page)
    page.press("p")
    first = page.download()
    page.press("uf")
    corrected = page.download()
    assert first.name != corrected.name
    # Loading the old file elsewhere does not make its label new.
    change_browser(project, page)
    load(page, first)
    files = [part for file in (first, corrected, page.download()) for part in ("--labels", file)]
    study = project.assize("calibrate", "accuracy", *files, "--json", code=1).json
    assert (study["cases"], study["fp"] + study["tn"]) == (1, 1)


def test_loading_overwrites_nothing_unless_asked_and_can_be_undone(project, page):
    five(project, page)
    page.press("pp")
    file = page.download()
    page.press("uufnp")
    load(page, file)
    assert list(labels(page).values()) == ["fail", "pass", "pass"]
    page.find("#use-file").click()
    assert list(labels(page).values()) == ["pass", "pass", "pass"]
    page.press("uu")
    assert list(labels(page).values()) == ["fail", "pass"]


def test_a_file_with_any_unusable_line_loads_nothing(project, page):
    five(project, page, out="other.html")
    page.press("p")
    (foreign,) = jsonl(page.download())
    five(project, page)
    page.press("pp")
    good, last = jsonl(page.download())
    page.press("uu")
    faults = [foreign, last | {"id": "absent"}, last | {"label": "maybe"}, last | {"note": 5}, [last]]
    for line in [*map(json.dumps, faults), json.dumps(last)[:-9]]:
        load(page, project.write("bad.jsonl", f"{json.dumps(good)}\n{line}"))
        assert (numbers(*page.texts("#notice")), done(page)) == ([2], 0), line


def test_two_tabs_keep_each_others_labels_and_their_own_places(project, page, second_tab):
    ids = five(project, page)
    # A browser shares what one tab stored a moment later, and until then the other would ask for a name.
    wait_for(lambda: second_tab.open(project.root / "sample.html") or second_tab.evaluate("return session.labeller"))
    page.activate()
    page.press("p")
    assert done(page) == 1
    second_tab.activate()
    wait_for(lambda: done(second_tab) == 1)
    assert position(second_tab) == 1
    second_tab.press("fnnf")
    page.activate()
    wait_for(lambda: done(page) == 2)
    assert position(page) == 2
    page.press("u")
    assert labels(page) == {ids[0]: "fail", ids[2]: "fail"}


def test_full_storage_is_announced_and_caught_up_with(project, page):
    five(project, page)
    page.evaluate("""
        for (let size = 1 << 22, key = 0; size > 0; ) {
          try { localStorage.setItem(`full${key++}`, "x".repeat(size)); } catch { size >>= 1; }
        }""")
    page.press("pf")
    leaving_is_free = "return dispatchEvent(new Event('beforeunload', {cancelable: true}))"
    assert page.find("#unsaved").rect["height"] > 0 and not page.evaluate(leaving_is_free)
    assert len(labels(page)) == 2 and page.evaluate(leaving_is_free)
    page.evaluate("for (const key of Object.keys(localStorage)) if (key.startsWith('full')) delete localStorage[key]")
    page.press("p")
    assert page.find("#unsaved").rect["height"] == 0
    page.reload()
    assert done(page) == 3


def test_the_page_works_with_no_storage(project, page):
    refuse = "() => Object.defineProperty(window, 'localStorage', {get() { throw new DOMException('refused'); }})"
    added = page.browser.call("script.addPreloadScript", functionDeclaration=refuse)
    five(project, page)
    page.browser.call("script.removePreloadScript", **added)
    page.press("pf")
    assert page.find("#unsaved").rect["height"] > 0
    assert list(labels(page).values()) == ["pass", "fail"]


# ---- Several people ----


def test_three_shares_make_one_audit(project, page):
    project.configure(cases=release(58, 60))
    gate(project, "--threshold", 0.5)
    ids = draw(project, page, 60)
    files = []
    for part, name in enumerate(["Ann", "Bo", "Cy"], 1):
        become(page, name, part, 3)
        page.press(true_keys(ids[part - 1 :: 3], 58))
        files.append(page.download())
        assert {(row["id"], row["labeller"]) for row in jsonl(files[-1])} == {(one, name) for one in ids[part - 1 :: 3]}
    apart = decide(project, *(word for file in files for word in ("--audit", file))).metric["gate"]

    change_browser(project, page)
    load(page, files[1])
    assert (page.texts("#who"), numbers(*page.texts("#count"))) == (["Bo"], [20, 20])
    become(page, "Di")
    load(page, *files)
    assert done(page) == 0
    assert decide(project, "--audit", page.download("#download-all")).metric["gate"] == apart
    assert apart["mode"] == "audited"


@pytest.mark.parametrize("scale", [None, [1, 5]])
def test_the_page_in_a_run_folder_settles_its_review(project, page, scale):
    project.configure(cases=release(175), dataset={"label_scale": scale})
    gate(project, "--threshold", 0.9)
    run = decide(project, code=3)
    page.open(run.folder / "review.html")
    assert "The sources back" not in page.evaluate("return JSON.stringify(data)")  # the judge's rationale
    page.press("Ann" + ENTER + true_keys(page.evaluate("return sheetCases.map(one => one.id)"), 198))
    file = page.download()
    assert file.name.startswith("review-") and file.name in page.find(".hero").text
    assert decide(project, run.folder, "--review", file, command="verdict").metric["gate"]["mode"] == "reviewed"


def test_people_at_one_browser_do_not_see_each_others_labels_and_a_name_can_be_corrected(project, page):
    ids = five(project, page)
    page.press("pp")
    become(page, "Bob")
    assert (done(page), page.texts(".choice[aria-pressed=true]")) == (0, [])
    page.press("uf")
    page.find("#who").click()
    page.find("#name").type("Rob")
    page.find("#rename").click()
    page.find("#start").click()
    become(page, " ann")
    page.press("o")
    rows = sorted(
        (row["labeller"], ids.index(row["id"]), row["label"]) for row in jsonl(page.download("#download-all"))
    )
    assert (done(page), rows) == (2, [("Ann", 0, "pass"), ("Ann", 1, "pass"), ("Rob", 0, "fail")])


# ---- What is asked ----


def test_the_rubrics_question_and_its_cut_are_shown(project, page):
    rubric = (SOURCE / "rubrics/context_relevance.toml").read_text()
    project.configure(cases=release(5, 5, reference="Aside"), rubric=rubric, metrics__accuracy={"pass_score": 0.75})
    draw(project, page, 5)
    assert page.texts("#asked") == ["Did retrieval find what the question needs?"]
    assert numbers(*page.texts(".cut")) == [1, 5, 4]
    assert page.texts(".pass-line + label strong") == ["3", "3"]
    assert "Aside" not in page.find(".stage").text
    page.find(".criterion:nth-child(1) input[value='1']").click()
    page.find(".criterion:nth-child(2) input[value='0']").click()
    assert (numbers(*page.texts(".worked-out")), page.texts(".worked-out .badge")) == ([4], ["pass"])
    page.assert_fits_a_phone()


def test_several_metrics_are_asked_in_turn(project, page):
    project.write("tone.md", "Is it polite? Mind the greeting.")
    project.configure(cases=release(2, 2), metrics__tone={"judge": "main", "rubric": "tone.md"})
    draw(project, page, 2)
    asked = []
    for key in "pff":
        asked += [(position(page), *page.texts("#asked"))]
        page.press(key)
    assert asked == [(1, "Is the reply accurate?"), (1, "Is it polite?"), (2, "Is the reply accurate?")]
    rows = jsonl(page.download())
    assert [(row["label_accuracy"], row["label_tone"]) for row in rows] == [("pass", "fail"), ("fail", "")]


@pytest.mark.parametrize(
    ("grader", "cut", "ticks", "value"),
    [("checklist", 0.75, [1, 2], 0.25), ("passages", 0.6, [1, 3], 0.83), ("claims", 0.8, [], None)],
)
def test_each_grader_has_its_cut_and_its_sum(project, page, grader, cut, ticks, value):
    criteria = [{"description": "Names the fee", "weight": 3}, {"description": "Is rude", "weight": -2}, "Is short"]
    cases = release(1, 1, criteria=criteria, context=["One", "Two", "Three"])
    project.configure(cases=cases, metrics__accuracy={"grader": grader, "rubric": None, "pass_score": cut})
    draw(project, page, 1)
    assert numbers(*page.texts(".cut"))[0] in (cut, cut * 100)
    for number in ticks:
        page.find(f".worksheet label:nth-of-type({number}) input").click()
    assert numbers(*page.texts(".worked-out")) == ([value] if value else [])
    page.press("f")
    study = project.assize("calibrate", "accuracy", "--labels", page.download(), "--json", code=1).json
    assert study["fp"] + study["tn"] == 1


def test_a_case_outside_a_metrics_where_is_not_asked_and_the_audit_is_whole(project, page):
    cases = [case | {"tier": "gold" if index % 6 else "free"} for index, case in enumerate(release(72, 72))]
    project.configure(cases=cases, metrics__accuracy={"where": {"tier": "gold"}})
    gate(project, "--threshold", 0.5, tier="gold")
    assert set(draw(project, page, 72)) == {case["id"] for case in cases if case["tier"] == "gold"}
    page.press("p" * 60)
    assert decide(project, "--audit", page.download()).metric["gate"]["mode"] == "audited"


def test_pairs_come_in_either_order_and_their_labels_map_back(project, page):
    project.configure(cases=[{"output_a": "Worse", "output_b": "Better"}] * 30)
    draw(project, page, 30)
    page.assert_fits_a_phone()
    page.press("c2 is rude" + ESCAPE)
    places = page.evaluate("""
        return sheetCases.map(() => {
          const place = document.querySelector(".sides .text").textContent === "Better" ? 1 : 2;
          const french = {key: "&é"[place - 1], code: `Digit${place}`, bubbles: true};
          document.body.dispatchEvent(new KeyboardEvent("keydown", french));
          return place;
        })""")
    file = page.download()
    assert (set(places), [row["label"] for row in jsonl(file)]) == ({1, 2}, ["b"] * 30)
    assert jsonl(file)[0]["note"] == f"2 is rude (output 1 is {'BA'[places[0] - 1]})"
    change_browser(project, page)
    load(page, file)
    assert page.texts(".tile .badge") == [str(place) for place in places]
    assert page.texts(".tile small") == ["2 is rude"]


def test_a_row_comes_back_as_it_was_written(project, page):
    trace = '{"2":1.50,"1":9007199254740993,"__proto__":[1e3,-0.0]}'
    project.configure(
        cases=f'{{"id": 9007199254740993, "input": {trace}, "output": {json.dumps(OUTPUTS[1])}}}\n',
        metrics__tone={"judge": "main"},
    )
    draw(project, page, 1, "--metric", "tone")
    assert "9007199254740993" in page.find(".box").text
    page.press("p")
    line = page.download().read_text()
    assert f'"input":{trace},' in line
    assert [json.loads(line).get(key) for key in ("id", "label", "label_tone")] == ["9007199254740993", None, "pass"]
