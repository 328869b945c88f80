"""Files with a token a line, against annotations that are put together a token at a time."""

import tempfile
from pathlib import Path
from unittest.mock import patch

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from ingest.writers import save
from reading import read

from driftgraph.errors import InputError
from driftgraph.ingest.documents import read_documents
from driftgraph.ingest.formats import grid
from driftgraph.ingest.formats.tokens import space_before
from driftgraph.ingest.options import Reading
from driftgraph.ingest.records import Annotation, Report, form_of

FORMS = st.sampled_from(["a", "Größe", "'s", ",", "本", "x y", "n't", "#", "<", "&"])
# A token is its form, its lemma, and whether it is glued to the one before.
SENTENCES = st.lists(st.tuples(FORMS, st.sampled_from(["one", "zwölf"]), st.booleans()), min_size=1, max_size=5)
DOCUMENTS = st.lists(st.lists(SENTENCES, min_size=1, max_size=3), min_size=1, max_size=3)


def conllu(year, sentences):
    glued = iter([token[2] for sentence in sentences for token in sentence][1:])
    lines = [f"# newdoc id = {year}"]
    for sentence in sentences:
        for at, (form, lemma, _) in enumerate(sentence, 1):
            lines.append(f"{at}\t{form}\t{lemma}\t_\tN\t_\t_\t_\t_\t{'SpaceAfter=No' if next(glued, False) else '_'}")
        lines.append("")
    return "\n".join(lines) + "\n"


def vertical(year, sentences):
    def line(form, lemma, glued):
        return "<g/>\n" * glued + f"{form.replace('&', '&amp;').replace('<', '&lt;')}\t{lemma}\tN\n"

    return (
        f'<doc year="{year}">\n' + "".join(f"<s>\n{''.join(line(*t) for t in s)}</s>\n" for s in sentences) + "</doc>\n"
    )


def columns(year, sentences):
    return "".join(f"{form}\t{lemma}\tN\t{year}\t{at}\n" for at, s in enumerate(sentences) for form, lemma, _ in s)


FORMATS = {
    "a.conllu": (conllu, None, lambda form, glued: "" if glued else " "),
    "a.vrt": (vertical, "form=1,lemma=2,pos=3", lambda form, glued: "" if glued else space_before(form)),
    "a.txt": (columns, "form=1,lemma=2,pos=3,date=4,sentence=5", lambda form, glued: space_before(form)),
}


def parts(annotation):
    ends = {*annotation.sentence_ends, len(annotation.starts) - 1}
    return annotation.text, annotation.labels, annotation.starts, annotation.lengths, ends


@settings(max_examples=100)
@given(st.sampled_from(list(FORMATS)), DOCUMENTS, st.sampled_from([25, 60, 1 << 20]))
def test_blocks_of_any_size_give_the_tokens_as_written(name, documents, block):
    write, roles, gap = FORMATS[name]
    expected = []
    for sentences in documents:
        annotation = Annotation()
        for sentence in sentences:
            for form, lemma, glued in sentence:
                annotation.add(form, lemma, "N", gap(form, glued))
            annotation.end_sentence()
        expected.append(parts(Annotation.from_bytes(annotation.to_bytes())))
    with tempfile.TemporaryDirectory() as folder, patch.object(grid, "BLOCK_BYTES", block):
        path = save(Path(folder), {name: "".join(write(1900 + at, each) for at, each in enumerate(documents))})
        found = list(read_documents([path / name], Reading(columns=roles), Report()))
    assert [parts(document.record.content) for document in found] == expected
    assert [document.date.start for document in found] == [1900 + at for at in range(len(documents))]


def row(*cells):
    return "\t".join([*cells, *"_" * (10 - len(cells))]) + "\n"


def test_a_contraction_is_written_once_and_counts_as_its_words(tmp_path):
    text = row("1", "Geh", "gehen") + row("2-3", "zum") + row("2", "zu") + row("3", "dem", "der") + row("3.1", "x")
    (document,) = read_documents([save(tmp_path, {"1900.conllu": text + row("4", "Tor")})], Reading(), Report())
    content = document.record.content
    assert (content.text, [form_of(label)[1] for label in content.labels.decode().splitlines()]) == (
        b"Geh zum Tor",
        ["gehen", "zu", "der", ""],
    )
    assert (list(content.starts), list(content.lengths)) == ([0, 4, 4, 8], [3, 3, 3, 3])


def test_sentences_with_dates_of_their_own_are_documents(tmp_path):
    dated = [(1700, "a"), (1700, "b"), (1900, "c")]
    files = {
        "a.conllu": "".join(f"# sent_id = 1\n# year = {year}\n{row('1', form)}\n" for year, form in dated),
        "b.vrt": "<text>\n" + "".join(f'<s date="{year}">\n{form}\tN\n</s>\n' for year, form in dated) + "</text>\n",
    }
    for name in files:
        found = read(save(tmp_path, files) / name)
        assert (found.dates, found.texts) == (["1700", "1900"], ["a b", "c"])


def test_korps_span_of_dates_is_read(tmp_path):
    text = '<text datefrom="18500101" dateto="18501231">\na\tN\n</text>\n'
    text += '<text datefrom="19000304" dateto="19000304">\nb\tN\n'
    assert read(save(tmp_path, {"a.vrt": text})).dates == ["1850", "1900-03-04"]


def test_a_line_with_other_columns_is_refused_by_its_number(tmp_path):
    with pytest.raises(InputError, match="line 3 is not CoNLL-U"):
        read(save(tmp_path, {"1900.conllu": "# text = a\n" + row("1", "a") + "2\tb\n"}))
