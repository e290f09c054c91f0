"""From results to rates, intervals and decisions. Nothing here does I/O."""
