"""Bounds on input, each far above real use. docs/configuration.md states them."""

MIB = 1024 * 1024

BODY_BYTES = 16 * MIB  # one page after inflating; a large one-page CLI reference is 1 MiB
PROBE_BYTES = 2 * MIB  # output of one help command; curl's full help is 20 KiB
SHEET_BYTES = 8 * MIB  # a sheet or config.yaml; 120 rows take 30 KiB
SHEET_NESTING = 50  # a row sits at depth 7
PAGE_NESTING = 2000  # open elements; parsing HTML costs the square of this
PAGE_ELEMENTS = 200_000  # tags, or Markdown's marks and lines; that one-page reference has 23,000
PAGE_BLOCKS = 40_000  # paragraphs, items and table rows; comparing so many takes a few seconds
REDIRECTS = 10
RENDER_REQUESTS = 500  # of one page in a browser, without its images and fonts; a bundled site makes some dozens
RENDER_BYTES = 64 * MIB  # for all of them
INDEX_FILES = 20  # sitemaps behind one sitemap index
RST_LINES = 50_000  # docutils takes about a second for 10,000
UNDO_STEPS = 200  # more than a review of a whole sheet takes
UNDO_BYTES = 50 * MIB  # for all of them; a `verify` keeps what changed in each baseline that it moved
