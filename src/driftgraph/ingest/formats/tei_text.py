"""The author's running text in a TEI body, plain or with its lemmas."""

import re
from collections.abc import Sequence

from lxml import etree

from driftgraph.ingest.formats import markup
from driftgraph.ingest.formats.markup import BLOCK, JOIN, LINE
from driftgraph.ingest.records import Annotation
from driftgraph.ingest.spelling import LOST

# What editors, printers and stenographers added.
_SKIPPED: tuple[str, ...] = (
    "note",
    "fw",
    "speaker",
    "castList",
    "figDesc",
    "del",
    "rdg",
    "formula",
    "teiHeader",
    "desc",
    "skipped",
)
_SKIPPED += ("kinesic", "vocal", "incident", "linkGrp", "spanGrp", "interpGrp", "fs", "am", "surplus", "metamark")
_BLOCKS = (
    "p",
    "head",
    "lg",
    "sp",
    "stage",
    "item",
    "cell",
    "ab",
    "u",
    "s",
    "titlePart",
    "opener",
    "closer",
    "dateline",
)
DIVISIONS = ("div", *(f"div{depth}" for depth in range(8)))
_MARKS = dict.fromkeys((*_BLOCKS, *DIVISIONS, "salute", "signed", "trailer"), BLOCK)
_MARKS |= dict.fromkeys(("l", "lb", "pb", "cb"), LINE) | {"join": JOIN, "space": " "}
_EDGES = markup.Edges(_MARKS)
_UNCHOSEN = ("sic", "abbr", "reg")
_REMARK = re.compile("interjection|applause|reaction|comment")
_WHOLE_WORDS = re.compile("word|line|page|paragraph|span|chunk")
_STRAY_LOSS = re.compile(rf"{LOST}(?<![\w{LOST}]{LOST}){LOST}*+(?![\w{LOST}])")
_UNTAGGED_WORD = re.compile(r"(\s*)(\w+(?:['’-]\w+)*|[^\w\s])")
_LEAST_TAGGED = 0.5


def _choose(choice: etree._Element) -> None:
    """Keep one reading: the corrected, the expanded or the original one, or else the first."""
    kept = next((each for each in choice if each.tag not in _UNCHOSEN), None)
    choice.text = None
    for each in choice:
        each.tail = None
        if each is not kept and len(choice) > 1:
            each.tag = "skipped"


def prepare(body: etree._Element) -> None:
    """Take out of the tree what is not the text, and turn breaks and gaps inside words into marks."""
    for element in body.iter("choice", "lb", "pb", "cb", "g", "gap", "stage", "u"):
        tag = element.tag
        if tag == "choice":
            _choose(element)
        elif tag == "gap":
            # The letters on both sides of an illegible one must not become a word: st<gap/>ay is not "stay".
            extent = element.get("extent", "") + element.get("unit", "")
            element.text = " " if _WHOLE_WORDS.search(extent) else LOST
        elif tag == "stage":
            element.tag = "skipped" if _REMARK.match(element.get("type", "")) else tag
        elif tag == "u":
            for segment in element.iterchildren("seg"):
                segment.tag = "p"
        elif element.get("break") == "no" or (tag == "g" and "EOL" in element.get("ref", "")):
            element.tag, element.text = "join", None
    etree.strip_elements(body, *_SKIPPED, with_tail=False)


def _plain(parts: Sequence[etree._Element]) -> str:
    text = _EDGES.running_text(parts)
    return _STRAY_LOSS.sub("", text) if LOST in text else text


def _tag(token: etree._Element) -> str:
    return token.get("pos") or token.get("msd", "").partition("UPosTag=")[2].partition("|")[0]


class _Tokens:
    """Walks a tagged body. Text between the tagged words is kept too."""

    def __init__(self) -> None:
        self.annotation = Annotation()
        self.is_glued = False

    def _untagged(self, text: str | None) -> None:
        if text and not text.isspace():
            for space, form in _UNTAGGED_WORD.findall(text.rstrip()):
                self.annotation.add(form, before=" " if space or (form[0].isalnum() and not self.is_glued) else "")
                self.is_glued = False
                if form in ".!?":
                    self.annotation.end_sentence()

    def _token(self, token: etree._Element) -> None:
        words = [inner for inner in token.iter("w") if inner is not token and inner.get("lemma")] if len(token) else []
        form = "".join("".join(token.itertext()).split()) if len(token) else (token.text or "").strip()
        if form:
            first = words[0] if words and not token.get("lemma") else token
            before = "" if self.is_glued or (token.tag == "pc" and form in ".,;:!?)]") else " "
            self.annotation.add(form, "" if LOST in form else first.get("lemma", ""), _tag(first), before)
            for word in words[1:] if first is not token else ():  # the words of a contraction
                self.annotation.add_within_last(word.get("norm") or word.text or form, word.get("lemma"), _tag(word))
            self.is_glued = token.get("join") in ("right", "both")
            if token.get("unit") == "sentence":
                self.annotation.end_sentence()

    def walk(self, element: etree._Element) -> None:
        is_block = _MARKS.get(element.tag) == BLOCK
        if is_block:
            self.annotation.end_sentence()
        self._untagged(element.text)
        for child in element:
            if child.tag in ("w", "pc"):
                self._token(child)
            else:
                self.walk(child)
            self._untagged(child.tail)
        if is_block:
            self.annotation.end_sentence()


def _is_tagged(parts: Sequence[etree._Element]) -> bool:
    """Whether words have lemmas as a rule. A few lemmas in running text are an editor's glosses."""
    tagged = sum(1 for part in parts for word in part.iter("w") if word.get("lemma"))
    if not tagged:
        return False
    between = (text for part in parts for text in part.xpath(".//text()[normalize-space()][not(ancestor::w)]"))
    return tagged >= _LEAST_TAGGED * (tagged + sum(len(re.findall(r"\w+", text)) for text in between))


def content(parts: Sequence[etree._Element]) -> str | Annotation:
    if not _is_tagged(parts):
        for word in (word for part in parts for word in part.iter("w")):
            following = word.getnext()
            if not word.tail and following is not None and following.tag == "w" and word.get("join") != "right":
                word.tail = " "
        return _plain(parts)
    tokens = _Tokens()
    for part in parts:
        tokens.walk(part)
    return tokens.annotation
