"""The local site: Learn, Check and Explore, with no mathematics of its own.

`api` hands each request to a worker of `pool`, where `learn`, `check` or `explore` answers it in
plain data. `pages` and `static` are what the browser gets.
"""
