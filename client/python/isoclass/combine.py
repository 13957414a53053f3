"""SMOTE and then a cleaner, with the names, arguments and defaults of imblearn.combine."""

from typing import Any, ClassVar

from sklearn.base import clone

from isoclass._samplers.base import OverSampler, Sampler
from isoclass.errors import InvalidArgumentError
from isoclass.over_sampling import SMOTE
from isoclass.under_sampling import EditedNearestNeighbours, TomekLinks

__all__ = ["SMOTEENN", "SMOTEIPF", "SMOTETomek"]


class _SmoteThenClean(OverSampler):
    smote: SMOTE | None = None
    n_jobs: int | None = None

    # The argument that holds the cleaner, and its class.
    _cleaner: ClassVar[tuple[str, type[Sampler]]]

    def _steps(self, y: Any) -> str:
        name, kind = self._cleaner
        cleaner = self._part(name, kind) or kind(sampling_strategy="all")
        smote = self._part("smote", SMOTE) or SMOTE()
        smote = clone(smote).set_params(sampling_strategy=self._agreed("sampling_strategy", smote))
        return f"{smote._steps(y)},{cleaner._steps(y)}"

    def _seed(self) -> int:
        return SMOTE(random_state=self._agreed("random_state", self.smote))._seed()

    def _threads(self) -> int | None:
        return TomekLinks(n_jobs=self._agreed("n_jobs", getattr(self, self._cleaner[0])))._threads()

    def _part(self, name: str, kind: type[Sampler]) -> Sampler | None:
        part: Sampler | None = getattr(self, name)
        if part is None:
            return None
        if not isinstance(part, kind):
            raise InvalidArgumentError(
                f"{name} must be a {kind.__module__}.{kind.__name__}, "
                f"not a {type(part).__module__}.{type(part).__name__}"
            )
        for option in ("scale", "server"):
            if self._agreed(option, part) != getattr(self, option):
                raise InvalidArgumentError(f"set {option} on {type(self).__name__}, not on {name}")
        return part

    def _agreed(self, option: str, part: Sampler | None) -> Any:
        """An option that may be set here or on a part, but not to two different values."""
        default, own = getattr(_SmoteThenClean, option), getattr(self, option)
        theirs = getattr(part, option, default)
        if default not in (own, theirs) and own != theirs:
            raise InvalidArgumentError(
                f"{option} is {own!r} on {type(self).__name__} but {theirs!r} on its "
                f"{type(part).__name__}; set it once"
            )
        return own if theirs == default else theirs


class SMOTEENN(_SmoteThenClean):
    """Runs SMOTE, then EditedNearestNeighbours on every class."""

    enn: EditedNearestNeighbours | None = None

    _cleaner: ClassVar[tuple[str, type[Sampler]]] = ("enn", EditedNearestNeighbours)


class SMOTETomek(_SmoteThenClean):
    """Runs SMOTE, then TomekLinks on every class."""

    tomek: TomekLinks | None = None

    _cleaner: ClassVar[tuple[str, type[Sampler]]] = ("tomek", TomekLinks)


class SMOTEIPF(OverSampler, method="smote_ipf"):
    """Runs SMOTE, then IterativePartitioningFilter on every class. Not in imbalanced-learn."""

    k_neighbors: int = 5
    n_parts: int = 9
