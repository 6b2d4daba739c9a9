"""However Python holds the cases, the command gets those of the clean file."""

import dataclasses
import datetime
import decimal
import enum
import os
import stat
import tempfile
import types
from pathlib import Path

import numpy
import pandas
import polars
import pyarrow
import pyarrow.parquet
import pytest
from workspace import assert_names, case

import assize

ROWS = [
    {"id": 2**60 + 1, "input": "Größe?\r\n\u2028😀", "output": "42", "reference": 42, "context": ["a", "b"], "tier": 1},
    {"id": 7, "input": "=1+1", "output": "NA", "reference": None, "context": None, "tier": None},
    {"id": 8, "input": None, "output": "", "reference": 3, "context": ["c"], "tier": 2},
]
EQUALS = {"judge": None, "rubric": None, "check": "equals"}


def parquet(write, name="cases.parquet"):
    write(name)
    return name


SOURCES = {
    "list": lambda: ROWS,
    "iterator": lambda: iter(ROWS),
    "mappings": lambda: tuple(map(types.MappingProxyType, ROWS)),
    "path": lambda: Path("cases.jsonl"),
    "pandas": lambda: pandas.DataFrame(ROWS),
    "pandas, nullable": lambda: pandas.DataFrame(ROWS).convert_dtypes(),
    "pandas, Arrow": lambda: pyarrow.Table.from_pylist(ROWS).to_pandas(types_mapper=pandas.ArrowDtype),
    "pandas, arrays": lambda: pyarrow.Table.from_pylist(ROWS).to_pandas(),
    "pandas, categories": lambda: pandas.DataFrame(ROWS).astype({"input": "category"}),
    "pandas, named index": lambda: pandas.DataFrame(ROWS).set_index(["id", "output"]),
    "pandas, index kept": lambda: pandas.DataFrame(ROWS).set_index("id", drop=False),
    "pandas, repeated index": lambda: pandas.DataFrame(ROWS, index=[5, 5, 1]),
    "polars": lambda: polars.DataFrame(ROWS),
    "arrow": lambda: pyarrow.Table.from_pylist(ROWS),
    "parquet": lambda: parquet(polars.DataFrame(ROWS).write_parquet),
    "parquet, from pandas": lambda: parquet(pandas.DataFrame(ROWS).set_index("id").to_parquet),
}


@pytest.mark.parametrize("source", SOURCES)
def test_each_source_gives_the_clean_files_result(project, source):
    project.configure(cases=ROWS, metrics__accuracy=EQUALS, dataset={"slices": ["tier"]})
    clean, result = project.run(code=None), assize.run(SOURCES[source]())
    assert result.dataset.digest == clean.json["dataset"]["digest"]
    assert result.json["metrics"] == clean.json["metrics"]
    assert [(row.id, row.value) for row in result.evidence] == [(str(2**60 + 1), 1), ("7", None), ("8", 0)]


@dataclasses.dataclass
class Passage:
    text: str


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (numpy.int64(7), "7"),
        (numpy.float32(0.7), "0.7"),
        (numpy.bool_(True), "true"),
        (numpy.array([[1, 2]]), "[[1,2]]"),
        (numpy.datetime64("2027-01-02T09:30:00.000000001"), "2027-01-02T09:30:00.000000001"),
        (numpy.array(["2027-01-02T09:30:00.000000001"], dtype="datetime64[ns]"), '["2027-01-02T09:30:00.000000001"]'),
        (datetime.date(2027, 1, 2), "2027-01-02"),
        (pandas.Timestamp("2027-01-02 09:30Z"), "2027-01-02T09:30:00+00:00"),
        (decimal.Decimal("0.10"), "0.10"),
        (enum.Enum("Tier", {"GOLD": "gold"}).GOLD, "gold"),
        ([Passage("p")], '[{"text":"p"}]'),
        ("é".encode(), "é"),
        ("cut \ud83d", "cut \ufffd"),
        *[(gap, None) for gap in (float("nan"), numpy.float32("nan"), pandas.NA, pandas.NaT, numpy.datetime64("NaT"))],
    ],
    ids=ascii,
)
def test_a_value_reaches_the_judge_as_its_text(project, value, text):
    project.configure()
    frame = assize.run([case("a", context=value)]).to_pandas(texts=True)
    assert frame.iloc[0].get("context") == text


