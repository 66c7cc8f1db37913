import itertools
import os
from contextlib import contextmanager, suppress


class Killed(BaseException):
    pass


@contextmanager
def killed_at(step, monkeypatch):
    """Ends the block just before its nth rename or deletion of a file, as a kill would."""
    calls = itertools.count()

    def dying(real):
        def call(*arguments, **options):
            if next(calls) >= step:
                raise Killed
            real(*arguments, **options)

        return call

    with monkeypatch.context() as patch, suppress(Killed):
        for name in ("rename", "replace", "unlink"):
            patch.setattr(os, name, dying(getattr(os, name)))
        yield
