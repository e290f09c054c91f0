"""A judge for randomized solutions, and the annealing kernel that its references use."""
