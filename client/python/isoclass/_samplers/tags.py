"""scikit-learn's estimator tags, with the fields that imbalanced-learn adds to them."""

from dataclasses import make_dataclass
from types import SimpleNamespace
from typing import Any

from sklearn import utils

InputTags = make_dataclass("InputTags", [("dataframe", bool, False)], bases=(utils.InputTags,))
Tags = make_dataclass("Tags", [("sampler_tags", Any, None)], bases=(utils.Tags,))


def sampler_tags(sample_indices: bool) -> Any:
    return Tags(
        estimator_type="sampler",
        target_tags=utils.TargetTags(required=True),
        input_tags=InputTags(sparse=True, string=True, allow_nan=True, dataframe=True),
        sampler_tags=SimpleNamespace(sample_indices=sample_indices),
    )
