"""Writes a frame with `year` and `text` in every format that is read."""

import io
import json
import tarfile
import zipfile
from html import escape

import docx
import pandas as pd
import pyreadstat
import rdata

from driftgraph.ingest.archives import zstd


def tokens_by_sentence(text):
    return [[word.strip(",;“”") or "," for word in sentence.split()] + ["."] for sentence in text.split(".")[:-1]]


def token_lines(text, line):
    return "".join(line(word, at) + "\n" for words in tokens_by_sentence(text) for at, word in enumerate(words))


def conllu(year, text, line="{at}\t{word}\t_\t_\t_\t_\t_\t_\t_\t_\n"):
    blocks = [
        f"# sent_id = {number}\n" + "".join(line.format(at=at, word=word) for at, word in enumerate(words, 1))
        for number, words in enumerate(tokens_by_sentence(text))
    ]
    return f"# newdoc id = d\n# meta::date = {year}\n" + "\n".join(blocks) + "\n"


def vertical(year, text, line="{word}\tX\t{word}\n"):
    sentences = ("".join(line.format(word=escape(w, False)) for w in words) for words in tokens_by_sentence(text))
    return f'<text title="a & b" date="{year}">\n' + "".join(f"<s>\n{each}</s>\n" for each in sentences) + "</text>\n"


def tei_file(header, body, root='TEI xmlns="http://www.tei-c.org/ns/1.0"'):
    return f"<{root}><teiHeader>{header}</teiHeader><text><body>{body}</body></text></{root.split()[0]}>"


def tei_header(year):
    return (
        "<fileDesc><publicationStmt><date>2021</date></publicationStmt>"
        f'<sourceDesc><bibl><date when="{year}"/></bibl></sourceDesc></fileDesc>'
    )


def tei(year, text, *root):
    return tei_file(tei_header(year), f"<p>{escape(text)}<note>An editor's note.</note></p>", *root)


def tagged_tei(year, text):
    sentences = (
        "".join(f'<w lemma="{escape(word)}">{escape(word)}</w>' for word in words[:-1])
        for words in tokens_by_sentence(text)
    )
    return tei_file(tei_header(year), "".join(f"<s>{each}<pc>.</pc></s>" for each in sentences))


def alto(year, text):
    strings = "<SP/>".join(f'<String CONTENT="{escape(word)}"/>' for word in text.split())
    return (
        '<alto xmlns="http://www.loc.gov/standards/alto/ns-v4#"><Layout><Page><TopMargin><TextBlock><TextLine>'
        '<String CONTENT="Gazette"/></TextLine></TextBlock></TopMargin>'
        f"<PrintSpace><TextBlock><TextLine>{strings}</TextLine></TextBlock></PrintSpace></Page></Layout></alto>"
    )


def page(year, text):
    return (
        f'<!DOCTYPE html><html><head><title>Site</title><meta property="article:published_time" content="{year}">'
        f"<script>var hidden = 1;</script></head><body><nav>Home</nav><p>{escape(text)}</p></body></html>"
    )


def zipped(files):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()


def tarred(files, packing="gz"):
    data = io.BytesIO()
    with tarfile.open(fileobj=data, mode=f"w:{packing}") as archive:
        for name, content in files.items():
            member = tarfile.TarInfo(name)
            member.size = len(content.encode())
            archive.addfile(member, io.BytesIO(content.encode()))
    return data.getvalue()


def epub(year, text):
    first, dot, rest = text.partition(".")
    package = (
        '<package xmlns="http://www.idpf.org/2007/opf"><manifest><item id="b" href="b.xhtml"/>'
        '<item id="a" href="z%201.xhtml"/></manifest><spine><itemref idref="a"/><itemref idref="b"/></spine></package>'
    )
    chapter = "<html><head><title/></head><body><p>{}</p></body></html>"
    return zipped(
        {
            "META-INF/container.xml": '<container><rootfile full-path="book/a.opf"/></container>',
            "book/a.opf": package,
            "book/b.xhtml": chapter.format(escape(rest)),
            "book/z 1.xhtml": chapter.format(escape(first + dot)),
        }
    )


