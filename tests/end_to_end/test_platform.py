"""One short pass through what differs between systems: mapped files, renaming, locks, encodings and child processes."""

import corpora

import driftgraph


def test_a_study_is_built_grown_and_queried_in_a_folder_with_an_awkward_name(texts, tmp_path, cli):
    study, file = tmp_path / "étude 語", tmp_path / "textes été.csv"
    texts[:-5].to_csv(file, index=False, encoding="utf-8-sig")
    cli("run", study, file, "--period", "decade", "--dimensions", 20)
    with driftgraph.run(study, texts[-5:], add=True) as grown:
        assert grown.info()["documents"] == len(texts)
        assert grown.changes(1)["word"][0] == "mouse"
        assert set(grown.cypher("word_neighbors", {"word": "mouse"})["neighbor"]) & set(corpora.TOPICS[1])
    assert cli("concordance", study, "mouse", "--top", 1, "--format", "json")[0]["target"].lower() == "mouse"
