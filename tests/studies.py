"""Small studies, and ways to compare two."""

import corpora

import driftgraph

QUICK = {"period": "decade", "dimensions": 8, "min_count": 12, "pooled_start": False}
YEARS = (1910, 1920, 1930, 1940)


def small_texts(seed=0, years=YEARS):
    return corpora.texts(seed, years, documents=16, sentences=6)


def build(path, *inputs, **settings):
    driftgraph.run(path, *inputs, **(settings if settings.get("add") else QUICK | settings)).close()
    return path


def answers(path):
    """What a user would see of a study."""
    with driftgraph.Study(path) as study:
        info = study.info()
        shown = {name: info[name] for name in ("documents", "tokens", "words", "periods", "unit", "within")}
        tables = study.changes(None), study.weak_links(None), study.weak_links(None, "raw")
        return (
            shown,
            *(table.to_json() for table in tables),
            (study.snapshot.stage("findings") / "summary.json").read_bytes(),
        )


def documents(path):
    with driftgraph.Study(path) as study:
        return study.info()["documents"]
