import pytest

from tests.archives.world import build


@pytest.fixture
def world(db, tmp_path):
    return build(tmp_path)
