"""Serve an app with waitress."""

import errno
import logging
import socket
from typing import Any

import flask
from waitress.server import create_server

from quizgen.errors import QuizgenError


def listen(app: flask.Flask, host: str, port: int, most_bytes: int = 1024) -> tuple[Any, str]:
    """A server that is ready to `run`, and its address. `most_bytes` limits a request's body."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise QuizgenError(
                f"Port {port} is in use, perhaps by quizgen itself. Stop that program, or choose another with --port."
            ) from error
        raise QuizgenError(
            f"Cannot listen on {host}, port {port}: {error.strerror}. Check --host and --port."
        ) from error
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)  # a short queue is normal in a class
    server = create_server(app, sockets=[listener], max_request_body_size=most_bytes, connection_limit=500)
    return server, f"http://{_in_address(host)}:{listener.getsockname()[1]}/"


def _in_address(host: str) -> str:
    """A server on every interface is opened through the loopback one."""
    reachable = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    return f"[{reachable}]" if ":" in reachable else reachable
