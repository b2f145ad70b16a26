import os
from pathlib import Path

import pytest

import suffice  # noqa: F401  (turns the libraries' telemetry off before a test imports them)

os.environ.setdefault("OMP_NUM_THREADS", "1")


@pytest.fixture(scope="session")
def shared():
    """The folder of real photos, models and score tables beside the checkout."""
    folder = Path(__file__).resolve().parents[2] / "shared"
    if not folder.is_dir():
        pytest.skip("the shared data is not beside this checkout")
    return folder
