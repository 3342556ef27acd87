"""What to call a language in front of the instructor."""

from quizgen.errors import is_in_the_studio


def language_name(tag: str) -> str:
    from babel import Locale, localedata

    general, _, region = tag.lower().partition("-")
    name = Locale("en").languages.get(general, general) if localedata.exists(general) else general
    return f"{name} ({region.upper()})" if region else str(name)


def mentioned(tag: str) -> str:
    """For a message. Whoever uses the command line has typed the tag; in the studio they have only seen the name."""
    return language_name(tag) if is_in_the_studio() else repr(tag)
