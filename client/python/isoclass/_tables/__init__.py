"""Takes each kind of table apart into columns, and builds a result of the same kind."""
