import pytest

from tests.soak.soak import WEIGHTS, Soak
from tests.support.oracle import violations


@pytest.mark.parametrize(("seed", "style"), [(1, "neurips"), (2, "journal")])
def test_a_short_soak_ends_with_one_current_note_per_item(rig, seed):
    assert Soak(rig, seed).run(events=60).keys() == WEIGHTS.keys()
    assert rig.notes()


def test_the_oracle_notices_each_kind_of_violation(rig):
    paper, stale, widened, lost, deleted = rig.paper(4)
    rig.sync()
    rig.venue.edit(stale, {"review": "Please add data."})
    rig.venue.edit(rig.notes(widened)[0], readers=["everyone"], nonreaders=[])
    rig.venue.delete(rig.notes(lost)[0])
    rig.venue.delete(deleted)
    rig.platform.add_note(
        rig.notes(paper)[0]["invitations"][0],
        {key: value for key, value in rig.notes(paper)[0].items() if key != "id"},
    )
    rig.platform.note_edits[0]["readers"] = ["everyone"]
    found = "\n".join(violations(rig))
    kinds = ["out of date", "admits authors", "~Author1 can read", "lacks its note", "have no note"]
    assert [k for k in [*kinds, "2 notes reply", "wrong audience"] if k not in found] == []
