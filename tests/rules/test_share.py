import pytest
from scipy.stats import binomtest

from suffice.rules.share import Share


@pytest.mark.parametrize(("count", "total"), [(0, 1), (0, 20), (7, 20), (20, 20), (281, 370)])
def test_interval_is_wilsons(count, total):
    assert Share(count, total).interval == pytest.approx(binomtest(count, total).proportion_ci(method="wilson"))


def test_difference_matches_newcombes_worked_example():
    assert Share(56, 70).minus(Share(48, 80)) == pytest.approx((0.0524, 0.3339), abs=1e-4)


def test_no_images_give_no_value():
    assert Share(0, 0).to_json() == {"count": 0, "total": 0, "value": None, "interval": [0, 1]}
