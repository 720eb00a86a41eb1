"""Regularisers other than wᵀw: `general` has the families, and `lasso` sets L1 against L2."""

from derivations.lecture import Topic
from derivations.lecture.topics.regularisers.general import ANY_PENALTY, POWERS, SYMMETRY, WEIGHTED
from derivations.lecture.topics.regularisers.lasso import CORNERS, SEPARABLE, SOFT_THRESHOLD, WORKED

TOPIC = Topic(
    "General regularisers, and L1 against L2",
    (ANY_PENALTY, SYMMETRY, WEIGHTED, POWERS, SOFT_THRESHOLD, SEPARABLE, CORNERS, WORKED),
)
