"""The files that grading writes. A student's text stays text in every one of them."""
