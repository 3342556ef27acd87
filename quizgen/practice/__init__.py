"""The practice app: its front end, the static site, and the server that draws a question for every request."""
