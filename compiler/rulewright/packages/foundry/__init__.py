"""Each sheet of a pack as a module for Foundry VTT.

Foundry sends a module's files to every player, so one holds only what the sheet's page holds.
"""

from __future__ import annotations

import html
import json
from collections.abc import Callable
from dataclasses import replace

from rulewright.exchange import credits
from rulewright.exchange.wording import defused
from rulewright.model.pack import Note, Pack
from rulewright.packages.about import About, in_ascii, json_file
from rulewright.packages.archives import as_zip
from rulewright.packages.foundry import leveldb, tables
from rulewright.targets import SIGNATURE
from rulewright.targets.sheet import html as page
from rulewright.targets.sheet import prose
from rulewright.targets.sheet.blocks import Document, Paragraph, characters
from rulewright.targets.sheet.compose import documents
from rulewright.targets.sheet.html.bundle import bundled, source
from rulewright.targets.sheet.html.manifest import menu_of
from rulewright.targets.sheet.options import Options

_HERE = "packages/foundry"
_TABLES = "tables"
_NOT_MARKUP = str.maketrans("<>", "‹›")  # Foundry puts a title in many places, some as HTML


def render(pack: Pack, options: Options | None = None) -> dict[str, bytes]:
    remark, sheets = (options or Options()).remark, documents(pack, options)
    return {f"{one.name}.foundry.zip": _module(pack, one, remark) for one in sheets}


def _module(whole: Pack, document: Document, remark: Callable[[str], None]) -> bytes:
    def left_out(table: str, why: str) -> None:
        remark(f"The compendium of {document.name}.foundry.zip leaves out `{table}`: {why}")

    pack = page.part_for(whole, document)
    credited = _credited(whole, pack, document)
    about, title = About.of(credited), document.full_title.translate(_NOT_MARKUP)
    identity = f"rulewright-{in_ascii(document.name)}".replace("_", "-")
    entries = tables.entries(credited, menu_of(pack, document), f"{identity}.{_TABLES}", left_out)
    compendium = {
        "name": _TABLES,
        "label": title,
        "path": f"packs/{_TABLES}",
        "type": "RollTable",
        # It has the tables that the sheet only calls, too.
        "ownership": {"PLAYER": "NONE", "ASSISTANT": "OWNER"},
    }
    told = (defused(characters(prose.inline(one))) for one in about.paragraphs)
    manifest = {
        "id": identity,
        "title": title,
        "description": "".join(f"<p>{html.escape(one)}</p>" for one in told),
        "version": about.version,
        "compatibility": {"minimum": "13"},
        "esmodules": ["module.js"],
        "styles": ["module.css"],
        "packs": [compendium] if entries else [],
    }
    script = [
        f"// {SIGNATURE}. To change it, change the rules and build again.",
        f"const builtAs = {json.dumps({'id': identity, 'title': title})};",
        page.game_script(whole, pack, document),
        bundled(f"{_HERE}/scripts/main.js"),
    ]
    parts = source("targets/sheet/html/styles/parts.css")
    database = leveldb.database(entries) if entries else {}
    files = {
        "module.json": json_file(manifest),
        "README.md": about.readme().encode(),
        "module.js": "\n".join(script).encode(),
        "module.css": f"{source(f'{_HERE}/module.css')}\n.rulewright {{\n{parts}}}\n".encode(),
        "sheet.html": page.page(whole, document),
        **{f"packs/{_TABLES}/{name}": data for name, data in database.items()},
    }
    return as_zip({f"{identity}/{name}": data for name, data in files.items()})


def _credited(whole: Pack, pack: Pack, document: Document) -> Pack:
    """With the prose that its sheet opens with, and the pack's credits unless those are hidden."""
    notes = [
        item
        for item in whole.contents
        if isinstance(item, Note)
        and item.label == credits.LABEL
        and item.name not in document.format.hidden
    ]
    opening = (block for block in document.blocks if block.kind == "opening")
    texts = [part.text for block in opening for part in block.parts if isinstance(part, Paragraph)]
    told = "\n\n".join([*map(characters, texts), document.format.footer or ""])
    return replace(pack, prose=told, contents=(*pack.contents, *notes))
