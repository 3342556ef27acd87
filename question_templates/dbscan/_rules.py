"""The definition that every DBSCAN question prints."""

MIN_POINTS = r"\mathrm{minPts}"
CORE_RULE = (
    rf"A point is a core point if at least ${MIN_POINTS}$ points, itself included, lie at a distance of "
    r"at most $\varepsilon$ from it."
)
