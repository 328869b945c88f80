"""A shared copy answers like its study, and holds no text and no path."""

import pandas as pd
import pytest
from studies import QUICK, small_texts

import driftgraph
from driftgraph.errors import LackingError, StudyError


def test_a_shared_study_is_read_without_its_texts(tmp_path, cli):
    texts = pd.concat([small_texts(), pd.DataFrame([{"text": "Confidential and undated"}])])
    texts.to_csv(tmp_path / "secret-name.csv", index=False)
    (tmp_path / "spelling.csv").write_text("river,stream\n")
    with driftgraph.run(
        tmp_path / "s", tmp_path / "secret-name.csv", spelling=tmp_path / "spelling.csv", **QUICK
    ) as own:
        own.senses.induce("mouse")
        cli("share", tmp_path / "s", tmp_path / "public")
        stored = b"".join(file.read_bytes() for file in (tmp_path / "public").rglob("*") if file.is_file())
        for secret in (str(tmp_path), "secret-name", texts["text"].iloc[0][:30], texts["title"].iloc[0]):
            assert secret.encode() not in stored
        with driftgraph.Study(tmp_path / "public") as shared:
            assert shared.changes(None).equals(own.changes(None)) and shared.weak_links().equals(own.weak_links())
            assert shared.senses.shares().equals(own.senses.shares())
            story = shared.word("mouse")
            assert story["trajectory"] == own.word("mouse")["trajectory"] and story["examples"] is None
            shared.report(tmp_path / "report.html", top=1)
            with pytest.raises(LackingError, match="shared without them"):
                shared.concordance("mouse")
            with pytest.raises(StudyError, match="cannot be changed"):
                shared.analyze()
    assert "mouse" in cli("word", tmp_path / "public", "mouse")
