"""A workbook as an archive of linked parts. A part that is not changed is copied byte for byte."""

import posixpath
import shutil
from functools import cached_property
from itertools import count
from pathlib import Path
from typing import IO, Any, NamedTuple, Self
from urllib.parse import unquote
from zipfile import ZIP_DEFLATED, ZipFile

from lxml import etree

from surehand.core.errors import Code, Failure

# An edited part is held as a tree, which takes some twenty times its size in memory.
MOST_EDITED = 200_000_000
WORKBOOK = "xl/workbook.xml"
_TYPES = "[Content_Types].xml"
_WORKSHEET = "application/vnd.openxmlformats-officedocument.spreadsheetml.worksheet+xml"

Element = Any


class Link(NamedTuple):
    kind: str
    part: str


def add(parent: Element, name: str, before: tuple[str, ...] = (), /, **attributes: object) -> Element:
    """A new child. The format fixes the order of children, so it goes ahead of any named in `before`."""
    space = parent.tag[: parent.tag.find("}") + 1]
    child = etree.SubElement(parent, space + name, {key: str(value) for key, value in attributes.items()})
    if before and (later := next(parent.iterchildren(*(space + one for one in before)), None)) is not None:
        later.addprevious(child)
    return child


def found_or_added(parent: Element, name: str, before: tuple[str, ...] = ()) -> Element:
    child = parent.find(f"{{*}}{name}")
    return add(parent, name, before) if child is None else child


class Package:
    def __init__(self, source: Path | IO[bytes]) -> None:
        self._archive = ZipFile(source)
        self._stored = {one.filename.replace("\\", "/").lower(): one for one in self._archive.infolist()}
        self._trees: dict[str, Element] = {}
        # By lower-case name, as the format compares them; None for a part that is dropped.
        self._changed: dict[str, str | None] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._archive.close()

    def has(self, part: str) -> bool:
        return part.lower() in self._stored or part.lower() in self._trees

    def stream(self, part: str) -> IO[bytes]:
        return self._archive.open(self._stored[part.lower()])

    def data(self, part: str) -> bytes:
        return self._archive.read(self._stored[part.lower()])

    def is_changed(self, part: str) -> bool:
        return part.lower() in self._changed

    def tree(self, part: str) -> Element:
        if part.lower() not in self._trees:
            if self._stored[part.lower()].file_size > MOST_EDITED:
                message = f"A sheet that unpacks to more than {MOST_EDITED // 10**6} MB cannot be edited."
                raise Failure(Code.FILE, message, fix="Write to a new file.")
            parser = etree.XMLParser(resolve_entities=False)
            self._trees[part.lower()] = etree.fromstring(self.data(part), parser)
        return self._trees[part.lower()]

    def edit(self, part: str) -> Element:
        """The part's tree, which will be saved."""
        self._changed[part.lower()] = part
        return self.tree(part)

    def links(self, part: str) -> dict[str, Link]:
        links = {}
        for link in self.tree(_links_of(part)).iterchildren("{*}*") if self.has(_links_of(part)) else ():
            target = posixpath.join("/", posixpath.dirname(part), unquote(link.get("Target")))
            links[link.get("Id")] = Link(link.get("Type").rpartition("/")[2], posixpath.normpath(target)[1:])
        return links

    def linked(self, part: str, kind: str) -> list[str]:
        return [link.part for link in self.links(part).values() if link.kind == kind and self.has(link.part)]

    @cached_property
    def sheets(self) -> dict[str, str]:
        """The part of each sheet, by name."""
        links = self.links(WORKBOOK)
        return {
            sheet.get("name"): links[link].part
            for sheet in self.tree(WORKBOOK).iterfind("{*}sheets/{*}sheet")
            if (link := sheet.get(_link_attribute(sheet))) in links
        }

    def add_sheet(self, name: str) -> None:
        part = next(one for n in count(1) if not self.has(one := f"xl/worksheets/sheet{n}.xml"))
        link = next(one for n in count(1) if (one := f"rId{n}") not in self.links(WORKBOOK))
        self.sheets[name] = part
        sheets = self.edit(WORKBOOK).find("{*}sheets")
        attribute = _link_attribute(sheets[0])
        number = max(int(sheet.get("sheetId")) for sheet in sheets) + 1
        add(sheets, "sheet", name=name, sheetId=number).set(attribute, link)
        kind = f"{etree.QName(attribute).namespace}/worksheet"
        add(self.edit(_links_of(WORKBOOK)), "Relationship", Id=link, Type=kind, Target=part[3:])
        add(self.edit(_TYPES), "Override", PartName=f"/{part}", ContentType=_WORKSHEET)
        space = etree.QName(sheets).namespace
        self._trees[part] = etree.Element(f"{{{space}}}worksheet", nsmap={None: space})
        add(self.edit(part), "sheetData")

    def drop(self, kind: str) -> None:
        """Removes the workbook's parts of a kind, with every mention of them."""
        for name, link in self.links(WORKBOOK).items():
            if link.kind == kind:
                self._changed[link.part.lower()] = None
                for index, key, value in (
                    (_links_of(WORKBOOK), "Id", name),
                    (_TYPES, "PartName", f"/{link.part}"),
                ):
                    for entry in [one for one in self.edit(index) if one.get(key) == value]:
                        entry.getparent().remove(entry)

    def save(self, path: Path) -> None:
        with ZipFile(path, "w", ZIP_DEFLATED) as copy:
            for key in dict.fromkeys([*self._stored, *self._changed]):
                if key not in self._changed:
                    with self.stream(key) as source, copy.open(self._stored[key].filename, "w") as target:
                        shutil.copyfileobj(source, target)
                elif name := self._changed[key]:
                    xml = etree.tostring(self._trees[key], encoding="UTF-8", standalone=True)
                    copy.writestr(name, xml)


def _links_of(part: str) -> str:
    folder, name = posixpath.split(part)
    return f"{folder}/_rels/{name}.rels"


def _link_attribute(sheet: Element) -> str:
    return str(next((key for key in sheet.attrib if key.endswith("}id")), "id"))
