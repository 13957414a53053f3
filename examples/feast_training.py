"""Trains a fraud model from a Feast feature store, with the training rows rebalanced.

pip install feast scikit-learn dist/*.whl
python examples/feast_training.py
"""

import tempfile
from datetime import timedelta
from pathlib import Path

import numpy as np
import pandas as pd
from feast import Entity, FeatureStore, FeatureView, Field, FileSource, RepoConfig, ValueType
from feast.types import Float64, Int64
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import precision_score, recall_score

import isoclass

FEATURES = ["spend", "countries"]
CUSTOMERS, DAYS = 200, 30
START = pd.Timestamp("2024-01-01", tz="UTC")
SPLIT = START + timedelta(days=20)


def make_history() -> pd.DataFrame:
    """Each customer's activity on each day, and whether fraud followed it."""
    rng = np.random.default_rng(0)
    fraud = rng.random(CUSTOMERS * DAYS) < 0.03
    return pd.DataFrame(
        {
            "customer_id": np.tile(np.arange(CUSTOMERS), DAYS),
            "event_timestamp": pd.date_range(START, periods=DAYS).repeat(CUSTOMERS),
            "spend": rng.normal(50 + 25 * fraud, 15),
            "countries": 1 + rng.poisson(0.3 + fraud),
            "fraud": fraud,
        }
    )


def make_store(folder: Path, activity: pd.DataFrame) -> FeatureStore:
    activity.to_parquet(folder / "activity.parquet")
    customer = Entity(name="customer", join_keys=["customer_id"], value_type=ValueType.INT64)
    view = FeatureView(
        name="activity",
        entities=[customer],
        ttl=timedelta(days=1),
        schema=[Field(name="spend", dtype=Float64), Field(name="countries", dtype=Int64)],
        source=FileSource(path=str(folder / "activity.parquet"), timestamp_field="event_timestamp"),
        online=False,
    )
    config = RepoConfig(
        project="payments",
        provider="local",
        registry=str(folder / "registry.db"),
        online_store={"type": "sqlite", "path": str(folder / "online.db")},
        entity_key_serialization_version=3,
    )
    store = FeatureStore(config=config)
    store.apply([customer, view])
    return store


def main() -> None:
    history = make_history()
    events = history[["customer_id", "fraud"]].assign(
        event_timestamp=history["event_timestamp"] + timedelta(hours=12)
    )
    with tempfile.TemporaryDirectory() as folder:
        store = make_store(Path(folder), history.drop(columns="fraud"))
        references = [f"activity:{name}" for name in FEATURES]
        table = store.get_historical_features(events, references).to_df()

    # Split first: a new row made from a test row would leak that row into training.
    table = table.sort_values(["event_timestamp", "customer_id"], ignore_index=True)
    is_past = table["event_timestamp"] < SPLIT
    train, test = table[is_past], table[~is_past]

    # The entity key and the timestamp are carried. A new row has its parent's, so it is no real
    # event, and must not be written back to the store.
    result = isoclass.resample(train, label="fraud", steps="smote(sampling_strategy=0.5)")
    print(result.report)

    for name, rows in (("as it was", train), ("rebalanced", result.data)):
        model = LogisticRegression().fit(rows[FEATURES], rows["fraud"])
        outcomes = test["fraud"], model.predict(test[FEATURES])
        scores = f"recall {recall_score(*outcomes):.2f}, precision {precision_score(*outcomes):.2f}"
        print(f"{name}: {scores} on {len(test):,} later rows")


if __name__ == "__main__":
    main()
