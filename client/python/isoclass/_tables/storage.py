"""Where a call keeps whole columns: in memory, or in temporary files."""

import tempfile
from typing import Any

import numpy as np
import pyarrow as pa

from isoclass._column import Array

_BLOCK = bytes(1 << 16)


class Storage:
    def empty(self, rows: int, dtypes: list[np.dtype[Any]]) -> list[Array]:
        """A writable array of each type."""
        return [np.empty(rows, dtype) for dtype in dtypes]

    def hold(self, cells: pa.ChunkedArray) -> pa.ChunkedArray:
        return cells


class FileStorage(Storage):
    """Maps temporary files, whose pages the system may drop whenever memory is short.

    Each file is unlinked at once, and its space is freed with the last array that views it.
    """

    def empty(self, rows: int, dtypes: list[np.dtype[Any]]) -> list[Array]:
        # A multiple of 8 cells keeps every array aligned.
        *starts, size = np.cumsum([0, *((rows + 8 - rows % 8) * d.itemsize for d in dtypes)])
        with tempfile.TemporaryFile() as file:
            # Written now, since a full disk would otherwise end the process when a page is touched.
            file.writelines([_BLOCK] * (size // len(_BLOCK) + 1))
            file.flush()
            mapping = np.memmap(file)
        return [np.frombuffer(mapping, d, rows, at) for d, at in zip(dtypes, starts, strict=True)]

    def hold(self, cells: pa.ChunkedArray) -> pa.ChunkedArray:
        return self.spool(pa.table([cells], ["cells"]).to_reader()).column(0)

    def spool(self, reader: pa.RecordBatchReader) -> pa.Table:
        with tempfile.NamedTemporaryFile(prefix="isoclass-") as file:
            # In the stream format, a dictionary may change from batch to batch.
            with pa.OSFile(file.name, "w") as sink, pa.ipc.new_stream(sink, reader.schema) as out:
                for batch in reader:
                    out.write_batch(batch)
            with pa.memory_map(file.name) as mapping:
                return pa.ipc.open_stream(mapping).read_all()
