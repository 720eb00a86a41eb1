"""The folder of results. Its files are replaced together, or not at all."""

from collections.abc import Callable
from pathlib import Path

from derivations.grading.pool import Progress, shown
from derivations.grading.reports.gradebook import Gradebook
from derivations.grading.reports.marks import changes_csv, changes_since, marks_csv, read_marks
from derivations.grading.reports.overview import class_page, feedback_page
from derivations.grading.results import Results
from derivations.grading.review import review_csv
from derivations.grading.staging import file_stem, staged


def write_results(
    results: Results,
    folder: Path,
    gradebook: Gradebook | None,
    show_keys: bool,
    progress: Progress | None,
    last_check: Callable[[], None],
) -> None:
    earlier = read_marks(folder / "marks.csv")
    results.changes, results.folder = list(changes_since(earlier, results)), folder
    with staged(folder) as stage:
        # These go first: a spreadsheet program may hold them open, and then nothing is replaced.
        stage.write("review.csv", review_csv(results.review))
        stage.write("marks.csv", marks_csv(results))
        stage.write("changes.csv", changes_csv(results))
        if gradebook:
            content, notes = gradebook.filled(results)
            results.notes += notes
            stage.write("gradebook.csv", content)
        elif (folder / "gradebook.csv").exists():
            results.notes.append("gradebook.csv is from an earlier run; --gradebook fills it anew")
        stage.write("report.html", class_page(results))
        scripts = results.handed_in
        for script in shown(progress, scripts, len(scripts), "Writing feedback"):
            stage.write(_feedback(script.student.id), feedback_page(script, results, show_keys))
        for student in earlier:
            stage.remove(_feedback(student))
        last_check()


def _feedback(student: str) -> str:
    return f"feedback/{file_stem(student)}.html"
