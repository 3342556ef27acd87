"""Marks to pictures; Markdown and TeX to typeset boxes and HTML."""
