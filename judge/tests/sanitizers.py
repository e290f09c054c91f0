"""Builds tests that are written in C."""

import subprocess

STRICT = ["-Wall", "-Wextra", "-Werror"]
FLAGS = ["-O1", "-g", *STRICT, "-fsanitize=address,undefined", "-fno-sanitize-recover=all"]


def sanitized(program, *arguments):
    """Compiles `program` with AddressSanitizer and UBSan, which end it at the first fault."""
    subprocess.run(["cc", *FLAGS, *arguments, "-lm", "-o", program], check=True)
    return program
