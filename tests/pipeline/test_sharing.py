"""A shared copy answers like its study, and holds no text and no path."""

import shutil

import lookalikes
import pandas as pd
import pytest
from studies import QUICK, small_texts

import driftgraph
from driftgraph.errors import InputError, LackingError, StudyError
from driftgraph.pipeline.commands.sharing import _Redaction
from driftgraph.present.methods import methods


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


def everything_told(path):
    """Every file of a study as text, with its tables unpacked."""
    files = [file for file in path.rglob("*") if file.is_file()]
    tables = [pd.read_parquet(file).to_csv() for file in files if file.suffix == ".parquet"]
    return "".join([*tables, *(file.read_bytes().replace(b"\0", b"").decode(errors="ignore") for file in files)])


def test_groups_the_subset_and_excluded_phrases_go_along_only_when_asked(tmp_path, cli):
    texts = lookalikes.texts()
    texts = texts.assign(patient=[("Adeline", "Bertram")[row % 2] for row in range(len(texts))], ward="Oncology")
    secrets = {"groups": "Adeline", "where": "Oncology", "exclusions": "budget repair"}
    with driftgraph.run(tmp_path / "s", texts, where="ward=Oncology", epochs=1, **QUICK) as own:
        own.corrections.exclude("budget repair")
        own.groups("patient")
        listed = cli("share", tmp_path / "s", tmp_path / "public")
        stored = everything_told(tmp_path / "public")
        assert [secret for secret in secrets.values() if secret in stored or secret in listed] == []
        assert all(f"unless you give --include {name}" in listed for name in secrets) and "(patient, ward)" in listed
        with driftgraph.Study(tmp_path / "public") as shared:
            assert shared.changes(None).drop(columns="because").equals(own.changes(None).drop(columns="because"))
            assert shared.word("repair")["because"] == "“…”: 50% of later uses"
            assert shared.word("cash")["because"] == own.word("cash")["because"]
            told = shared.ask(methods, "1")
            assert "Only texts with a withheld condition" in told and "excluded the uses in “withheld phrase 1”" in told
        for name, secret in secrets.items():
            listed, stored = "".join(own.share(tmp_path / name, name)), everything_told(tmp_path / name)
            assert [each for each in secrets.values() if each in stored] == [secret] and secret in listed
        with pytest.raises(InputError, match="Choose from: groups"):
            own.share(tmp_path / "all", "texts")


@pytest.mark.parametrize(
    ("quotation", "is_withheld"),
    [
        ("【记录：患者艾滋病】", True),
        ("患者", False),
        ("Mrs SMITH's case", True),
        ("the blacksmith", False),
        ("x_smith", True),
    ],
)
def test_a_quotation_is_withheld_if_it_has_an_excluded_word_in_any_script(quotation, is_withheld):
    assert (_Redaction(frozenset({"艾滋病", "smith"})).quotation(quotation) == "…") == is_withheld


def test_a_copy_of_a_study_of_vectors_names_no_folder(reference, tmp_path):
    (inputs := tmp_path / "private-folder").mkdir()
    for file in reference.export(tmp_path / "out", "vectors"):
        shutil.copy(file, inputs)
    (inputs / "training.log").write_text("done")
    with driftgraph.run(tmp_path / "s", inputs) as own:
        assert "private-folder" in "".join(own.info()["warnings"])
        own.share(tmp_path / "public")
    assert "private-folder" not in everything_told(tmp_path / "public")
