import bz2
import csv
import gzip
import io
import json
import lzma
import zipfile
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from plugin.errors import InputError, TooLargeError
from plugin.files import source
from plugin.files.inputs import read_papers, read_reviews
from plugin.files.source import Source, read_source
from plugin.records import Paper
from training.corpora.scored import load_scored

TEXT = "Naïve; but “good”, I think."
TABLE = f'id,review\nr1,"{TEXT}"\n'


def zipped(files):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, text in files.items():
            archive.writestr(zipfile.ZipInfo(name), text)
    return packed.getvalue()


def saved(name, content):
    content = content if isinstance(content, str | bytes) else json.dumps(content)
    Path(name).write_bytes(content.encode() if isinstance(content, str) else content)
    return read_source(Path(name))


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("r.csv", TABLE),
        *(("r.csv", TABLE.encode(e)) for e in ("utf-8-sig", "utf-16", "utf-16-be", "cp1252")),
        ("r.csv", TABLE.replace("\n", "\r\n")),
        ("r.csv", f'Exported today\n\n ID ; Review \n;\nr1;"{TEXT}"\n\n'),
        ("r.csv.gz", gzip.compress(TABLE.encode(), mtime=0)),
        ("r.csv.bz2", bz2.compress(TABLE.encode(), 1)),
        ("Archive.zip", zipped({"r.csv": TABLE, "__MACOSX/._r.csv": "x"})),
        ("r.json", [{"id": "r1", "review": TEXT, "rating": "6: marginally above the bar, I feel"}]),
        ("r.jsonl.xz", lzma.compress(json.dumps({"id": "r1", "review": TEXT}).encode())),
        ("r.json", {"id": "p", "title": "T", "reviews": [{"id": "r1", "review": TEXT}]}),
        (
            "r.json",
            {
                "id": "r1",
                "content": {
                    "review": {"value": TEXT},
                    "comments": {"value": "No.", "readers": ["V"]},
                },
            },
        ),
    ],
)
def test_a_review_reads_the_same_however_it_was_saved(name, content):
    [review] = read_reviews(saved(name, content))
    assert (review.id, review.fields) == ("r1", {"review": TEXT})


def test_papers_come_from_records_and_from_notes():
    note = {"id": "n", "content": {"title": {"value": "T"}, "abstract": {"value": "A"}}}
    lines = "\n".join(
        map(json.dumps, [{"id": 7, "title": "T", "abstract": "A", "text": "B"}, note])
    )
    found = [(entry.id, entry.paper) for entry in read_papers(saved("p.jsonl", lines))]
    assert found == [("7", Paper("T", "A", "B")), ("n", Paper("T", "A"))]


@pytest.mark.parametrize(
    ("name", "content", "says"),
    [
        ("r.txt", " \n", "r.txt is empty"),
        ("r.txt", b"\x89PNG\0\0\xff", "not a text file"),
        ("r.xlsx", zipped({"a.xml": "", "b.xml": ""}), "Save a spreadsheet as CSV"),
        ("r.zip", zipped({"r.csv": TABLE})[:-30], "damaged"),
        ("r.json", '{"a":' * 101 + "1" + "}" * 101, "line 1: nested too deeply, past 100"),
        ("r.jsonl", '{"review": "A."}\n{"review": ', "r.jsonl, line 2: not valid JSON"),
        ("r.json", "[" * 100_000, "nested too deeply"),
        ("r.json", [{"id": "r1", "rating": 3}], "record 1: no review text"),
        ("r.json", [{"title": "T", "abstract": "A"}], "Try `chairside score`"),
        ("r.csv", "id,review\nr1,a,b", "line 2: more cells than the header"),
        ("r.csv", 'id,review\nr1,"a', "line 2: broken quoting"),
        ("r.csv", "id,review,Review\n1,a,b", "two columns are named review"),
        ("r.csv", "a,b\n1,2", "no header row"),
        ("r.csv.gz", gzip.compress(TABLE.encode(), mtime=0)[:-9], "cut short"),
    ],
)
def test_a_bad_file_is_named_with_its_row_and_cause(name, content, says):
    with pytest.raises(InputError, match=says):
        read_reviews(saved(name, content))


def test_limits_hold_for_text_and_for_what_an_archive_unpacks_to(monkeypatch):
    with pytest.raises(TooLargeError, match="limit is 1,000,000"):
        read_reviews(saved("r.txt", "a" * 1_000_001))
    monkeypatch.setattr(source, "MAX_FILE_BYTES", 2**20)
    with pytest.raises(TooLargeError, match="more than 1 MB"):
        saved("r.txt.gz", gzip.compress(b"a" * 2**21))


def test_the_table_of_openreviews_console_gives_papers_and_their_mean_ratings():
    header = "number,forum,title,abstract,num reviewers,min rating,average rating,decision"
    row = '"{0}","https://venue.example/forum?id=f{0}","T{0}","A, ""B""","3","1","{1}","No"'
    table = saved("Paper Status.csv", "\n".join([header, row.format(1, 5.5), row.format(2, "N/A")]))
    first, second = read_papers(table)
    assert (first.id, first.paper, second.id) == ("f1", Paper("T1", 'A, "B"'), "f2")
    assert [p.scores for p in load_scored([Path(table.name)])] == [{"recommendation": 5.5}, {}]


@pytest.mark.parametrize(
    ("text", "body"),
    [
        ("T\r\nWe win.", ""),
        (
            "# T\n\nA Name\n\n## Abstract\nWe win.\n\n## 1 Introduction\nSo.",
            "## 1 Introduction\nSo.",
        ),
        ("T\n\n**Abstract:** We win.\n\n" + "So. " * 2000, ("So. " * 2000).strip()),
    ],
    ids=["short", "with headings", "long"],
)
def test_a_paper_in_plain_text_has_its_parts(text, body):
    assert read_papers(saved("p.md", text))[0].paper == Paper("T", "We win.", body)


CELLS = st.text('aé€ ,;"|\t\n', max_size=12).map("A{}.".format)


@given(
    st.lists(CELLS, min_size=1, max_size=4),
    st.sampled_from(",;\t|"),
    st.sampled_from(["\n", "\r\n"]),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252"]),
    st.sampled_from([[], [["Reviews, as exported"], []]]),
)
def test_any_table_comes_back_as_it_was_written(texts, delimiter, ending, encoding, above):
    file = io.StringIO(newline="")
    rows = [*above, ["ID", " Review"], *enumerate(texts)]
    csv.writer(file, delimiter=delimiter, lineterminator=ending).writerows(rows)
    reviews = read_reviews(Source("r", "r", ".csv", file.getvalue().encode(encoding)))
    assert [review.fields["review"] for review in reviews] == texts


KEYS = st.sampled_from(
    ["id", "title", "abstract", "review", "reviews", "content", "value", "notes"]
)
ANY_JSON = st.recursive(
    st.none() | st.booleans() | st.floats() | st.text(max_size=3),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=4),
)


@given(
    st.binary(max_size=40) | ANY_JSON.map(lambda value: json.dumps(value).encode()),
    st.sampled_from(["", ".json", ".csv", ".md"]),
    st.sampled_from([read_reviews, read_papers]),
)
def test_any_file_is_read_or_refused_by_name(data, suffix, read):
    try:
        outcome = bool(read(Source("the-file", "f", suffix, data)))
    except InputError as error:
        outcome = str(error).startswith("the-file")
    assert outcome
