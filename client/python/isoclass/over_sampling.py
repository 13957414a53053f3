"""Samplers that add rows, with the names, arguments and defaults of imblearn.over_sampling."""

from collections.abc import Collection, Mapping
from dataclasses import field
from typing import Any, ClassVar

import numpy as np

from isoclass._samplers.base import OverSampler
from isoclass._tables.frame import Frame
from isoclass.errors import InvalidArgumentError

__all__ = ["ADASYN", "SMOTE", "SMOTENC", "BorderlineSMOTE", "RandomOverSampler"]


class RandomOverSampler(OverSampler, method="random_over"):
    """Repeats rows drawn at random; with `shrinkage`, adds normal noise to them."""

    shrinkage: float | Mapping[Any, float] | None = None

    _has_sample_indices: ClassVar[bool] = True

    def _reads_features(self) -> bool:
        return self.shrinkage is not None


class SMOTE(OverSampler, method="smote"):
    """Adds rows on the segments between a row and its nearest rows of its class."""

    k_neighbors: int = 5


class SMOTENC(OverSampler, method="smote_nc"):
    """SMOTE for mixed columns, where the neighbours vote on each category.

    `categorical_features` has positions, names or a mask, or is "auto". Text, bools and pandas
    categories are categorical whether listed or not.
    """

    categorical_features: Any = field(kw_only=False)
    categorical_encoder: None = None
    k_neighbors: int = 5

    def _arguments(self) -> dict[str, object]:
        self._translated("categorical_encoder", {None: None})
        return {"k_neighbors": self.k_neighbors}

    def _categorical(self, frame: Frame) -> Collection[int]:
        if isinstance(self.categorical_features, str):
            return self._translated("categorical_features", {"auto": ()})
        names = frame.names[:-1]
        listed = np.asarray(self.categorical_features)
        try:
            if listed.dtype.kind in "OU":
                return {names.index(name) for name in listed.tolist()}
            return set(np.arange(len(names))[listed].tolist())
        except (IndexError, ValueError) as error:
            raise InvalidArgumentError(
                f"categorical_features does not match the columns of X: {error}"
            ) from None


class BorderlineSMOTE(OverSampler, method="borderline_smote"):
    """SMOTE from only the rows that lie on the border with other classes."""

    k_neighbors: int = 5
    m_neighbors: int = 10
    kind: str = "borderline-1"

    def _arguments(self) -> dict[str, object]:
        kind = self._translated("kind", {"borderline-1": 1, "borderline-2": 2})
        return super()._arguments() | {"kind": kind}


class ADASYN(OverSampler, method="adasyn"):
    """SMOTE that gives a row more new rows the more other classes surround it."""

    n_neighbors: int = 5
