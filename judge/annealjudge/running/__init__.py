"""Starting a program under limits, contained, with a seed."""
