import pandas as pd
import pyarrow as pa
import pytest


@pytest.mark.parametrize("steps", ["smote_enn", "smote,tomek_links"])
@pytest.mark.parametrize(
    "name",
    [
        "mammography.csv",
        "adult.parquet",
        "large/covertype_4_vs_2.parquet",
        "large/diabetes_readmission.parquet",
    ],
)
def test_the_server_and_the_process_write_the_same_bytes(cli, server, data, name, steps):
    source = data / name
    local, remote = (cli.folder / f"{where}{source.suffix}" for where in ("local", "remote"))
    report = cli.report(source, local, "--steps", steps, "--lineage")
    cli.report(source, remote, "--steps", steps, "--lineage", "--server", server.address)
    assert local.read_bytes() == remote.read_bytes()
    largest = max(report["counts_before"].values())
    assert set(report["steps"][0]["counts_after"].values()) == {largest}
    assert min(report["counts_after"].values()) > 0


def test_the_order_of_duplicates_does_not_change_what_enn_removes(cli, data):
    frame = pd.read_csv(data / "mammography.csv").rename_axis("row_id").reset_index()
    minority_first = frame.sort_values("label", ascending=False, kind="stable")
    kept = [
        set(cli.table(pa.Table.from_pandas(rows), "--steps", "enn")["row_id"].to_pylist())
        for rows in (frame, minority_first)
    ]
    assert kept[0] == kept[1]
    assert 0 < len(frame) - len(kept[0]) < 500


@pytest.mark.parametrize("name", ["car", "ecoli", "german_credit", "hypothyroid", "yeast"])
def test_small_tables_balance_with_no_options(cli, data, name):
    report = cli.report(data / f"{name}.csv", "out.csv")
    assert set(report["counts_after"].values()) == {max(report["counts_before"].values())}
    assert (cli.folder / "out.csv").read_text().startswith((data / f"{name}.csv").read_text())
