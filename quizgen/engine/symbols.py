"""The one table of the symbols on which courses differ. A message writes a macro, such as \\samples, for each."""

import re
from collections.abc import Mapping

SYMBOLS = {
    "samples": "M",
    "dimensions": "N",
    "clusters": "K",
    "neighbours": "K",
    "weights": r"\mathbf{w}",
    "weight": "w",
    "offset": "b",
    "rate": r"\eta",
}
_MACRO = re.compile(rf"\\({'|'.join(SYMBOLS)})(?![A-Za-z])")


def expanded(text: str, symbols: Mapping[str, str] = SYMBOLS) -> str:
    def symbol(found: re.Match[str]) -> str:
        follows_a_command = re.search(r"\\[A-Za-z]+$", text[: found.start()])
        return f" {symbols[found[1]]}" if follows_a_command else symbols[found[1]]

    return _MACRO.sub(symbol, text) if "\\" in text else text
