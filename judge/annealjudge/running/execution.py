"""What the supervisor saw of one run, before anybody looks at the output."""

from enum import IntFlag


class Randomness(IntFlag):
    """What a run drew on."""

    NONE = 0
