"""TEI's many dates and editorial marks, and ParlaMint in its formats."""

import pytest
from ingest.writers import save, tei_file, tei_header
from reading import encode, read, sentences_of

from driftgraph.errors import InputError


def source(inside, published=""):
    return f"<fileDesc><publicationStmt>{published}</publicationStmt><sourceDesc>{inside}</sourceDesc></fileDesc>"


def made(date):
    return f"<profileDesc><creation>{date}</creation></profileDesc>"


EDITION = source("<bibl><author>Old</author><editor>New</editor><date>1914</date></bibl>")
HEADERS = {
    "a download": (source("<url>x</url><date>2022-03-01</date>", "<date>1953-05-06</date>"), "1953-05-06"),
    "a download in words": (source("<p>Of <date>1850</date>, retrieved <date>1840</date></p>"), "1850"),
    "an access": (source('<bibl><date type="accessed">2022</date><date>1850</date></bibl>'), "1850"),
    "a birth": (source("<bibl><author>A <date>1749-1832</date></author><date>1808</date></bibl>"), "1808"),
    "a journal's editor": (source("<bibl><editor>An Editor</editor><date>1823</date></bibl>"), "1823"),
    "writing before an edition": (EDITION + made('<date when="0850"/>'), "850"),
    "years BC": (made('<date notBefore="-0106" notAfter="-0043"/>'), "106 BC-43 BC"),
    "a day BC": (made('<date when="-0044-03-15"/>'), "44 BC"),
    "an XInclude": (tei_header(1850) + '<include xmlns="http://www.w3.org/2001/XInclude" href="b.xml"/>', "1850"),
}


@pytest.mark.parametrize("kind", HEADERS)
def test_the_header_gives_the_time_of_writing(tmp_path, kind):
    header, label = HEADERS[kind]
    assert read(save(tmp_path, {"a.xml": tei_file(header, "<p>Words.</p>")})).dates == [label]


def test_a_modern_edition_dates_nothing(tmp_path):
    with pytest.raises(InputError, match=r"No text has a date.*editor's edition.*1914"):
        read(save(tmp_path, {"a.xml": tei_file(EDITION, "<p>Words.</p>")}))


def test_a_corpus_dates_the_texts_that_have_no_date(tmp_path):
    texts = tei_file("", "<p>One.</p>", "TEI") + tei_file(tei_header(1900), "<p>Two.</p>", "TEI")
    corpus = f"<teiCorpus><teiHeader>{made('<date>1850</date>')}</teiHeader>{texts}</teiCorpus>"
    assert read(save(tmp_path, {"a.xml": corpus})).dates == ["1850", "1900"]


def test_dated_entries_are_documents_unless_they_are_a_novels(tmp_path):
    entries = "".join(
        f'<div><dateline><date when="{year}-03-01"/></dateline><p>Rain again.</p></div>' for year in (1790, 1835)
    )
    diary = read(save(tmp_path, {"a.xml": tei_file(tei_header(1904), f"<head>Preface</head><div>{entries}</div>")}))
    assert (diary.dates, diary.counted("Texts without a date")) == (["1790-03-01", "1835-03-01"], 1)
    assert read(save(tmp_path, {"a.xml": tei_file(made("<date>1897</date>"), entries)})).dates == ["1897"]


def test_an_anthologys_texts_and_entries_that_open_with_a_date_are_dated(tmp_path):
    texts = '<text><front><docDate when="1790"/></front><body><p>One.</p></body></text>'
    texts += '<text><body><div><p> <date when="1835"/>Two, of <date when="1066"/>.</p></div></body></text>'
    assert read(save(tmp_path, {"a.xml": f"<TEI><text><group>{texts}</group></text></TEI>"})).dates == ["1790", "1835"]


