"""A question about how to read a table, which only the instructor can answer."""

from typing import Literal

from quizgen.errors import QuizgenError

Setting = Literal["id_column", "name_columns", "encoding"]


class Unsettled(QuizgenError):
    """The message ends in advice. A form shows the `doubt` alone, beside its menu for that `setting`."""

    def __init__(self, message: str, setting: Setting = "encoding", doubt: str = "") -> None:
        super().__init__(message)
        self.setting = setting
        self.doubt = doubt
