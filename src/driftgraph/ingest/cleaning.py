"""What is in a text but not of it: markup, a terminal's codes, placeholders, stenographers' remarks, copyright lines.

Each step starts with a search for one character, so that a clean text costs next to nothing.
"""

import ast
import html
import re
from html.entities import html5

from driftgraph.ingest.records import Record, Report

_PLACEHOLDER = re.compile(
    r"[\[(<]?(?:deleted|removed|deleted by user|removed by reddit|media omitted|n/?a|nan|null|none|nil|unknown|empty"
    r"|undefined|#n/a|#value!|#ref!|#name\?|no (?:abstract|text|content|transcript|description|summary)(?: available)?"
    r"|(?:abstract|text|content|transcript) (?:not |un)available|not available)\.?[\])>]?\.?",
    re.IGNORECASE,
)
_TERMINAL_CODE = re.compile(r"\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b]{0,500}(?:\x07|\x1b\\)|[()][A-Z0-9])")
_ENTITY = re.compile(r"&(?:amp;){0,3}(#\d{1,7}|#[xX][\da-fA-F]{1,6}|[a-zA-Z][a-zA-Z\d]{1,30});")
_BLOCK_TAGS = "p div blockquote li ul ol dl dt dd tr table tbody h1 h2 h3 h4 h5 h6 hr pre section article figure title"
_INLINE_TAGS = "a b i u em strong span sub sup small big font code tt cite abbr mark strike del ins italic bold wbr"
_GAPS = dict.fromkeys(_BLOCK_TAGS.split(), "\n\n") | dict.fromkeys(_INLINE_TAGS.split(), "")
_GAPS |= {"br": "\n"} | dict.fromkeys(("td", "th", "img", "html", "head", "body", "center", "thead"), " ")
_TAG = re.compile(r"<(/?)([a-zA-Z][\w.-]{0,30}:)?([a-zA-Z][\w-]{0,30})((?:\s[^<>]{0,2000})?/?)>")
_UNSEEN_START = re.compile(r"<(?:!--|\?xml|!doctype|(script|style)\b[^<>]{0,500}>)", re.IGNORECASE)
_REMARKS = (
    "applause|laughter|laughs|cheers|cheering|booing|boos|inaudible|indistinct|music|crosstalk"
    "|interruptions?|interjections?|hear, hear"
    "|beifall|heiterkeit|zurufe?|zwischenrufe?|lachen|unruhe|widerspruch|applaudissements|rires|exclamations"
    "|aplausos|risas|rumores|applausi|applaus|gelach|applåder|oklaski|potlesk|аплодисменты"
)
_HOW = "loud|prolonged|sustained|some|more|general|lebhafter?|anhaltender?|starker|allgemeine|große|vifs|nouveaux"
_REMARK = rf"(?i:(?:(?:{_HOW}|and|und),? ){{0,3}}(?:{_REMARKS}))"
# Without a capital it may be the author's own aside, so then it must stand alone: "(laughter is the best cure)".
_REMARK_TEXT = rf" ?(?:(?=[A-ZА-Я]){_REMARK}(?:[.,:;!–-]| (?:and|from|bei|des|der|von|und|sur|et|y|de|dai)\b)"
_REMARK_TEXT += rf"[^()\[\]]{{0,300}}|{_REMARK}(?: and {_REMARK})?\.? ?)"
_IN_BRACKETS = {"(": re.compile(rf"\({_REMARK_TEXT}\)"), "[": re.compile(rf"\[{_REMARK_TEXT}\]")}
_COPYRIGHT = re.compile(r"(?:Copyright )?(?:©|\([cC]\)) ?(?:\d{4}|The Author)[^\n]{0,200}\Z")
_BYTES_LITERAL = re.compile(r"""b'(?:[^'\\]|\\[\\'nrt]|\\x[\da-f]{2})*'|b"(?:[^"\\]|\\[\\nrt]|\\x[\da-f]{2})*\"""")


def _entity(found: re.Match[str]) -> str:
    name = found[1]
    return html.unescape(f"&{name};") if name[0] == "#" else html5.get(f"{name};", found[0])


def _tag(found: re.Match[str]) -> str:
    """An editor's <et> and an e-mail's <name> are text. A known name, a prefix, a slash or an attribute make a tag."""
    closing, prefix, name, rest = found.groups()
    gap = _GAPS.get(name.lower())
    if gap is not None and (closing or "=" in rest or not rest.strip(" /")):
        return gap
    is_tag = closing or prefix or "=" in rest or rest.endswith("/")
    return (
        " "
        if is_tag or (not rest and found.string.find(f"</{name}>", found.end(), found.end() + 5000) > 0)
        else found[0]
    )


def _without_unseen(text: str) -> str:
    """Drop comments, scripts and styles. One that is never closed stays."""
    kept, at = [], 0
    while found := _UNSEEN_START.search(text, at):
        closing = f"</{found[1]}>" if found[1] else "-->" if found[0] == "<!--" else ">"
        end = text.find(closing, found.end())
        if end < 0:
            break
        kept.append(text[at : found.start()])
        at = end + len(closing)
    return " ".join([*kept, text[at:]])


def without_markup(text: str) -> str:
    if "\x1b" in text:
        text = _TERMINAL_CODE.sub("", text)
    if "&" in text:
        text = _ENTITY.sub(_entity, text)
    if "<" in text:
        text = _TAG.sub(_tag, _without_unseen(text))
    return text


def _plain_field(value: str) -> str:
    """Fields group texts, so a value must not differ from its like by a no-break space or a NUL."""
    return " ".join(_TERMINAL_CODE.sub("", value).replace("\0", "").split())


def clean(record: Record, report: Report) -> None:
    """Leave only the text in a record. A placeholder leaves nothing."""
    for name, value in record.metadata.items():
        if not value.isprintable():
            record.metadata[name] = _plain_field(value)
    text = record.content
    if not isinstance(text, str) or record.tokenized:
        return
    if text[:1] == "b" and text.isascii() and text.isprintable() and _BYTES_LITERAL.fullmatch(text):
        text = ast.literal_eval(text).decode(errors="replace")  # a script printed its bytes
    text = without_markup(text).strip()
    if len(text) < 30 and _PLACEHOLDER.fullmatch(text):
        text = ""
    for bracket, remark in _IN_BRACKETS.items() if "(" in text or "[" in text else ():
        if bracket in text and (shorter := remark.sub("", text)) != text:
            report.understand("remarks such as (Applause) are not text")
            text = shorter.strip()
    if ("©" in text or text.endswith("reserved.")) and (notice := _COPYRIGHT.search(text[-260:])):
        report.understand("closing copyright lines are not text")
        text = text[: -len(notice[0])].rstrip()
    record.content = text
