import pytest

from pcareport.methods.ranking.fit import sampling


@pytest.fixture
def few_refits(monkeypatch):
    monkeypatch.setattr(sampling, "MOST_REFITS", 80)
