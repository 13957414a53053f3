"""Throw-away certificate authorities, made with the openssl program."""

import subprocess
from pathlib import Path


class Authority:
    def __init__(self, folder: Path) -> None:
        folder.mkdir()
        self._folder = folder
        self.certificate, self._key = self._make("authority")

    def issue(self, name: str) -> tuple[Path, Path]:
        """A certificate and its key, for a client of that name or a server on loopback."""
        return self._make(
            name,
            *("-CA", self.certificate, "-CAkey", self._key),
            *("-addext", "basicConstraints=CA:FALSE"),
            *("-addext", "subjectAltName=DNS:localhost,IP:127.0.0.1"),
        )

    def _make(self, name: str, *flags: str | Path) -> tuple[Path, Path]:
        certificate, key = self._folder / f"{name}.crt", self._folder / f"{name}.key"
        request = "openssl req -x509 -noenc -days 2 -newkey ec -pkeyopt ec_paramgen_curve:P-256"
        command = [*request.split(), "-subj", f"/CN={name}", "-out", certificate, "-keyout", key]
        subprocess.run(list(map(str, [*command, *flags])), check=True, capture_output=True)
        return certificate, key
