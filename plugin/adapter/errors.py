"""The ways in which a call to OpenReview fails."""

from plugin.errors import ChairsideError


class PlatformError(ChairsideError):
    """OpenReview did not do what was asked."""


class LoginError(PlatformError):
    """The credentials are missing, wrong or expired."""


class RefusedError(PlatformError):
    """OpenReview understood and said no. Asking again will not help."""


class NotFoundError(RefusedError):
    """The thing does not exist, or is hidden from this account."""


class UnavailableError(PlatformError):
    """There was no usable answer. A POST may still have taken effect."""


class RateLimitError(UnavailableError):
    def __init__(self, wait_seconds: float) -> None:
        super().__init__(f"OpenReview's rate limit is used up for {wait_seconds:.0f} s.")
        self.wait_seconds = wait_seconds