@pytest.mark.parametrize("convert", [pandas.DataFrame, pyarrow.Table.from_pandas])
def test_a_frames_narrow_floats_and_dates_keep_their_meaning(project, convert):
    project.configure()
    frame = pandas.DataFrame([case("a"), case("b")])
    frame["reference"] = numpy.array([0.7, numpy.nan], dtype="float32")
    frame["context"] = pandas.to_datetime([None, "2027-01-02 09:30"])
    texts = assize.run(convert(frame)).to_pandas(texts=True)[["reference", "context"]].fillna("absent")
    assert texts.values.tolist() == [["0.7", "absent"], ["absent", "2027-01-02T09:30:00"]]


def test_a_frame_longer_than_one_part_keeps_every_row(project):
    project.configure(metrics__accuracy=EQUALS)
    rows = [{"output": str(number), "reference": str(number)} for number in range(4001)]
    digests = {assize.check(source).dataset.digest for source in (rows, pandas.DataFrame(rows), polars.DataFrame(rows))}
    assert len(digests) == 1


@pytest.mark.parametrize(
    ("cases", "named"),
    [
        ([case("a"), case("b", output=object())], [2, "object"]),
        ([case("a"), case("b", context={"x"})], [2, "set"]),
        ([case("a"), case("b", output=b"\xff")], [2]),
        ([case("a"), "text"], [2, "str"]),
        ([case("a"), case("b"), case("a")], [3]),
        ([case("a"), case("b", output=float("nan"))], [2]),
        ([case("a"), case("b", ratio=float("inf"))], [2, "Infinity"]),
        (case("a"), ["dict"]),
        (7, ["int"]),
        (pandas.DataFrame([["x", "y"]], columns=["output", "output"]), ["output"]),
        ("absent.parquet", ["absent.parquet"]),
        ("rubric.md", ["rubric.md"]),
    ],
)
def test_bad_cases_are_a_setup_error_that_names_them(project, cases, named):
    project.configure(cases=[case("a")])
    with pytest.raises(assize.SetupError) as raised:
        assize.run(cases)
    assert_names(str(raised.value), *named)


@pytest.mark.parametrize("nothing", [[], iter([]), pandas.DataFrame(), ""])
def test_no_cases_never_means_the_projects_own(project, nothing):
    project.configure(cases=[case("a")])
    with pytest.raises(assize.SetupError):
        assize.run(nothing)


def test_a_source_that_fails_midway_is_not_judged(project):
    def outputs():
        yield case("a")
        raise ConnectionError

    project.configure()
    with pytest.raises(ConnectionError):
        assize.run(outputs())
    assert not (project.root / ".assize").exists()


@pytest.mark.parametrize(("mode", "report_mode"), [(0o644, 0o644), (0o600, 0o600)])
def test_a_run_is_as_private_as_its_parquet_file(project, mode, report_mode):
    project.configure()
    with tempfile.TemporaryDirectory(dir="/tmp") as folder:
        os.chmod(folder, 0o755)
        file = parquet(polars.DataFrame([case("a")]).write_parquet, f"{folder}/cases.parquet")
        os.chmod(file, mode)
        umask = os.umask(0o022)
        try:
            result = assize.run(file)
        finally:
            os.umask(umask)
    assert stat.S_IMODE((result.folder / "report.html").stat().st_mode) == report_mode


def test_a_run_names_where_its_cases_came_from(project):
    project.configure()
    pandas.DataFrame([case("a")]).to_parquet("nightly.parquet")
    assert [assize.run(cases).dataset.name for cases in ("nightly.parquet", [case("a")])] == [
        "nightly.parquet",
        "Python data",
    ]
