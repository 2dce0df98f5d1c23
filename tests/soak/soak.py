"""A seeded soak: two real servers against a venue that keeps changing and failing.

The seed fixes the events and the draws of faults. How the processes interleave is up to the
machine, so two runs of one seed differ in which request a fault or a kill hits.
"""

import random
import shutil
import time
from collections import Counter

from server.sandbox.faults import Fault
from tests.support.oracle import standing_violations, violations
from tests.support.rig import WRITES, pdf, wait_until

SENTENCES = [
    "The method is excellent.",
    "The proof is unclear.",
    "Please add a baseline.",
    "The paper proposes a method.",
    "The ${2/readers} data is <b>unclear</b>.",
]
WEIGHTS = {
    "add_paper": 6,
    "add_review": 18,
    "edit_review": 18,
    "delete_or_restore_review": 12,
    "change_readers": 18,
    "withdraw_or_reinstate": 6,
    "accept": 2,
    "upload_pdf": 5,
    "inject_fault": 10,
    "kill": 4,
    "lose_database": 1,
}
SERVER = {
    "poll_seconds": 0.3,
    "full_pass_minutes": 0.1,
    "job_retry_seconds": 0.2,
    "timeout_seconds": 2,
}


class Soak:
    def __init__(self, rig, seed):
        self.rig, self.venue, self.random = rig, rig.venue, random.Random(seed)
        self.papers, self.reviews, self.servers = [], [], {}
        rig.faults.random.seed(seed)
        rig.faults.stall_seconds = 3

    def run(self, events):
        """Give the count of each event, once the venue is as it should be. Fail otherwise."""
        rig = self.rig
        for name in ("first", "second"):
            self.start(name)
        for _ in range(3):
            self.add_paper()
            self.add_review()
        rig.faults.random_faults = tuple(fault for fault in Fault if fault is not Fault.STALL)
        rig.faults.random_share = 0.03
        chosen = [*WEIGHTS, *self.random.choices([*WEIGHTS], [*WEIGHTS.values()], k=events)][
            :events
        ]
        self.random.shuffle(chosen)
        for event in chosen:
            getattr(self, event)()
            time.sleep(self.random.uniform(0, 0.2))
            assert standing_violations(rig) == []
        rig.faults.clear()
        self.settle()
        return Counter(chosen)

    def settle(self):
        rig, deadline = self.rig, time.monotonic() + 300
        while problems := violations(rig):
            assert time.monotonic() < deadline, problems
            time.sleep(2)
        for server in self.servers.values():
            server.terminate()
        assert [server.wait() for server in self.servers.values()] == [0, 0]
        # A server may have been stopped before it looked again at its last write.
        rig.sync(data_dir=rig.folder / "first")
        writes = rig.writes()
        rig.sync(data_dir=rig.folder / "third")
        assert (violations(rig), rig.writes()) == ([], writes)
        assert not [name for name in self.servers if "Unexpected" in rig.log(name)]

    def start(self, name):
        """Each server has a database of its own, so only the platform keeps them apart."""
        rig = self.rig
        starts = rig.log(name).count('"listening"') if name in self.servers else 0
        while name not in self.servers or self.servers[name].poll() is not None:
            server = rig.start("serve", name, data_dir=str(rig.folder / name), **SERVER)
            self.servers[name] = server
            # Faults can fail a start, which a service manager would then repeat.
            wait_until(lambda s=server: s.poll() or rig.log(name).count('"listening"') > starts)

    def text(self):
        return " ".join(self.random.choices(SENTENCES, k=self.random.randint(1, 4)))

    def add_paper(self):
        author = self.random.choice([self.venue.author, self.venue.author_chair])
        chairs = [self.venue.area_chair.profile] * self.random.randint(0, 1)
        self.papers += self.rig.paper(0, authors=[author.profile], area_chairs=chairs)

    def add_review(self):
        self.reviews.append(self.rig.review(self.random.choice(self.papers), self.text()))

    def edit_review(self):
        self.venue.edit(self.random.choice(self.reviews), {self.rig.prose_field: self.text()})

    def delete_or_restore_review(self):
        review = self.random.choice(self.reviews)
        (self.venue.restore if review.get("ddate") else self.venue.delete)(review)

    def change_readers(self):
        venue, review = self.venue, self.random.choice(self.reviews)
        paper = self.rig.platform.notes[review["forum"]]
        chairs, authors = venue.chairs(paper), venue.group(paper, venue.style.authors)
        readers = [chairs, chairs[:1], chairs[1:], [*chairs, authors], ["everyone"]]
        nonreaders = [
            [],
            [authors],
            [authors, venue.area_chair.profile],
            [venue.program_chair.profile],
        ]
        venue.edit(
            review, readers=self.random.choice(readers), nonreaders=self.random.choice(nonreaders)
        )

    def withdraw_or_reinstate(self):
        paper = self.random.choice(self.papers)
        if "Withdrawn" in paper["content"]["venueid"]["value"]:
            self.venue.set_status(paper, self.venue.style.paper)
        else:
            self.venue.withdraw(paper)

    def accept(self):
        self.venue.set_status(self.random.choice(self.papers), None)

    def upload_pdf(self):
        word = self.random.choice(["excellent", "unclear"]) + f" {self.random.random()}"
        self.venue.upload_pdf(self.random.choice(self.papers), pdf(word))

    def inject_fault(self):
        fault, route = self.random.choice(list(Fault)), self.random.choice([*WRITES, "GET /notes"])
        self.rig.faults.inject(
            fault, route, 1 if fault is Fault.STALL else self.random.randint(1, 7)
        )

    def kill(self, lose_database=False):
        name = self.random.choice(list(self.servers))
        self.add_review()  # so that the kill can fall in the middle of work
        time.sleep(self.random.uniform(0, 0.4))
        self.servers[name].kill()
        self.servers[name].wait()
        if lose_database:
            shutil.rmtree(self.rig.folder / name)
        self.start(name)

    def lose_database(self):
        self.kill(lose_database=True)
