"""The sizes past which a request is refused. Those of texts and PDFs are in `plugin.limits`."""

MAX_JSON_BYTES = 8 * 2**20
MAX_BATCH = 100
MAX_PAGE = 100
