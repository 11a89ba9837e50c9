"""The error whose message is written for the user."""


class InputError(ValueError):
    """Bad input. The message names the cause and, where there is one, the fix.

    The pages, the HTTP API and the command line show it as it is, with no traceback.
    """
