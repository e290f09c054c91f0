"""A judge for randomized solutions, and the annealing kernel that its references use."""

from annealjudge import models
from annealjudge.kernel.annealing import anneal
from annealjudge.kernel.problem import ModelError
from annealjudge.kernel.result import Result

__all__ = ["ModelError", "Result", "anneal", "models"]
