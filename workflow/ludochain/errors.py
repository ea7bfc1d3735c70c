"""The failures that a user is told about in words, without a traceback."""


class LudochainError(Exception):
    """Anything that stops a run for a reason that its message explains."""


class InputError(LudochainError, ValueError):
    """A game or a study cannot be used as written. The message has a line for each fault."""


class DamageError(InputError):
    """A file that a run wrote can no longer be read."""

    def __init__(self, path: object) -> None:
        super().__init__(f"{path} is damaged. Delete it, and run the study to make it again.")


class PrecisionError(LudochainError):
    """No solver reached an answer whose error could be bounded."""


class CheckError(LudochainError):
    """One of ludochain's checks of its own work failed."""

    def __init__(self, what: str) -> None:
        super().__init__(
            f"ludochain's check of its own work failed, so it gives no answer: {what}. This is a "
            "bug in ludochain. Please report it, with the game's file and this message."
        )


class DisagreementError(LudochainError):
    """Simulated and exact answers differ by more than chance allows."""
