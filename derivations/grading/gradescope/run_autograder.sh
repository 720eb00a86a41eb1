#!/usr/bin/env bash
# With -I, no file of the submission can be imported in place of one of ours.
root="${AUTOGRADER_ROOT:-/autograder}"
exec "$root/source/venv/bin/python" -I -m derivations.grading.gradescope "$root"
