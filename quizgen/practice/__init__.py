"""The practice server, which draws a fresh question for every request."""
