"""The conditions under which a question type's own code runs."""

import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from functools import cache

import sklearn
from sklearn.exceptions import ConvergenceWarning
from threadpoolctl import ThreadpoolController

_thread_pools = cache(ThreadpoolController)


@contextmanager
def sampling() -> Iterator[None]:
    with (
        _thread_pools().limit(limits=1),  # threads change the order of sums, and with it the last bits of a fit
        sklearn.config_context(assume_finite=True),
        warnings.catch_warnings(action="error", category=ConvergenceWarning),
        redirect_stdout(sys.stderr),  # an author's print must not end up in JSON
    ):
        yield
