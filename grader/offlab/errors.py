"""The errors that users are meant to see."""


class OfflabError(Exception):
    """A usage or environment error. The command prints the message and exits with status 2."""


def check_format(found: object, supported: int, where: object) -> None:
    """Refuses a stored file whose `format` field is missing or newer than this offlab knows."""
    if isinstance(found, bool) or not isinstance(found, int) or found < 1:
        raise OfflabError(f"{where}: `format` is missing or invalid (expected {supported})")
    if found > supported:
        raise OfflabError(
            f"{where} has format {found}, but this offlab reads up to format {supported}: "
            "upgrade offlab"
        )
