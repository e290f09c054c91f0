"""What is judged: problems, their tests, and the folders that they come in."""
