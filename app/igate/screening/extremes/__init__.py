"""The classic comparison of the best rows (BOB, best of the best) with the worst (WOW, worst of the worst).

The statistics take `bob` and `wow` of shape (group size, ...), and give one result for each trailing index.
With the group on the first axis, every step is one pass over all SSVs and runs at once.
"""
