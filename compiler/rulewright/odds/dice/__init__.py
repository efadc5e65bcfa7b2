"""The odds of what can be asked of dice. Nothing here knows of rules.

A pool is described as `heaps` of like dice, and `views` are the things asked of it. `looking` gives
their odds together: sums by arithmetic on `weights`, and the rest by a `walk` from face to face.
`degrees` shows a pool one count or one die at a time.
"""
