"""ScisummNet's ACL papers, which have no scores."""

import html
import re
from pathlib import Path

from plugin.records import Paper
from training.corpora.folder import corpus_files, missing_corpus

# The files come from OCR and not all are well-formed XML, so they are read by pattern.
_SENTENCE = re.compile(r"<S\b[^>]*>(.*?)</S>", re.DOTALL)


def load_scisummnet(data: Path) -> list[Paper]:
    files = sorted(corpus_files(data, "scisummnet", ".xml"))
    papers = [paper for _, xml in files if (paper := _paper(xml.decode(errors="replace")))]
    if not papers:
        raise missing_corpus(data, "scisummnet", "ScisummNet XML files")
    return papers


def _paper(xml: str) -> Paper | None:
    front, _, body = xml.partition("<SECTION")
    opening = _sentences(front)
    if not opening:
        return None
    return Paper(opening[0], " ".join(opening[1:]), " ".join(_sentences(body)))


def _sentences(xml: str) -> list[str]:
    return [html.unescape(sentence) for sentence in _SENTENCE.findall(xml)]
