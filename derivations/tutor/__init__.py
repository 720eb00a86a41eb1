"""Teaching with the engine: lessons that judge any next line, and steps for a new objective.

Nothing here makes a verdict. Each question about a learner's line is put to `checking`.
"""
