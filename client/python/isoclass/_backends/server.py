"""How to reach a server."""

from dataclasses import KW_ONLY, dataclass, field


@dataclass(frozen=True)
class Server:
    """A server that needs more than an address.

    Attributes:
        address: HOST:PORT, or any other gRPC target.
        tls: Whether to use TLS. Giving any certificate turns it on too.
        token: Sent as `authorization: Bearer TOKEN`.
        root_certificates: The authorities to trust, as PEM; gRPC's own by default.
        certificate_chain: The client's certificate, as PEM, where the server asks for one.
        private_key: That certificate's key, as PEM.
    """

    address: str
    _: KW_ONLY
    tls: bool = False
    token: str | None = field(default=None, repr=False)
    root_certificates: bytes | None = field(default=None, repr=False)
    certificate_chain: bytes | None = field(default=None, repr=False)
    private_key: bytes | None = field(default=None, repr=False)
