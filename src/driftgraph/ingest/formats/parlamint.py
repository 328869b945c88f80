"""Parliamentary corpora as ParlaMint publishes them: who spoke, and for which party, lies in files beside the texts."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Any

from driftgraph.ingest.dates import Date, parse_date
from driftgraph.ingest.formats import columns, delimited, table
from driftgraph.ingest.records import Record, Report
from driftgraph.ingest.sources import Source

_SPEECH_TABLES = ("-meta.tsv", "-ana-meta.tsv", "-meta-en.tsv", "-ana-meta-en.tsv")
_REMARK = re.compile(r"\[\[[^\]]{0,2000}\]\]")
_XML_ID = "{http://www.w3.org/XML/1998/namespace}id"
_PARTIES = ("parliamentaryGroup", "politicalParty", "political_party")
_COMMON_NAMES = {"speaker": ("speakername", "speakerid"), "party": ("speakerparty",)}

Fields = dict[str, str]


def is_speech_table(source: Source) -> bool:
    """Whether this file describes the speeches of a text beside it."""
    name = source.plain_path.name
    stems = [name.removesuffix(ending) for ending in _SPEECH_TABLES if name.endswith(ending)]
    return any(
        source.path.with_name(stem + end) in source.collection.sources for stem in stems for end in (".txt", ".conllu")
    )


def with_common_names(fields: Fields) -> Fields:
    """Add `speaker` and `party`, so that they have one name in all of ParlaMint's formats."""
    for name, usual in _COMMON_NAMES.items():
        for column in table.find_columns(fields, None, usual)[:1]:
            fields.setdefault(name, fields[column])
    return fields


def speech_table(source: Source) -> dict[str, Fields]:
    """The fields of each speech by its id, if a table beside this file has them."""
    names = (f"{source.plain_path.stem}{ending}" for ending in _SPEECH_TABLES)
    beside = next(filter(None, map(source.beside, names)), None) if b"\t" in source.head[:4000] else None
    speeches = {}
    for _, row in next(delimited.tables(beside, None, ("id",), Report())) if beside else ():
        fields = {name: text for name, cell in row.items() if (text := table.cell_text(cell)) not in ("", "-")}
        for key in table.find_columns(fields, None, ("id",)):
            speeches[fields[key]] = with_common_names(fields)
    return speeches


def text_records(source: Source, speeches: dict[str, Fields], report: Report) -> Iterator[Record]:
    """A line holds a speech's id and its text, with the stenographer's remarks in double brackets."""
    report.understand("ParlaMint: a speech a line, with its date and speaker from the -meta.tsv beside it")
    for number, line in enumerate(source.lines(), 1):
        name, tab, text = line.partition("\t")
        if not line.isspace():
            fields = speeches.get(name, {})
            date = columns.date_among(fields, None)[1] or None
            yield Record(_REMARK.sub("", text if tab else line), date, dict(fields), f"line {number}")


def _covers(affiliation: Any, date: Date | None) -> bool:
    first, last = (parse_date(affiliation.get(name, "")) for name in ("from", "to"))
    return not date or not ((first and date.end <= first.either.start) or (last and date.start >= last.either.end))


def _words(element: Any) -> str:
    return "" if element is None else " ".join(" ".join(element.itertext()).split())


@dataclass
class _People:
    """The <person> and <org> elements of a corpus, by their ids."""

    elements: dict[str, Any] = field(default_factory=dict)

    def with_those_in(self, root: Any) -> "_People":
        found = {each.get(_XML_ID): each for each in root.iter("person", "org")}
        return replace(self, elements=self.elements | found) if found else self

    def _party(self, person: Any, date: Date | None) -> str:
        parties = [
            organization
            for each in person.iterchildren("affiliation")
            if (organization := self.elements.get(each.get("ref", "").lstrip("#"))) is not None
            if organization.get("role") in _PARTIES and _covers(each, date)
        ]
        if not parties:
            return ""
        party = min(parties, key=lambda each: _PARTIES.index(each.get("role")))
        names = sorted(party.iterchildren("orgName"), key=lambda name: name.get("full") not in ("abb", "init"))
        return _words(names[0]) if names else party.get(_XML_ID).rpartition(".")[2]

    def fields(self, who: str, date: Date | None) -> Fields:
        person = self.elements.get(who)
        if person is None:
            return {"speaker": who}
        sex = person.find("sex")
        return {
            "speaker": _words(person.find("persName")) or who,
            "speaker_id": who,
            "party": self._party(person, date),
            "gender": "" if sex is None else sex.get("value", ""),
        }


def _listed_people(source: Source) -> _People:
    """Those in the corpus's root file and its lists, which lie in the sitting's folder or the one above."""
    from driftgraph.ingest.formats.markup import parse_without_namespaces  # plain text has no need of lxml

    folder, shared = source.path.parent, source.collection.shared
    if ("people", folder) not in shared:
        people = _People()
        for other in source.collection.sources.values():
            is_list = re.search(r"list(Person|Org)|^ParlaMint-[A-Z-]+(\.ana)?\.xml", other.path.name)
            if is_list and other.suffix == ".xml" and other.path.parent in (folder, folder.parent):
                if other.path not in shared:
                    shared[other.path] = parse_without_namespaces(replace(other))
                people = people.with_those_in(shared[other.path])
        shared["people", folder] = people
    return shared["people", folder]


def speeches(source: Source, document: Any, date: Date | None) -> Iterator[tuple[Any, Fields]]:
    """The speeches of a sitting in TEI, each with its speaker. Plays and conversations have none."""
    if document.find("text//sp[@party]") is not None:  # GermaParl's way
        for speech in document.iterfind("text//sp"):
            fields = {"speaker": speech.get("name") or speech.get("who", ""), "party": speech.get("party", "")}
            yield speech, {name: value for name, value in fields.items() if value}
        return
    found = document.findall("text//u")
    is_sitting = "parla" in (document.get("ana", "") + source.path.name).lower()
    if not found or not (is_sitting or all(speech.find("p") is not None for speech in found[:5])):
        return
    people = _listed_people(source).with_those_in(document.getroottree().getroot())
    for speech in found:
        fields = people.fields(speech.get("who", "").lstrip("#"), date)
        fields |= {"id": speech.get(_XML_ID, ""), "role": speech.get("ana", "").partition(" ")[0].lstrip("#")}
        yield speech, {name: value for name, value in fields.items() if value}
