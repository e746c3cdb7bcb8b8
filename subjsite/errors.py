"""Errors whose message is written for the user. Pages, REST, commands and jobs all show it as it is."""


class Refusal(Exception):
    """The input cannot be used. The message says why, and `field` names the part at fault."""

    def __init__(self, message: str, *, field: str | None = None) -> None:
        super().__init__(message)
        self.field = field


class Conflict(Refusal):
    """The user edited something that had changed meanwhile. `current` is how it stands now."""

    def __init__(self, message: str, *, current: object) -> None:
        super().__init__(message)
        self.current = current


class Refusals(Refusal):
    """Several parts of the input cannot be used. `faults` has the messages for each."""

    def __init__(self, faults: dict[str, list[str]]) -> None:
        super().__init__(" ".join(f"{part}: {message}" for part, messages in faults.items() for message in messages))
        self.faults = faults
