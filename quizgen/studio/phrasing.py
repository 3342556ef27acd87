"""Messages as a page says them. Advice that differs from the command line's is `phrased` where it is written."""

from quizgen.studio.workspace import workspace


def without_paths(message: object) -> str:
    root = str(workspace().root)
    shortened = str(message).replace(f"{root}/", "").replace(f"{root}\\", "")
    return shortened.replace(root, "the exam's folder")


def sentence(message: object) -> str:
    """The loader's messages follow a colon. A first word that names a file or a type keeps its spelling."""
    text = without_paths(message)
    first_word = text.partition(" ")[0]
    return text[:1].upper() + text[1:] if first_word.rstrip(",").isalpha() else text
