"""Why a request gave no page."""


class Fault(Exception):
    def __init__(self, reason: str, *, passing: bool = False, silent: bool = False, wait: float | None = None) -> None:
        super().__init__(reason)
        self.reason = reason
        self.passing = passing  # worth another try
        self.silent = silent  # the host did not answer in time, or at all
        self.wait = wait  # seconds that the server asked for
