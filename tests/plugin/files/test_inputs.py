import gzip
import json
import lzma
from pathlib import Path

import pytest

from plugin.errors import InputError, TooLargeError
from plugin.files import source
from plugin.files.inputs import read_papers, read_reviews
from plugin.files.source import read_source
from plugin.records import Paper

TEXT = "Naïve; but “good”, I think."
TABLE = f'id,review\nr1,"{TEXT}"\n'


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
        ("r.txt", b"PK\x03\x04\0\0\xff", "not a text file"),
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
