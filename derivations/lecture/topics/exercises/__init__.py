"""The lecture's `quizzes` and self-checks, and the `homework` that it points to."""

from derivations.lecture import Topic
from derivations.lecture.topics.exercises.homework import HOMEWORK
from derivations.lecture.topics.exercises.quizzes import QUIZZES, SELF_CHECKS

TOPIC = Topic("Quizzes, self-checks and homework", (*QUIZZES, *SELF_CHECKS, *HOMEWORK))
