"""Setting an assignment to a class, and grading what comes back.

    assignment/    the lecturer's file, and the keys that lecture topics compute
    submissions/   tables, folders, zips and platform downloads, read into responses
    marking/       one response against its key, in a worker process
    reports/       sheets, marks, feedback, the class report and the gradebook

`assign` and `grade` run these from end to end.
"""

from derivations.grading.assigning import Assigned, assign
from derivations.grading.assignment import Assignment, load_assignment
from derivations.grading.grader import grade
from derivations.grading.mark import Mark, Status
from derivations.grading.results import Results

__all__ = [
    "Assigned",
    "Assignment",
    "Mark",
    "Results",
    "Status",
    "assign",
    "grade",
    "load_assignment",
]
