"""Asking a running search engine for its results.

An `Engine` words one page's request and reads its reply. `paging` makes a query's list from pages,
`dispatch` does that for all queries at once, `journal` keeps the lists until the run is whole, and
`run_files` writes them in a form that `inputs` reads.
"""
