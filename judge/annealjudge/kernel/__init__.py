"""The annealing kernel. It knows nothing of the judge.

Solutions pay for this import out of their CPU time, so it loads nothing that a bare interpreter
has not loaded already: no `typing`, `dataclasses`, `enum`, `re` or numpy.
"""
