"""What axe finds wrong with a page."""

from axe_playwright_python.base import AXE_SCRIPT

_RUN = """async () => {
    const {violations} = await axe.run({resultTypes: ["violations"]});
    return violations.map((found) => [found.id, found.nodes[0].html.slice(0, 160)]);
}"""


def violations(page):
    """Each broken rule, with the first element that breaks it. axe is large, so a page loads it only once."""
    if not page.evaluate("'axe' in window"):
        page.evaluate(AXE_SCRIPT)
    return page.evaluate(_RUN)
