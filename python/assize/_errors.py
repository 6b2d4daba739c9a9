"""What a call raises. A verdict is never an error."""


class Error(Exception):
    """The command gave no result."""


class SetupError(Error):
    """The configuration, the cases or an argument must be corrected. The message says how."""


class Refused(Error):
    """The command declined, as `approve` does for a judge that is not admitted."""
