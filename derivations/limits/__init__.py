"""What keeps every check finite.

`budget` states the limits on sizes and steps. `worker` runs the library calls that heed no such
limit in a process that can be killed, and `serve` is that process.
"""
