"""What is in a text but not of it."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from ingest.writers import pdf, save
from reading import read

CLEANED = {
    "I don&#x27;t like caf&eacute;s &amp;amp; AT&T&unknown;": "I don't like cafés & AT&T&unknown;",
    "<o:p>Gr<b>ö</b>ße</o:p><jats:italic>x</jats:italic><!-- note --><style>p {a: b}</style>": "Größe\n\nx",
    "&lt;p&gt;One&lt;br&gt;Two": "One\nTwo",
    "dixit <et> 3 < 4 > 2 <a friend>": "dixit <et> 3 < 4 > 2 <a friend>",
    "\x1b[1;31mRed\x1b[0m words": "Red words",
    "Thanks. (Applause.) Yes [laughter] no (Beifall bei der SPD)": "Thanks.  Yes  no",
    "(laughter is the best cure) (Laughter in the Dark)": "(laughter is the best cure) (Laughter in the Dark)",
    "It works. © 2001 A Press Ltd. All rights reserved.": "It works.",
    r"b'It\xe2\x80\x99s here'": "It’s here",
}


@pytest.mark.parametrize("text", CLEANED)
def test_only_the_text_is_kept(text):
    assert read([(1900, text)]).texts == [CLEANED[text]]


@given(st.text("abXY 12.,;:!?'\"\n-()", min_size=1).map(lambda text: f"Go {text} on."))
def test_plain_text_is_kept_as_it_is(text):
    assert read([(1900, text)]).texts == [text]


def test_placeholders_are_empty_texts():
    found = read([(1900, text) for text in ("[deleted]", "[removed]", "NA", "[No abstract available]", "None of it.")])
    assert (found.texts, found.counted("Empty texts")) == (["None of it."], 4)


def test_colour_codes_do_not_make_a_file_binary(tmp_path):
    assert read(save(tmp_path, {"1900.txt": "\x1b[31mRed\x1b[0m \x1b[32mgreen\x1b[0m"})).texts == ["Red green"]


def test_gutenbergs_frame_and_number_are_neither_text_nor_date(tmp_path):
    book = (
        "The Project Gutenberg EBook of Tales\n\nAuthor: A. Writer\nRelease Date: 1998 [EBook #1400]\n\n"
        "*** START OF THIS PROJECT GUTENBERG EBOOK TALES ***\n\nProduced by Some Volunteers\n\n\nThe tale.\n\n"
        "End of the Project Gutenberg EBook of Tales\n\n*** END OF THIS PROJECT GUTENBERG EBOOK TALES ***\nTerms."
    )
    found = read(save(tmp_path, {"1400.txt": book, "1861.txt": book}))
    assert (found.dates, found.texts, found.fields[0]["author"]) == (["1861"], ["The tale."], "A. Writer")


def test_a_word_is_whole_across_a_page_and_a_pdf_loses_its_running_heads(tmp_path):
    pages = [[f"The Gazette {number}", f"{word} was a govern-", f"ment {word}."] for number, word in enumerate("ABC")]
    found = read(save(tmp_path, {"1850.txt": "A news-\n\n12 THE GAZETTE\n\npaper, and more.", "1900.pdf": pdf(*pages)}))
    assert found.texts[0] == "A newspaper,\n\n12 THE GAZETTE\n\n and more."
    assert found.texts[1].startswith("A was a govern-\nment A.\nB was")


def test_a_download_from_nexis_uni_is_split_into_its_articles(tmp_path):
    article = "{0} news\nThe Paper\nMay 6, {1} Friday\nCopyright {1} A Press\nByline: A. Writer\nBody\n{0} text.\n"
    ending = "Classification\nLanguage: ENGLISH\nLoad-Date: June 1, 2017\nEnd of Document\n"
    found = read(
        save(tmp_path, {"2023.txt": ending.join([article.format("Old", 1995), article.format("New", 2005), ""])})
    )
    assert (found.dates, found.texts) == (["1995-05-06", "2005-05-06"], ["Old text.", "New text."])
    assert found.fields[0] == {"byline": "A. Writer", "title": "Old news", "source": "The Paper"}
