"""A strict local stand-in for OpenReview's API v2, for rehearsals and tests.

It is written from the client's source and the public docs, and shares no code with our adapter.
Where the platform's behaviour is unconfirmed, it takes the less convenient reading.
"""
