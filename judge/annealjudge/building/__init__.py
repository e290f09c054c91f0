"""From a source file to a program that can be started."""
