"""The lists' SQL, with its shortcuts, agrees with `Audience.admits` on random audiences."""

import random
from contextlib import closing

from plugin.venue.records import Audience, Kind, Rating
from plugin.venue.roles import Roles
from server.console.charts import totals
from server.console.flags import list_review_flags
from server.console.lists import Question
from server.console.papers import list_papers
from server.store.catalog import Catalog
from server.store.database import Database
from server.store.records import Analysis, Annotation, Listing
from server.store.view import View

GROUPS = ["V/Program_Chairs", "V/Area_Chairs", "V/Senior_Area_Chairs", "~A", "~B"]
ANALYSIS = Analysis(
    "", "", False, {"sentences": [{"text": "Weak.", "tag": "Weakness", "confidence": 1}]}, {}
)


def test_lists_and_charts_count_exactly_what_a_person_may_read(database_url, tmp_path):
    chooser, papers, reviews = random.Random(0), {}, {}

    def some(items, share):
        return frozenset(item for item in items if chooser.random() < share)

    with closing(Database(database_url, tmp_path)) as database:
        catalog = Catalog(database, "V")
        Catalog(database, "W").save_listing(Listing("other", 1, "", Audience.of(GROUPS, [])))
        for number in [*range(1, 13), *range(1, 7)]:  # some audiences change
            for name in sorted(some("abc", 0.8)):
                key, rating = f"r{number}{name}", Rating(chooser.randint(1, 10), 1, 10)
                audience = reviews[number, key] = Audience(some(GROUPS, 0.6), some(GROUPS, 0.1))
                review = Annotation(key, Kind.TAGS, name, rating, audience, ANALYSIS, None)
                catalog.save_annotation(f"p{number}", review)
            papers[number] = Audience(some(GROUPS, 0.6), some(GROUPS, 0.1))
            catalog.save_listing(Listing(f"p{number}", number, "", papers[number]))

        sizes = set()
        for _ in range(25):
            chair, groups = chooser.random() < 0.5, some(GROUPS, 0.5)
            roles = Roles("~A", groups, chair, True, some(papers, 0.7), some(papers, 0.1))
            expected = {
                number: {k for (n, k), a in reviews.items() if n == number and a.admits(groups)}
                for number, audience in papers.items()
                if audience.admits(groups)
                and number not in roles.authored
                and (chair or number in roles.chaired)
            }
            view, readable = View(database, "V", roles), set().union(*expected.values())
            listed, found = list_papers(view, Question()).rows, totals(view, "")
            assert {row["number"]: (row["reviews"], row["weaknesses"]) for row in listed} == {
                number: (len(keys), len(keys)) for number, keys in expected.items()
            }
            counts = {found.reviews, sum(found.ratings.values()), found.make_up["Weakness"]}
            assert (found.papers, counts) == (len(expected), {len(readable)})
            flags = list_review_flags(view, Question()).rows
            assert {flag["subject"] for flag in flags} == readable
            others = {f"r{f['number']}{f['other_review']}" for f in flags if f["other_review"]}
            assert others <= readable
            sizes.add(len(readable))
        assert len(sizes) > 5
