"""Each kind of table comes back as it went in, with the rows that the CLI gives."""

import tracemalloc
from decimal import Decimal

import numpy as np
import pandas as pd
import polars as pl
import polars.testing
import pyarrow as pa
import pytest
from scipy import sparse

import isoclass
from tests.python.tables import blobs, mixed

LINEAGE = ["_synthetic", "_parent", "_partner"]
OPTIONS = [
    {"steps": "smote"},
    {"steps": "smote_nc,tomek_links", "seed": 7, "scale": "none"},
    {"steps": "random_under(replacement=true)", "group": "fold"},
    {"steps": "smote_nc", "categorical": "price", "carry": "wide"},
    {"steps": "random_over(shrinkage=0.5)", "features": "seen"},
]


@pytest.mark.parametrize("options", OPTIONS, ids=str)
def test_arrow_gives_what_the_cli_gives(cli, where, options):
    flags = [str(word) for name, value in options.items() for word in (f"--{name}", value)]
    wanted = cli.table(mixed(), *flags)
    result = isoclass.resample(mixed(), label="label", server=where, **options)
    assert result.data.schema == mixed().schema
    assert result.data.to_pylist() == wanted.drop_columns(LINEAGE).to_pylist()
    assert result.lineage.equals(wanted.select(LINEAGE))


@pytest.mark.parametrize("options", OPTIONS, ids=str)
@pytest.mark.parametrize(
    "types", [{pa.int16(): pd.Int16Dtype(), pa.bool_(): pd.BooleanDtype()}.get, pd.ArrowDtype]
)
def test_pandas_gives_what_arrow_gives(where, options, types):
    wanted = isoclass.resample(mixed(), label="label", **options)
    table = mixed().to_pandas(types_mapper=types)
    result = isoclass.resample(table, label="label", server=where, **options)
    pd.testing.assert_frame_equal(
        result.data, wanted.data.to_pandas(types_mapper=types), check_exact=True
    )
    assert result.lineage.dtypes.tolist() == [bool, np.int64, pd.Int64Dtype()]
    assert pa.table(result.lineage).equals(wanted.lineage)


@pytest.mark.parametrize("options", OPTIONS, ids=str)
def test_polars_gives_what_arrow_gives(where, options):
    def to_polars(table):
        return pl.DataFrame(table).cast({"channel": pl.Enum(["web", "unused", "app", "störe"])})

    wanted = isoclass.resample(mixed(), label="label", **options)
    result = isoclass.resample(to_polars(mixed()), label="label", server=where, **options)
    polars.testing.assert_frame_equal(result.data, to_polars(wanted.data), check_exact=True)
    assert result.lineage.equals(pl.DataFrame(wanted.lineage))


def test_batches_slices_and_chunks_make_no_difference(where):
    table = mixed().slice(3)
    table = table.set_column(8, "channel", table["channel"].cast(pa.string_view()))
    wanted = isoclass.resample(table, label="label").data
    assert wanted.schema == table.schema
    pieces = pa.Table.from_batches(table.to_batches(37))
    assert isoclass.resample(pieces, label="label", server=where).data.equals(wanted)
    batch = isoclass.resample(table.to_batches()[0], label="label", server=where).data
    assert pa.Table.from_batches([batch]).equals(wanted)
    reader = isoclass.resample(pieces.to_reader(), label="label", server=where).data
    assert reader.read_all().equals(wanted)


def test_the_views_that_polars_hands_to_arrow(where):
    plain = mixed().select(["wide", "tier", "note", "label"])
    nested = pl.DataFrame(plain).with_columns(both=pl.struct(pl.concat_list("note")))
    table = pa.table(nested)
    result = isoclass.resample(table, label="label", server=where).data
    assert result.schema == table.schema
    assert result.to_pylist() == isoclass.resample(nested, label="label").data.to_dicts()


def test_a_reader_is_kept_out_of_memory(where, tmp_path, monkeypatch):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    X, y = blobs((9900, 100), columns=60)
    batch = pa.record_batch({**{f"x{j}": X[:, j] for j in range(60)}, "label": y})
    reader = pa.RecordBatchReader.from_batches(batch.schema, [batch] * 10)
    before = pa.total_allocated_bytes()
    tracemalloc.start()
    result = isoclass.resample(reader, label="label", server=where)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak + pa.total_allocated_bytes() - before < 10 * batch.nbytes / 3
    assert list(tmp_path.iterdir()) == []
    assert sum(len(part) for part in result.data) == 2 * 99_000


