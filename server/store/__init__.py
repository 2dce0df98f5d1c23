"""Local state. OpenReview is the source of truth, so all of it can be rebuilt by a sync."""
