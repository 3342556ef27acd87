"""Read TeX token by token."""

import re
from collections import deque

from quizgen.errors import TextError

_TOKEN = re.compile(r"\\(?:begin|end)\s*\{[A-Za-z]+\*?\}|\\[A-Za-z]+|\\.|\s+|.", re.DOTALL)


def broken(tex: str, problem: str) -> TextError:
    return TextError(f"broken TeX in ${' '.join(tex.split())[:80]}$: {problem}", tex)


def environment_of(token: str, command: str) -> str:
    """For the token `\\begin{cases}` and the command "begin", "cases". Empty for any other token."""
    found = re.fullmatch(rf"\\{command}\s*\{{(.+)\}}", token)
    return found[1] if found else ""


class Tokens:
    """A queue of commands, characters and runs of white space."""

    def __init__(self, tex: str) -> None:
        self._queue = deque(_TOKEN.findall(tex))

    def __bool__(self) -> bool:
        return bool(self._queue)

    def take(self) -> str:
        return str(self._queue.popleft()) if self._queue else ""

    def skip_space(self) -> None:
        while self._queue and self._queue[0].isspace():
            self._queue.popleft()

    def skip(self, token: str) -> bool:
        """Take `token` if it comes next."""
        if self._queue and self._queue[0] == token:
            self._queue.popleft()
            return True
        return False

    def until(self, closing: str, opening: str = "") -> str:
        """The TeX up to `closing`, which is taken too. Each `opening` on the way claims one `closing`."""
        taken: list[str] = []
        depth = 0
        while token := self.take():
            if token == closing and depth == 0:
                break
            if token in (opening, closing):
                depth += 1 if token == opening else -1
            taken.append(token)
        return "".join(taken)

    def argument(self) -> str:
        """A group without its braces, or else one token."""
        self.skip_space()
        if self.skip("{"):
            return self.until("}", opening="{")
        token = self.take()
        if re.fullmatch(r"\\(math[a-z]+|text[a-z]*|hat|bar|tilde|vec)", token):  # as in \bm\hat{x}
            return f"{token}{{{self.argument()}}}"
        return token

    def option(self) -> str:
        """What stands in square brackets, if they come next."""
        return self.until("]") if self.skip("[") else ""