def word(year, text):
    document, data = docx.Document(), io.BytesIO()
    document.add_paragraph(text[:3]).add_run(text[3:]).bold = True
    document.save(data)
    return data.getvalue()


def rich_text(year, text):
    body = "".join(c if c.isascii() and c not in "\\{}" else f"\\u{ord(c)}?" for c in text)
    return r"{\rtf1\ansi{\fonttbl{\f0 Times;}}{\info{\creatim\yr2020}}" + body + r"\par}"


def pdf(*pages):
    """Each page is a list of lines in Windows-1252."""
    font = b"<</Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding/WinAnsiEncoding>>"
    kids = " ".join(f"{4 + 2 * at} 0 R" for at in range(len(pages)))
    objects = [b"<</Type/Catalog/Pages 2 0 R>>", f"<</Type/Pages/Count {len(pages)}/Kids[{kids}]>>".encode(), font]
    for lines in pages:
        shown = "".join(f"<{line.encode('cp1252', 'replace').hex()}> Tj T* " for line in lines)
        stream = f"BT /F1 10 Tf 12 TL 20 800 Td {shown}ET"
        about = f"/MediaBox[0 0 9000 850]/Resources<</Font<</F1 3 0 R>>>>/Contents {len(objects) + 2} 0 R"
        objects.append(f"<</Type/Page/Parent 2 0 R{about}>>".encode())
        objects.append(f"<</Length {len(stream)}>>\nstream\n{stream}\nendstream".encode())
    data, offsets = b"%PDF-1.4\n", ""
    for number, content in enumerate(objects, 1):
        offsets += f"{len(data):010} 00000 n \n"
        data += b"%d 0 obj\n%b\nendobj\n" % (number, content)
    size = len(objects) + 1
    trailer = f"trailer\n<</Size {size}/Root 1 0 R>>\nstartxref\n{len(data)}\n%%EOF"
    return data + f"xref\n0 {size}\n0000000000 65535 f \n{offsets}{trailer}".encode()


def nexis(year, text):
    return f"\n  1 of 1 DOCUMENTS\n\n  The Paper\n\n  May 3, {year}\n\nNews\n\nLENGTH: 9 words\n\n{text}\n\nUPDATE: 0"


def _as_lines(year, text):
    return "\n".join(map(" ".join, tokens_by_sentence(text)))


def _openchj(year, text):
    return token_lines(text, lambda w, at: f"d\tc\t0\t0\t{'I' if at else 'B'}\t{w}\t{w}" + "\tx" * 6)


# name: (file name, content, options), for formats with a file a text
FILES = {
    "text": ("{year}-{at}.txt", lambda year, text: text, {}),
    "folders": ("{year}/text{at}.txt", lambda year, text: text, {}),
    "markdown": ("a{at}.md", lambda year, text: f"---\ntitle: A\ndate: {year}\n---\n{text}", {}),
    "lines": ("{year}_{at}.txt", _as_lines, {"input_format": "lines"}),
    "tei5": ("a{at}.xml", tei, {}),
    "tei4": ("a{at}.xml", lambda year, text: tei(year, text, "TEI.2"), {}),
    "tagged tei": ("a{at}.xml", tagged_tei, {}),
    "alto": ("{year}/{at}.xml", alto, {}),
    "conllu": ("a{at}.conllu", conllu, {}),
    "conllu plus": (
        "a{at}.conllup",
        lambda year, text: "# global.columns = ID NE FORM\n" + conllu(year, text, "{at}\tO\t{word}\n"),
        {},
    ),
    "vertical": ("a{at}.vrt", vertical, {}),
    "korp": (
        "a{at}.vrt",
        lambda y, t: (
            "<!-- #vrt positional-attributes: ref word lemma/ -->\n" + vertical(y, t, "1\t{word}\t|{word}|b|\n")
        ),
        {},
    ),
    "coha": ("fic_{year}_{at}.txt", lambda year, text: f"@@77 <p> {text} @ @ @ @ @ @ @ @ @ @", {}),
    "wlp": (
        "fic_{year}_{at}.wlp",
        lambda y, text: token_lines(text, lambda w, _: f"{w}\t{w}\tnn1"),
        {"columns": "coha"},
    ),
    "openchj": ("{year}_{at}.txt", _openchj, {}),
    "columns": (
        "a{at}.tsv",
        lambda year, text: "When\tWord\n" + token_lines(text, lambda w, _: f"{year}\t{w}"),
        {"columns": "form=word,date=when"},
    ),
    "html": ("a{at}.html", page, {}),
    "epub": ("{year}-{at}.epub", epub, {}),
    "docx": ("{year}-{at}.docx", word, {}),
    "rtf": ("{year}-{at}.rtf", rich_text, {}),
    "pdf": ("{year}-{at}.pdf", lambda year, text: pdf(text.splitlines()), {}),
    "nexis": ("download{at}.txt", nexis, {}),
}


