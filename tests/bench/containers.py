"""The same cases in each kind of file that Assize reads."""

import csv
import gzip
import json
import zipfile
from collections.abc import Callable
from dataclasses import dataclass
from xml.sax.saxutils import escape

COLUMNS = ("id", "input", "output", "label")
LINKS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
encode = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode


def lines_of(shape=dict, opener=open, **options):
    def write(path, rows):
        with opener(path, "wt", encoding="utf-8", **options) as file:
            file.writelines(encode(shape(row)) + "\n" for row in rows)

    return write


def list_of(shape=dict, before="", after=""):
    def write(path, rows):
        with path.open("w", encoding="utf-8") as file:
            file.write(before + "[")
            file.writelines((",\n" if number else "") + encode(shape(row)) for number, row in enumerate(rows))
            file.write("]" + after)

    return write


def write_csv(path, rows):
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, COLUMNS, extrasaction="ignore")
        writer.writeheader()
        writer.writerows(rows)


def write_workbook(path, rows):
    """With shared texts, as Excel writes it."""

    def links(**targets):
        items = (f'<Relationship Id="{kind}" Type="{LINKS}/{kind}" Target="{to}"/>' for kind, to in targets.items())
        return f"<Relationships>{''.join(items)}</Relationships>"

    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("_rels/.rels", links(officeDocument="book.xml"))
        archive.writestr("_rels/book.xml.rels", links(worksheet="sheet.xml", sharedStrings="texts.xml"))
        sheets = '<sheets><sheet name="Cases" r:id="worksheet"/></sheets>'
        archive.writestr("book.xml", f'<workbook xmlns:r="{LINKS}">{sheets}</workbook>')
        sheet = []
        with archive.open("texts.xml", "w") as texts:

            def add(values):
                number, first = len(sheet) + 1, len(sheet) * len(COLUMNS)
                texts.write("".join(f"<si><t>{escape(value)}</t></si>" for value in values).encode())
                cells = (f'<c r="{"ABCD"[i]}{number}" t="s"><v>{first + i}</v></c>' for i in range(len(COLUMNS)))
                sheet.append(f'<row r="{number}">{"".join(cells)}</row>')

            texts.write(b"<sst>")
            add(COLUMNS)
            for row in rows:
                add(row[column] for column in COLUMNS)
            texts.write(b"</sst>")
        archive.writestr("sheet.xml", f"<worksheet><sheetData>{''.join(sheet)}</sheetData></worksheet>")


def promptfoo_row(row):
    texts = {"prompt": {"raw": row["input"]}, "response": {"output": row["output"]}}
    return {"id": row["id"], "provider": {"id": "writer"}, **texts, "vars": {}, "success": True}


def trace(row):
    def messages(key, role, text):
        value = encode([{"role": role, "parts": [{"type": "text", "content": text}]}])
        return {"key": f"gen_ai.{key}.messages", "value": {"stringValue": value}}

    attributes = [
        {"key": "gen_ai.operation.name", "value": {"stringValue": "chat"}},
        messages("input", "user", row["input"]),
        messages("output", "assistant", row["output"]),
    ]
    span = {"traceId": row["id"], "spanId": "1", "name": "chat", "startTimeUnixNano": "1", "attributes": attributes}
    return {"resourceSpans": [{"scopeSpans": [{"spans": [span]}]}]}


@dataclass(frozen=True)
class Container:
    title: str
    name: str
    write: Callable
    text_length: int | None = None  # to which the input and the output are each cut

    def rows(self, cases):
        with cases.path.open(encoding="utf-8") as file:
            for row in map(json.loads, file):
                yield row | {key: row[key][: self.text_length] for key in ("input", "output")}


CONTAINERS = (
    Container("JSON Lines", "cases.jsonl", lines_of()),
    Container("a JSON array", "cases.json", list_of()),
    Container("CSV", "cases.csv", write_csv),
    Container("JSON Lines, gzip", "cases.jsonl.gz", lines_of(opener=gzip.open, compresslevel=1)),
    Container("a workbook", "cases.xlsx", write_workbook),
    Container("promptfoo's lines, through jq", "results.jsonl", lines_of(promptfoo_row)),
    # Longer cases would be over the limit for one document.
    Container(
        "promptfoo's document, 160 characters a case",
        "results.json",
        list_of(promptfoo_row, '{\n"results":{"results":', "}}"),
        text_length=80,
    ),
    Container("OpenTelemetry traces", "traces.jsonl", lines_of(trace)),
)
