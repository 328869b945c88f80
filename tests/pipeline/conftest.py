import pytest


@pytest.fixture(autouse=True)
def one_thread(monkeypatch):
    """These tests build hundreds of tiny studies, on which threads only cost time. Those end to end use all cores."""
    monkeypatch.setenv("DRIFTGRAPH_THREADS", "1")