@pytest.mark.parametrize("dtype", ["f2", "f4", "f8", ">f8", "i1", "u8", "O"])
@pytest.mark.parametrize("order", ["C", "F"])
def test_a_matrix_keeps_its_dtype_and_order(where, dtype, order):
    X, y = blobs()
    X = np.abs(10 * X).astype(dtype, order)
    result = isoclass.resample(X, y, server=where)
    X_new, y_new = result.data
    assert X_new.dtype == X.dtype
    assert X_new.flags[order]
    assert np.array_equal(y_new, y[result.lineage["_parent"]])
    table = pa.table({**{f"x{j}": X[:, j].astype(dtype.lstrip(">")) for j in range(4)}, "y": y})
    wanted = isoclass.resample(table, label="y").data
    assert np.array_equal(X_new, np.column_stack(wanted.columns[:-1]))


@pytest.mark.parametrize("view", [np.s_[::-1], np.s_[::2], np.s_[:, ::-2], np.s_[:, 1:3]])
@pytest.mark.parametrize("carry", [[], 0, 1])
def test_a_view_gives_what_its_copy_gives(where, view, carry):
    X, y = blobs()
    X, y = X[view], y[view] if isinstance(view, slice) else y
    options = {"steps": "tomek_links,smote", "carry": carry}
    wanted = isoclass.resample(X.copy(), y.copy(), **options).data
    assert np.array_equal(isoclass.resample(X, y, server=where, **options).data[0], wanted[0])


@pytest.mark.parametrize("order", ["C", "F"])
def test_a_matrix_is_not_copied_on_its_way_in(order):
    X, y = blobs((50_000, 50), columns=20)
    X = np.asarray(X, order=order)
    tracemalloc.start()
    isoclass.resample(X, y, steps="random_under")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < X.nbytes / 20


@pytest.mark.parametrize("kind", [sparse.csr_matrix, sparse.csc_array])
def test_a_sparse_matrix_comes_back_sparse(kind):
    X, y = blobs()
    X_new, _ = isoclass.resample(kind(X), y).data
    assert type(X_new) is kind
    assert np.array_equal(X_new.toarray(), isoclass.resample(X, y).data[0])
    with pytest.raises(isoclass.TooLargeError, match="the limit is 2,147,483,648"):
        isoclass.resample(kind((len(y), 2_000_000)), y)


@pytest.mark.parametrize(
    "kind", [list, pd.Series, pl.Series, pa.array, lambda y: pa.chunked_array([y]), np.array]
)
def test_labels_come_back_as_they_went_in(kind):
    X, y = blobs()
    names = np.array(["ok", "fraud"])
    given = kind(names[y].tolist())
    _, y_new = isoclass.resample(X, given).data
    assert type(y_new) is type(given)
    assert np.array_equal(y_new, names[isoclass.resample(X, y).data[1]])


def test_a_pandas_index_is_carried_unless_it_only_counts_rows():
    X, y = blobs()
    table = pd.DataFrame(X).assign(label=y)
    assert isoclass.resample(table, label="label").data.index.equals(pd.RangeIndex(400))
    table.index = pd.MultiIndex.from_product([["a", "b"], range(115)], names=["shop", "sale"])
    result = isoclass.resample(table, label="label")
    assert result.data.index.equals(table.index[result.lineage["_parent"]])
    assert result.lineage.index.equals(result.data.index)
    assert result.data.columns.equals(table.columns)


def test_pandas_objects_keep_their_identity():
    X, y = blobs()
    odd = [object(), "text", 5, None, Decimal(1)] * 46
    grade = pd.Categorical.from_codes(np.arange(230) % 3, [30, 10, 20, 40], ordered=True)
    text = pd.Series(["a", "b"] * 115, dtype=object)
    table = pd.DataFrame({"x": X[:, 0], "odd": odd, "grade": grade, "text": text, 0: y})
    table["bin"] = pd.cut(X[:, 1], 3)
    result = isoclass.resample(table, label=0)
    parents = table.iloc[result.lineage["_parent"]].reset_index(drop=True)
    pd.testing.assert_frame_equal(result.data.drop(columns="x"), parents.drop(columns="x"))
    roles = [column.role for column in result.report.columns]
    assert roles == ["numeric", "carried", "categorical", "categorical", "label", "categorical"]


def test_tables_and_dictionaries_beyond_one_message(server):
    X, y = blobs((60_000, 500), columns=10)
    notes = pa.array([f"{row % 6000:01000}" for row in range(len(y))])
    table = pa.table({**{f"x{j}": X[:, j] for j in range(10)}, "note": notes, "label": y})
    options = {"label": "label", "steps": "random_under(sampling_strategy=0.01),smote"}
    remote = isoclass.resample(table, server=server.address, **options)
    assert remote.data.equals(isoclass.resample(table, **options).data)
