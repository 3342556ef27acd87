"""Keep an author's text from being taken for one of Moodle's own codes."""

import re

PREFIX = "@@PLUGINFILE@@/"

# Each of these characters becomes an entity, which Moodle passes over and a browser shows unchanged.
_MISREAD = re.compile(
    r"""
      \{ (?= \d*: | \# )                      # a cloze gap
    | \{ (?! [^<>}]* \} )                     # the MathJax filter escapes every tag up to the next }
    | _ (?= ____ )                            # where a numerical question puts its box
    | @ (?<= \$@ )                            # a backup's codes for links and for NULL
    | (?<! \\ ) \( (?= (?: [hyn ] | grr | heart | martin ) \) )   # this and the next two: emoticons
    | : (?= [()] | o\) )
    | - (?<= [:;VB^8Px|}]- ) (?= [)(DPpIXo./|\[\]] )
    """,
    re.VERBOSE,
)


def inert(html: str) -> str:
    return _MISREAD.sub(lambda found: f"&#{ord(found[0])};", html)


def as_name(text: str, most: int = 255) -> str:
    """For a name or a heading, from which Moodle strips whatever looks like a tag. Longer ones break its database."""
    name = " ".join(text.split()).replace("<", "&lt;").replace(">", "&gt;").replace("$@", "$&#64;")
    return re.sub(r"&[#\w]*$", "", name[:most]) if len(name) > most else name