BODIES = {
    '<p xml:id="a">One.</p><p xml:id="a">Two.</p><p xml:id="3"/>': ["one", "two"],
    '<p>The old <w lemma="mill">mills</w> stood there.</p>': ["the old mills stood there"],
    '<s><w lemma="be">Was</w> it <w lemma="so">so</w><pc>?</pc></s><s><w lemma="no">No</w></s>': ["be it so", "no"],
    "<p><w lemma=''><choice> <orig>vp</orig> <reg>up</reg> </choice></w> <w lemma='go'>goes</w></p>": ["vp go"],
    "<p><w><choice><sic>teh</sic><corr>the</corr></choice></w><w>end</w></p>": ["the end"],
    '<s><w>zum<w norm="zu" lemma="zu"/><w norm="dem" lemma="der"/></w></s>': ["zu der"],
    '<p>We st<gap extent="1 letter"><desc>•</desc></gap>ay in<gap extent="2 words"/>here <gap/> now</p>': [
        "we in here now"
    ],
    '<p>fa<g ref="char:EOLhyphen"/>\n<pb/>ther, mo-\n<lb break="no"/>ther, sis¬<lb/>ter.</p>': ["father mother sister"],
    '<sp><p>Yes <kinesic><desc>Noise</desc></kinesic>sir.</p><stage type="interjection">Cheers</stage></sp>': [
        "yes sir"
    ],
    "<sp><speaker>Prince</speaker><stage>alone</stage><p>Ah.</p></sp>": ["alone", "ah"],
}


@pytest.mark.parametrize("body", BODIES)
def test_the_body_gives_the_authors_words(tmp_path, body):
    save(tmp_path, {"in/1900.xml": tei_file("", body)})
    assert sentences_of(encode(tmp_path, tmp_path / "in")) == BODIES[body]


def test_a_declared_encoding_is_believed_unless_the_file_was_saved_anew(tmp_path):
    text = '<?xml version="1.0" encoding="ISO-8859-15"?>' + tei_file("", "<p>Œuf</p>")
    assert read(save(tmp_path, {"1900.xml": text.encode("latin9"), "1901.xml": text})).texts == ["Œuf", "Œuf"]


def test_a_dtd_is_never_opened(tmp_path):
    dtd = save(tmp_path, {"a.dtd": "broken <<"}) / "a.dtd"
    text = f'<!DOCTYPE TEI.2 SYSTEM "{dtd.as_uri()}">' + tei_file("", "<p>Caf&eacute;</p>", "TEI.2")
    assert read(save(tmp_path, {"1900.xml": text}) / "1900.xml").texts == ["Café"]


SITTING = "2016/ParlaMint-XX_2016-03-01"
TABLE = "ID\tDate\tBody\tSpeaker_name\tSpeaker_party\n"
TABLE += "u1\t2016-03-01\tHouse\tAnn Lee\tRed\nu2\t2016-03-01\tHouse\tBo Yu\t-\n"
SPEECHES = '<u who="#ann"><seg>We agree.</seg></u><note>Pause</note><u who="#bo"><seg>Never.</seg></u>'
PARLAMINT = {
    "TEI": {
        f"{SITTING}.xml": tei_file(tei_header("2016-03-01"), SPEECHES),
        "ParlaMint-XX.xml": '<teiCorpus><teiHeader/><include href="x"/></teiCorpus>',
        "ParlaMint-XX-listOrg.xml": '<listOrg><org xml:id="r" role="politicalParty"><orgName full="yes">Reds</orgName>'
        '<orgName full="abb">Red</orgName></org><org xml:id="b" role="politicalParty"/></listOrg>',
        "ParlaMint-XX-listPerson.xml": '<listPerson><person xml:id="ann"><persName><forename>Ann</forename><surname>Lee'
        '</surname></persName><affiliation ref="#b" to="2010"/><affiliation ref="#r" from="2011"/></person>'
        '<person xml:id="bo"><persName>Bo Yu</persName></person></listPerson>',
    },
    "txt": {
        f"{SITTING}.txt": "u1\tWe agree. [[Noise]]\nu2\tNever.\n",
        f"{SITTING}-meta.tsv": TABLE,
        f"{SITTING}-meta-en.tsv": TABLE,
    },
    "conllu": {
        f"{SITTING}.conllu": "".join(
            f"# newdoc id = {name}\n1\t{words}" + "\t_" * 8 + "\n\n"
            for name, words in (("u1", "We agree."), ("u2", "Never."))
        ),
        f"{SITTING}-meta.tsv": TABLE,
    },
}


@pytest.mark.parametrize("kinds", [["TEI"], ["txt"], ["conllu"], ["TEI", "txt", "conllu"]])
def test_parlamint_gives_each_speech_once_with_its_speaker_and_party(tmp_path, kinds):
    for kind in kinds:
        save(tmp_path / f"ParlaMint-XX.{kind}", PARLAMINT[kind])
    found = read(tmp_path)
    assert (found.dates, found.texts) == (["2016-03-01"] * 2, ["Never.", "We agree."])
    assert [(each["speaker"], each.get("party")) for each in found.fields] == [("Bo Yu", None), ("Ann Lee", "Red")]
