"""What isoclass raises and warns with. Both back ends use the same classes."""

from dataclasses import dataclass


class IsoclassError(Exception):
    """The base of every error. `code` is the name of its gRPC status code."""

    code = "INTERNAL"


class InvalidArgumentError(IsoclassError, ValueError):
    """The table, the steps or an option is wrong."""

    code = "INVALID_ARGUMENT"


class StrictWarningError(IsoclassError, ValueError):
    """A warning, under `strict`."""

    code = "FAILED_PRECONDITION"


class TooLargeError(IsoclassError):
    """The job can never fit this machine or server."""

    code = "RESOURCE_EXHAUSTED"


class BusyError(IsoclassError):
    """The server had no room at any attempt."""

    code = "RESOURCE_EXHAUSTED"


class UnavailableError(IsoclassError, ConnectionError):
    """The server could not be reached at any attempt."""

    code = "UNAVAILABLE"


class DeadlineExceededError(IsoclassError, TimeoutError):
    """The timeout passed."""

    code = "DEADLINE_EXCEEDED"


class AuthenticationError(IsoclassError):
    """The token is missing or wrong."""

    code = "UNAUTHENTICATED"


class NativeMissingError(IsoclassError, ImportError):
    """There is no server to call, and isoclass-native is not installed."""

    code = "UNIMPLEMENTED"


_BY_CODE = {
    kind.code: kind
    for kind in (
        AuthenticationError,
        DeadlineExceededError,
        InvalidArgumentError,
        StrictWarningError,
        TooLargeError,
        UnavailableError,
    )
}


def error_for(code: str, message: str) -> IsoclassError:
    """The error for a status of the core or the server."""
    error = _BY_CODE.get(code, IsoclassError)(message)
    error.code = code
    return error


@dataclass(unsafe_hash=True)
class IsoclassWarning(UserWarning):
    """An adjustment that a job made, or something to know about its result."""

    # Stable, such as "fewer_neighbors".
    code: str
    message: str
    label: str | None = None
    group: str | None = None
    # An index into the report's steps.
    step: int | None = None

    def __str__(self) -> str:
        return f"{self.message} [{self.code}]"
