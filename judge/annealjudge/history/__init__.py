"""Every run, kept in one SQLite file."""
