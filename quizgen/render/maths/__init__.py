"""From TeX, as people paste it, to MathML and to glyphs."""
