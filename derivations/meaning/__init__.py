"""What the formulas and sentences of a document assert, and in which context.

`reader` walks the document, keeps the `scope`, and gives each relation a role (`roles`). It hands
every relation to an examiner as a `Question`, and `interpret` turns that into typed claims, one for
each way in which the notation can be read. No verdict is made here.
"""
