"""Finding a program's parameters, searching for better values, and checking them afresh."""
