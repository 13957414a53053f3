import pytest
from sklearn.datasets import make_classification

SHAPES = [(600, 2, [0.85]), (900, 8, [0.7, 0.2]), (5000, 32, [0.9]), (1500, 12, [0.4, 0.3, 0.2])]


@pytest.fixture(params=SHAPES, ids=str)
def problem(request):
    rows, columns, weights = request.param
    return make_classification(
        rows,
        columns,
        n_informative=max(2, columns // 2),
        n_redundant=columns // 8,
        n_classes=len(weights) + 1,
        n_clusters_per_class=1 if columns < 4 else 2,
        weights=weights,
        flip_y=0.03,
        random_state=rows,
    )
