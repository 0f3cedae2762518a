"""The parts of a Markdown page that a script writes."""

import re


def filled(page: str, name: str, lines: list[str]) -> str:
    """`page`, with `lines` between its comments `<!-- name -->` and `<!-- end of name -->`."""
    place = rf"(?s)(?<=<!-- {name} -->\n).*?(?=<!-- end of {name} -->)"
    return re.sub(place, lambda _: "\n".join(["", *lines, "", ""]), page)
