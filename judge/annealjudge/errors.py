"""The two ways in which a command fails. Each message is meant for the user, as it stands."""


class InputError(Exception):
    """Bad usage or input: exit status 2."""


class JudgeError(Exception):
    """The judge, a checker or a generator failed: exit status 3."""
