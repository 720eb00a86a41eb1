"""The Gradescope autograder: the zip that a teacher uploads, and the program that runs in it."""
