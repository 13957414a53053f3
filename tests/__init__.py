"""A regular package, so that a stray `tests` among installed packages cannot hide it."""
