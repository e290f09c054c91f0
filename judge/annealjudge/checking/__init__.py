"""Whether an output is right, and what it scores."""
