"""The one error that a user can cause."""


class UserError(Exception):
    """Something is wrong with what was asked. The message is one line: what is wrong, and what to do."""
