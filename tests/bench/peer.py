"""Times imbalanced-learn in a process of its own, since patching scikit-learn cannot be undone.

python -m tests.bench.peer plain|intelex METHOD TABLE.arrow RESULT.npz
"""

import sys
import time
from typing import Any

import numpy as np
import pandas as pd

# A peer is repeated until it has had this long, and its best time counts.
BUDGET_SECONDS = 5
MAX_REPEATS = 20


def sampler(method: str, features: pd.DataFrame) -> Any:
    from imblearn import combine, over_sampling, under_sampling

    if method == "smote_nc":
        text = [j for j, dtype in enumerate(features.dtypes) if dtype.kind not in "if"]
        return over_sampling.SMOTENC(text, random_state=0)
    peer = {
        "adasyn": over_sampling.ADASYN,
        "borderline_smote": over_sampling.BorderlineSMOTE,
        "enn": under_sampling.EditedNearestNeighbours,
        "random_over": over_sampling.RandomOverSampler,
        "random_under": under_sampling.RandomUnderSampler,
        "smote": over_sampling.SMOTE,
        "smote_enn": combine.SMOTEENN,
        "smote_tomek": combine.SMOTETomek,
        "tomek_links": under_sampling.TomekLinks,
    }[method]()
    wanted = {"random_state": 0, "n_jobs": -1}
    return peer.set_params(**{k: v for k, v in wanted.items() if k in peer.get_params(deep=False)})


def main(flavour: str, method: str, table: str, result: str) -> None:
    if flavour == "intelex":
        from sklearnex import patch_sklearn

        patch_sklearn(verbose=False)
    features = pd.read_feather(table)
    y = features.pop("label").to_numpy()
    X = features if method == "smote_nc" else np.ascontiguousarray(features)

    times: list[float] = []
    while sum(times) < BUDGET_SECONDS and len(times) < MAX_REPEATS:
        peer = sampler(method, features)
        start = time.perf_counter()
        _, labels = peer.fit_resample(X, y)
        times.append(time.perf_counter() - start)
    danger = getattr(peer, "in_danger_indices", {})
    np.savez(
        result,
        seconds=min(times),
        counts=np.unique(labels, return_counts=True)[1],
        kept=np.sort(getattr(peer, "sample_indices_", [])),
        danger=[row for rows in danger.values() for row in rows],
    )


if __name__ == "__main__":
    main(*sys.argv[1:])
