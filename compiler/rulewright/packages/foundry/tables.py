"""A pack's roll tables as a compendium: those that `export --to foundry` writes."""

from __future__ import annotations

import json
from collections.abc import Callable, Sequence

from rulewright.exchange.exporting import export
from rulewright.model.pack import Pack


def entries(
    pack: Pack, names: Sequence[str], compendium: str, left_out: Callable[[str, str], None]
) -> dict[str, str]:
    """Each document by its key. A table holds only the ids of its results.

    `left_out` is told the name of each table that cannot be one, and why.
    """
    if not names:
        return {}
    documents = []
    exported = export(pack, "foundry-v13", inputs_for=lambda _: {}, only=names)
    for name, why in exported.refused.items():
        left_out(name, why)
    for table in map(json.loads, exported.parts.values()):
        results = table["results"]
        for result in results:
            if link := result.get("documentUuid"):
                result["documentUuid"] = f"Compendium.{compendium}.{link}"
        documents += [table | {"results": [result["_id"] for result in results]}, *results]
    keys = [document.pop("_key") for document in documents]
    return dict(zip(keys, map(json.dumps, documents), strict=True))
