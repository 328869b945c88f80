"""A file of a study that is lost or cut short is named, and made again."""

import shutil

import pytest
from studies import answers, build, small_texts

import driftgraph


@pytest.fixture(scope="module")
def whole(tmp_path_factory):
    """Built from a data frame, so that there is no input to fall back on."""
    return build(tmp_path_factory.mktemp("whole") / "s", small_texts(), control=True)


def spoil(file, how):
    file.unlink() if how == "missing" else file.write_bytes(file.read_bytes()[: file.stat().st_size // 2])


def questions(study):
    yield study.info
    yield study.changes
    yield study.turnover
    yield lambda: study.word("mouse")
    yield lambda: study.dynamics(3)
    yield lambda: study.changes(between=(1910, 1940))


def stages_of_each_kind(path):
    return {stage.name.partition("-")[0]: stage.name for stage in sorted((path / "stages").glob("*-*"))}.values()


def test_each_stage_is_named_when_damaged_and_then_mended(whole, tmp_path):
    expected = answers(whole)
    for number, name in enumerate(stages_of_each_kind(whole)):
        path = shutil.copytree(whole, tmp_path / str(number) / "s")
        file = max((path / "stages" / name).iterdir(), key=lambda file: file.stat().st_size)
        spoil(file, ("missing", "cut")[number % 2])
        with driftgraph.Study(path) as study:
            for question in questions(study):
                try:
                    question()
                except driftgraph.DriftgraphError as error:
                    assert str(file) in str(error) and "driftgraph analyze" in str(error)
            study.analyze()
            assert all(map(study.folder.is_whole, study.snapshot.manifest.stage_names)), name
        assert answers(path) == expected, name


def test_run_mends_too_and_names_the_file(whole, tmp_path, capsys):
    path = shutil.copytree(whole, tmp_path / "s")
    spoil(file := next(path.glob("stages/layers-*/vectors.npy")), "cut")
    with driftgraph.show_progress():
        build(path, small_texts(), control=True)
    assert f"{file} is missing or damaged" in capsys.readouterr().err
    assert file.read_bytes() == (whole / file.relative_to(path)).read_bytes()


def test_an_open_study_follows_a_rebuild(whole, tmp_path):
    with driftgraph.Study(shutil.copytree(whole, tmp_path / "s")) as study:
        assert len(study.word("mouse")["trajectory"]) == 4
        build(tmp_path / "s", add=True, period=20)
        assert len(study.word("mouse")["trajectory"]) == len(study.info()["periods"]) == 2
        assert set(study.concordance("mouse", top=None)["period"]) == {"1910-1929", "1930-1949"}
