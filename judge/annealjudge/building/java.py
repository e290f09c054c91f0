"""Java's two peculiarities: the file is named after its class, and no library reaches `Random`."""

import re
from pathlib import Path

# Its generators are seeded from a clock that the JVM has by then read thousands of times.
_REDIRECTIONS = (
    (
        r"(new\s+(?:java\.util\.)?Random)\(\s*(?:System\.\w+Time\w*\(\))?\s*\)",
        r"\1(JudgeSeed.next())",
    ),
    (r"(?<![\w.])(?:java\.lang\.)?Math\.random\(", "JudgeSeed.random("),
    (r"(?<![\w.])(?:java\.util\.)?Collections\.shuffle\(", "JudgeSeed.shuffle("),
)
_NOT_CODE = re.compile(r"""//.*|/\*[\s\S]*?\*/|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'""")
_LANDMARK = re.compile(
    r"[{}]|\bvoid\s+main\s*\(|\b(public\s+)?(?:\w+\s+)?(?:class|enum|record|interface)\s+(\w+)"
)


def prepare_java(text: str) -> tuple[str, str, str]:
    """The name that the file must have, the class to run, and the text to compile."""
    code = _NOT_CODE.sub(" ", text)
    depth, current, public, main = 0, "Main", None, None
    for landmark in _LANDMARK.finditer(code):
        depth += {"{": 1, "}": -1}.get(landmark[0], 0)
        if landmark[2] and depth == 0:
            current = landmark[2]
            public = current if landmark[1] else public
        elif landmark[0].startswith("void") and (main is None or current == public):
            main = current
    main = main or current
    package = re.search(r"^\s*package\s+([\w.]+)", code, re.MULTILINE)

    seeded = text
    for pattern, replacement in _REDIRECTIONS:
        seeded = re.sub(pattern, replacement, seeded)
    if seeded != text:
        seeded += "\n" + Path(__file__).with_name("JudgeSeed.java").read_text()
    return f"{public or main}.java", f"{package[1]}.{main}" if package else main, seeded
