"""How to reach a server."""

import re
from dataclasses import KW_ONLY, dataclass, field

from isoclass.errors import InvalidArgumentError


@dataclass(frozen=True)
class Server:
    """A server that needs more than an address.

    Attributes:
        address: HOST:PORT, or any other gRPC target.
        tls: Whether to use TLS. Giving any certificate turns it on too.
        token: Sent as `authorization: Bearer TOKEN`. Beyond loopback it needs TLS.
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

    def __post_init__(self) -> None:
        if self.token and not re.fullmatch("[!-~]+", self.token):
            raise InvalidArgumentError(
                "the token must be visible ASCII, without spaces or line ends"
            )
        if self.token and not self.uses_tls and not self.is_loopback:
            raise InvalidArgumentError(
                f"a token for {self.address} needs TLS, or it would travel in clear text"
            )

    @property
    def uses_tls(self) -> bool:
        return self.tls or any((self.root_certificates, self.certificate_chain, self.private_key))

    @property
    def is_loopback(self) -> bool:
        one = r"(localhost|127\.0\.0\.1|\[::1\]):\d+"
        return bool(re.fullmatch(rf"{one}|ipv[46]:{one}(,{one})*|unix:.*", self.address))
