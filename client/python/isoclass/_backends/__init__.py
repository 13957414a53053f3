"""The two places where a job can run: a server, or the core in this process."""

import os

from isoclass._backends.base import Backend, Watch
from isoclass._backends.server import Server
from isoclass.errors import InvalidArgumentError, NativeMissingError


def backend_for(server: str | Server | None, watch: Watch, threads: int | None) -> Backend:
    """Imports on demand, so that neither back end needs what the other is made of."""
    if server is None:
        server = os.environ.get("ISOCLASS_SERVER") or None
    if server is None:
        return in_process(watch, threads)
    if threads is not None:
        raise InvalidArgumentError("a server sets its own number of threads; leave that option out")
    from isoclass._backends.remote import RemoteBackend

    return RemoteBackend(server if isinstance(server, Server) else Server(server), watch)


def in_process(watch: Watch, threads: int | None) -> Backend:
    try:
        from isoclass._backends.native import NativeBackend
    except ModuleNotFoundError as error:
        raise NativeMissingError(
            "isoclass has nowhere to run. To run in this process, install the isoclass-native "
            "wheel, which `./dev package` builds. To use a server, pass server='HOST:PORT' or set "
            "ISOCLASS_SERVER."
        ) from error
    return NativeBackend(watch, threads)


def plain_backend(server: str | Server | None) -> Backend:
    """For a quick call, without progress or a deadline."""
    return backend_for(server, Watch(lambda _: None, None), None)
