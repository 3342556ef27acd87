"""The engine serves one thread at a time."""

from threading import Lock

# Warning filters, BLAS limits and the font objects belong to the whole process. A server holds this to draw or typeset.
engine_lock = Lock()
