"""Teaching with the engine: lessons that judge any next line, and steps for a new objective.

`curriculum` lists the lessons and `practice` their exercises. `reading` reads a typed line, `steps`
judges it, and `progress`, `diagnosis`, `hints`, `why` and `planted` teach from the verdict.
Nothing here makes a verdict. Each question about a learner's line is put to `checking`.
"""
