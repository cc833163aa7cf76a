import pytest

from tests.table.conftest import hosted

FIGURES = {
    "brakka": {"name": "Brakka", "fierce": 3, "primal": 2, "presence": 2},
    "ilse": {"name": "Ilse", "primal": 3, "presence": 1},
    "wolf": {"name": "Wolf", "fierce": 2, "max_health": 20, "max_willpower": 2, "resolve": 8, "speed": 7},
}


@pytest.fixture
def gm(tmp_path):
    yield from hosted(tmp_path, "acid-age", FIGURES)


@pytest.fixture
def fight(gm):
    """Brakka acts, then Ilse, then the wolf."""
    gm.play("start-encounter", [7, 7, 7, 1, 1])
    return gm
