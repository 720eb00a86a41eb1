"""An assignment: its file, its questions, the keys that lecture topics compute, and its data."""

from derivations.grading.assignment.model import Assignment, Form, Mistake, Question, Variant
from derivations.grading.assignment.reader import load_assignment

__all__ = ["Assignment", "Form", "Mistake", "Question", "Variant", "load_assignment"]
