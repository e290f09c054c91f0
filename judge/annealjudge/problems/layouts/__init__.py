"""One reader for each shape of problem folder. Each returns a Problem with its files as found."""
