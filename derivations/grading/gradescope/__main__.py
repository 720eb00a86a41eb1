"""What `run_autograder` starts: `python -m derivations.grading.gradescope ROOT [--show-keys]`."""

import json
import sys
from pathlib import Path

from derivations.documents.model import InputError
from derivations.grading.assignment import load_assignment
from derivations.grading.attempts import Attempts
from derivations.grading.grader import mark_class
from derivations.grading.mark import Status
from derivations.grading.pool import Pool
from derivations.grading.results import Results
from derivations.grading.review import Rulings
from derivations.grading.scripts import Answer
from derivations.grading.submissions.archives import files_in
from derivations.grading.submissions.bundles import read_bundle
from derivations.grading.submissions.platforms import Bundle, gradescope_person
from derivations.grading.variants import load_variants

_SECONDS_IN_ALL = 200
"""Gradescope allows ten minutes, on a share of a core, and scores an overrun as zero."""


def autograde(root: Path, show_keys: bool) -> dict[str, object]:
    assignment = load_assignment(root / "source" / "assignment.md")
    variants = load_variants(assignment)
    metadata = json.loads((root / "submission_metadata.json").read_text(encoding="utf-8"))
    people = tuple(map(gradescope_person, metadata["users"]))
    with files_in(root / "submission") as found:
        submission = read_bundle(Bundle("", people, found), assignment)
    attempts = Attempts(variants.register, Rulings())
    attempts.add(submission, 0)
    seconds = min(10, _SECONDS_IN_ALL / len(assignment.questions) / max(1, len(people)))
    with Pool(1, seconds) as pool:
        results = mark_class(assignment, variants, attempts, Rulings(), pool)
    script = results.handed_in[0]
    notes = [f"Note: {note}." for note in script.notes]
    if script.waiting:
        notes.append(
            "Some answers have no score yet. That is not a zero: write them more plainly and "
            "hand in again, or leave them for a person to mark."
        )
    return {
        "score": float(script.earned),
        "output": "\n".join(notes),
        "output_format": "text",
        "stdout_visibility": "hidden",
        "tests": [_test(answer, results, show_keys) for answer in script.answers.values()],
    }


def _test(answer: Answer, results: Results, show_keys: bool) -> dict[str, object]:
    question, mark = answer.question, answer.mark
    lines = [
        answer.response.text and f"You wrote: {answer.response.text}",
        mark.read_as and f"Read as: {mark.read_as}",
        mark.message,
        (show_keys and mark.disclosure) or mark.counterexample,
    ]
    if show_keys and answer.variant is not None:
        lines.append(f"Key: {results.keys[question.id][answer.variant].key}")
    test: dict[str, object] = {
        "name": question.heading + " (in review)" * (mark.points is None),
        "output": "\n".join(filter(None, lines)),
        "output_format": "text",
        "visibility": "visible",
    }
    if mark.points is not None:
        status = "passed" if mark.status is Status.RIGHT else "failed"
        test |= {"score": float(mark.points), "max_score": float(question.points), "status": status}
    return test


def main(root: Path, *options: str) -> None:
    try:
        content = autograde(root, "--show-keys" in options)
    except InputError as error:
        # The cause may quote a key, so it goes where only the staff can read it.
        print(error, file=sys.stderr)
        told = "Nothing was marked, which is not a zero. Please tell the course staff."
        content = {"score": 0, "output": told, "stdout_visibility": "hidden"}
    (root / "results").mkdir(exist_ok=True)
    (root / "results" / "results.json").write_text(json.dumps(content, indent=1), encoding="utf-8")


if __name__ == "__main__":
    main(Path(sys.argv[1]), *sys.argv[2:])
