"""The list of papers, with what their reviews add up to."""

from sqlalchemy import func, select

from server.console.lists import Question, Sheet
from server.store.schema import papers, reviews
from server.store.view import View

_COLUMNS = {
    "number": "Paper",
    "title": "Title",
    "reviews": "Reviews",
    "rating": "Mean rating",
    "weaknesses": "Weaknesses (machine-made)",
    "requests": "Requests (machine-made)",
    "strengths": "Strengths (machine-made)",
}
_TAGS = {"weaknesses": "weakness", "requests": "todo", "strengths": "strength"}


def list_papers(view: View, question: Question) -> Sheet:
    sight = view.sight
    chosen = (sight.papers(papers), question.matches(papers))
    sums = {
        "reviews": sight.summed("reviews", func.count(reviews.c.subject)),
        "rating": sight.summed("rating", func.avg(reviews.c.rating)),
        **{
            key: sight.summed(tag, func.coalesce(func.sum(reviews.c[tag]), 0))
            for key, tag in _TAGS.items()
        },
    }
    listed = select(papers.c.number, papers.c.title, *(sums[key].label(key) for key in sums))
    keys = {"number": papers.c.number, "title": papers.c.searched, **sums}
    with view.read() as connection:
        total = connection.scalar(select(func.count()).select_from(papers).where(*chosen)) or 0
        rows = connection.execute(question.paged(listed.where(*chosen), keys, papers.c.number))
        return Sheet(_COLUMNS, [row._asdict() for row in rows], total)
