"""Whether a source seeds itself from what its runs drew on.

A run shows that the clock was read, but not whether as a seed or only as a stopwatch.
"""

import re

from annealjudge.building.source import Source

_CLOCK = r"(?:time|time_ns|now|clock|nanoTime|currentTimeMillis|perf_counter(?:_ns)?|rdtsc)\s*\("
_SEEDING = r"(?:srand\w*|\w*seed\w*|mt19937\w*|\w*_engine|minstd_rand0?|Random|\w*rng|RandomState)"
# The clock stands inside the argument, or on the right of the assignment.
_CLOCK_SEED = re.compile(
    rf"\b{_SEEDING}(?:\s+\w+)?(?:\s*:\s*\w+)?\s*[=({{](?:\s*\w|[^;\n)])[^;\n]*?(?<![a-z]){_CLOCK}"
    rf"|\b{_SEEDING}(?:\s+\w+)?\s*[=({{]\s*{_CLOCK}"
    r"|\btv_[nu]sec\s*[;)^]",
    re.IGNORECASE,
)


def seeds_itself(source: Source, *, drew_entropy: bool, read_clock: bool, reseed: bool) -> bool:
    if source.content.startswith(b"\x7fELF"):
        # An executable shows only the names that it uses. Hardly any times itself in seconds.
        code = source.content.decode("latin-1")
        from_clock = "\0time\0" in code
    else:
        texts = (content.decode(errors="replace") for _, content in source.files)
        code = re.sub(source.language.comment, "", "\n".join(texts))
        from_clock = bool(_CLOCK_SEED.search(code))
    return (
        "JUDGE_SEED" in code
        or (drew_entropy and bool(re.search(source.language.draws, code)))
        or (read_clock and from_clock)
        or (reseed and bool(re.search(r"\b([dlm]?rand(48)?|random_shuffle)\s*[(\0]", code)))
    )