def _rows(texts):
    return texts.to_dict("records")


def _pages(texts, path):
    pages = ({"data": [row], "includes": {"users": [{"text": "Bio"}]}, "message": "ok"} for row in _rows(texts))
    path.write_text("\n".join(map(json.dumps, pages)))


def _named(texts):
    return {f"{row['year']}/n{at}.txt": row["text"] for at, row in enumerate(_rows(texts))}


TABLES = {
    "a.csv": lambda t, path: t.to_csv(path, index=False),
    "a.tsv": lambda t, path: t.to_csv(path, index=False, sep="\t"),
    "bars.csv": lambda t, path: t.to_csv(path, sep="|"),
    "a.xlsx": lambda t, path: t.to_excel(path, index=False, startrow=2),
    "a.parquet": lambda t, path: t.to_parquet(path),
    "binary.parquet": lambda t, path: t.assign(text=[text.encode() for text in t["text"]]).to_parquet(path),
    "a.json": lambda t, path: t.to_json(path, orient="records", indent=1),
    "columns.json": lambda t, path: t.reset_index(drop=True).to_json(path),
    "index.json": lambda t, path: t.to_json(path, orient="index"),
    "split.json": lambda t, path: t.to_json(path, orient="split"),
    "table.json": lambda t, path: t.to_json(path, orient="table"),
    "a.jsonl": lambda t, path: t.to_json(path, orient="records", lines=True),
    "no suffix": lambda t, path: t.to_json(path, orient="records", lines=True),
    "pages.jsonl": _pages,
    "a.jsonl.zst": lambda t, path: path.write_bytes(zstd.compress(t.to_json(orient="records", lines=True).encode())),
    "a.zip": lambda t, path: path.write_bytes(zipped(_named(t))),
    "a.tar.gz": lambda t, path: path.write_bytes(tarred(_named(t))),
    "a.dta": lambda t, path: t.to_stata(path, write_index=False, version=118),
    "a.sav": lambda t, path: pyreadstat.write_sav(t.astype({"text": object}), str(path)),
    "a.rds": lambda t, path: rdata.write_rds(path, t.astype({"text": "string[python]"}).reset_index(drop=True)),
}
TEXTS = pd.DataFrame({"year": [1850, 1900], "text": ["Café near; the “river”. Déjà vu.", "A mouse, naïve. It ran."]})


def save(folder, files):
    """Write {relative path: text or bytes}, and return the folder."""
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return folder


def write(texts, name, folder):
    """The path that holds the texts in this format, and the options that it needs."""
    if name in TABLES:
        TABLES[name](texts, folder / name)
        return folder / name, {}
    pattern, content, options = FILES[name]
    pairs = enumerate(zip(texts["year"], texts["text"], strict=True))
    files = {pattern.format(year=year, at=f"n{at}"): content(year, text) for at, (year, text) in pairs}
    return save(folder / "texts", files), options
