"""Samplers that remove rows, with the names, arguments and defaults of imblearn.under_sampling."""

from typing import ClassVar

from isoclass._samplers.base import RandomState, UnderSampler

__all__ = ["EditedNearestNeighbours", "RandomUnderSampler", "TomekLinks"]


class RandomUnderSampler(UnderSampler, method="random_under"):
    """Keeps rows drawn at random."""

    random_state: RandomState = None
    replacement: bool = False

    _keeps_index: ClassVar[bool] = True

    def _reads_features(self) -> bool:
        return False


class TomekLinks(UnderSampler, method="tomek_links"):
    """Removes rows of different classes that are each other's nearest row."""

    n_jobs: int | None = None


class EditedNearestNeighbours(UnderSampler, method="enn"):
    """Removes rows whose nearest rows disagree with their class."""

    n_neighbors: int = 3
    kind_sel: str = "all"
    n_jobs: int | None = None
