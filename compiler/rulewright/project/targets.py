"""The table of targets. Each is imported only when it is asked for."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

from rulewright.base.diagnostics import Diagnostic, PackError, WordError, spelling_hint
from rulewright.model.pack import Note, Pack

if TYPE_CHECKING:
    from rulewright.model.sheets import Attachment
    from rulewright.targets.sheet import Options
    from rulewright.targets.sheet.paper import Form

Files: TypeAlias = dict[str, bytes]  # by file name

USUAL = ("python", "pdf")
_ALIASES = {"py": "python", "javascript": "js", "markdown": "md", "typ": "typst"}


class Target(NamedTuple):
    build: Callable[[Pack, Options | None], Files]
    is_sheet: bool  # whether it heeds the options


def _python(model: Pack, _: Options | None) -> Files:
    from rulewright.targets import python

    return {f"{python.module_name(model)}.py": python.generate(model).encode()}


def _javascript(model: Pack, _: Options | None) -> Files:
    from rulewright.targets import javascript

    module, declarations = javascript.generate(model)
    return {f"{model.name}.js": module.encode(), f"{model.name}.d.ts": declarations.encode()}


def _html(model: Pack, options: Options | None) -> Files:
    from rulewright.targets.sheet.html import render

    return render(model, options)


def _markdown(model: Pack, options: Options | None) -> Files:
    from rulewright.targets.sheet.markdown import render

    return render(model, options)


def _paper(form: Form) -> Callable[[Pack, Options | None], Files]:
    def build(model: Pack, options: Options | None) -> Files:
        from rulewright.targets.sheet.paper import render

        return render(model, form, options)

    return build


def _wheel(model: Pack, _: Options | None) -> Files:
    from rulewright.packages.wheel import render

    return render(model)


def _npm(model: Pack, _: Options | None) -> Files:
    from rulewright.packages.npm import render

    return render(model)


def _schema(model: Pack, _: Options | None) -> Files:
    from rulewright.packages.schema import render

    return render(model)


def _foundry(model: Pack, options: Options | None) -> Files:
    from rulewright.packages.foundry import render

    return render(model, options)


TARGETS = {
    "python": Target(_python, is_sheet=False),
    "js": Target(_javascript, is_sheet=False),
    "pdf": Target(_paper("pdf"), is_sheet=True),
    "png": Target(_paper("png"), is_sheet=True),
    "html": Target(_html, is_sheet=True),
    "md": Target(_markdown, is_sheet=True),
    "typst": Target(_paper("typst"), is_sheet=True),
    "wheel": Target(_wheel, is_sheet=False),
    "npm": Target(_npm, is_sheet=False),
    "schema": Target(_schema, is_sheet=False),
    "foundry": Target(_foundry, is_sheet=True),
}


def broken_files(model: Pack) -> Iterator[Diagnostic]:
    """The pictures and fonts that a sheet would refuse. A pack with none loads nothing for this."""
    formats = [sheet.format for sheet in model.sheets]
    pictures = [one.file for f in formats for one in (f.logo, f.background) if one]
    pictures += [file for one in model.contents if isinstance(one, Note) for file in one.pictures]
    fonts = [file for f in formats for file in (*f.heading_font, *f.text_font)]
    for look_inside, files in ((_open_picture, pictures), (_open_font, fonts)):
        for file in files:
            try:
                look_inside(file)
            except PackError as error:
                yield from error.diagnostics


def _open_picture(file: Attachment) -> None:
    from rulewright.targets.sheet.pictures import decoded

    decoded(file)


def _open_font(file: Attachment) -> None:
    from rulewright.targets.sheet.paper.typefaces import Typeface

    Typeface((file,))


def named(lists: Iterable[str]) -> list[str]:
    """The targets that these name, each once. Any of them may be several, with commas."""
    words = (word.strip().lower() for each in lists for word in each.split(","))
    names = list(dict.fromkeys(_ALIASES.get(word, word) for word in words if word))
    for name in names:
        if name not in TARGETS:
            raise WordError(f"there is no target `{name}`", spelling_hint(name, TARGETS))
    return names
