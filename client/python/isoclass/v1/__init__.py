"""The messages of the protocol, generated from proto/isoclass/v1."""
