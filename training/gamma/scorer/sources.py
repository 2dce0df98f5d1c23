"""The papers that a run reads."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from plugin.errors import InputError
from plugin.files.inputs import read_papers
from plugin.files.source import read_source
from training.corpora.folder import SOURCES
from training.corpora.peerread import load_peerread
from training.corpora.scisummnet import load_scisummnet
from training.corpora.scored import ScoredPaper, load_scored

_DEMO_PAPERS = "reviews/neurips_2024.jsonl*"


@dataclass(frozen=True)
class Sources:
    """`kept_out` has the titles of papers that nothing may learn from."""

    papers: Sequence[ScoredPaper]
    kept_out: Sequence[str]
    credit: str


def load_own(files: Sequence[Path]) -> Sources:
    return Sources(
        load_scored(files), [], "The terms of the papers and reviews apply to the model."
    )


def load_public(data: Path) -> Sources:
    if not any(data.glob("peerread*")):
        raise InputError(
            f"{data} has no papers with scores. `python -m training.download {data}` fetches "
            f"PeerRead ({SOURCES['peerread']}) and ScisummNet ({SOURCES['scisummnet']}); "
            "docs/training.md lists the rest. Name another folder with --data, or your own "
            "papers with --corpus."
        )
    files = sorted(path for path in data.glob("papers/[!.]*") if path.is_file())
    unlabelled = [ScoredPaper("ScisummNet", paper, {}) for paper in load_scisummnet(data)]
    demo = [entry for file in data.glob(_DEMO_PAPERS) for entry in read_papers(read_source(file))]
    credit = "PeerRead and ScisummNet are CC BY 4.0, and the scores are the papers' reviewers'."
    if files:
        credit += " From OpenReview, metadata is CC0, reviews CC BY 4.0, and text per article."
    papers = [*load_peerread(data), *load_scored(files), *unlabelled]
    return Sources(papers, [entry.paper.title for entry in demo], credit)
