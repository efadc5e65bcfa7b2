"""Finding packs on the disk and among the bundled ones, and reading their text."""

from __future__ import annotations

import codecs
import os
from collections.abc import Mapping
from functools import partial
from importlib import import_module
from pathlib import Path

from rulewright.base.diagnostics import RulewrightError, Source, listed, nearest
from rulewright.base.limits import FILE_BYTES
from rulewright.check import Checked, PackText, check_pack
from rulewright.project import files
from rulewright.project.attachments import Attachments
from rulewright.values.names import slug

SUFFIX = ".rules"


def bundled() -> dict[str, Path]:
    root = Path(import_module("rulewright.rules").__path__[0])
    return {folder.name: folder for folder in files.inside(root) if not folder.name.startswith("_")}


def check(
    pack: str | os.PathLike[str],
    settings: Mapping[str, object] | None = None,
    unsaved: Mapping[Path, str] | None = None,
) -> Checked:
    """`unsaved` has an editor's text for some files. Raises only if no text can be had."""
    reader = _Reader(unsaved or {})
    text = reader.pack(locate(os.fspath(pack), Path(), reader.unsaved))
    return check_pack(text, reader.fetch, settings)


def loads(text: str, name: str = "pack", settings: Mapping[str, object] | None = None) -> Checked:
    """Text that is in no file. It may extend bundled packs, and nothing on the disk."""

    def fetch(base: str, source: Source) -> PackText:
        if base not in bundled():
            raise RulewrightError(
                f"there is no bundled pack `{base}`",
                "to extend a file, load this pack from a file too",
            )
        return _Reader({}).pack(bundled()[base])

    source = Source(f"{name}{SUFFIX}", text.removeprefix("\ufeff"))
    return check_pack(PackText(slug(name) or "pack", "", (source,)), fetch, settings)


def locate(
    name: str, beside: Path | None = None, unsaved: Mapping[Path, str] | None = None
) -> Path:
    """A path that exists wins over a bundled pack."""
    beside = beside or Path()
    path = beside / name
    if _is_pack(path) or (unsaved and files.real(path) in unsaved):
        return path
    if name in bundled():
        return bundled()[name]
    if _is_pack(with_suffix := beside / (name + SUFFIX)):
        return with_suffix
    raise RulewrightError(*_no_pack(name, path))


def _no_pack(name: str, path: Path) -> tuple[str, str]:
    """The fault, and what to do."""
    rename = f"rename it to end in {SUFFIX}"
    if misnamed := misnamed_files(path):
        return f"`{misnamed[0]}` is not a {SUFFIX} file", f"{rename}, without the .txt"
    if files.is_folder(path):
        return f"the folder `{path}` has no {SUFFIX} files", "`rulewright new NAME` starts a pack"
    if files.is_link(path) and not files.is_file(path):
        return f"`{path}` is a link that leads to no file", "give the pack's own path"
    if files.exists(path):
        hint = f"{rename}; to read another tool's tables, use `rulewright import`"
        return f"`{path}` is not a {SUFFIX} file", hint
    near = [str(Path(name).parent / one.name) for one in files.inside(path.parent) if _is_pack(one)]
    hint = f"give a {SUFFIX} file, a folder of them, or {listed(bundled(), 'or')}"
    if close := nearest(name, [*bundled(), *near]):
        hint = f"did you mean `{close}`?"
    return f"there is no pack `{name}`", hint


def misnamed_files(pack: Path) -> list[Path]:
    """Notepad adds .txt to a name, and Windows then hides it."""
    near = [pack, Path(f"{pack}.txt"), *files.inside(pack)]
    return [
        path for path in near if path.name.lower().endswith(f"{SUFFIX}.txt") and files.is_file(path)
    ]


def read_source(path: Path) -> Source:
    data = files.read(path, FILE_BYTES + 1)
    if len(data) > FILE_BYTES:
        raise RulewrightError(
            f"`{path}` is larger than {FILE_BYTES:,} bytes", "split it into a folder of files"
        )
    return Source(str(path), decode(data, path))


def decode(data: bytes, path: Path) -> str:
    """UTF-8, or UTF-16 with its mark. Any other encoding would have to be guessed."""
    utf16 = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    hint = "save it with the encoding UTF-8 (in Notepad: Save as, then Encoding)"
    try:
        text = data.decode("utf-16" if utf16 else "utf-8-sig")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        shown = error.object[error.start : error.start + 1].decode("cp1252", "replace")
        guess = "" if utf16 else f": line {line} has what Windows-1252 reads as `{shown}`"
        raise RulewrightError(f"`{path}` is not saved as UTF-8{guess}", hint) from None
    if "\0" in text:
        raise RulewrightError(
            f"`{path}` is not UTF-8 text; it may be UTF-16 or not text at all", hint
        )
    return text


def _is_rule_file(path: Path) -> bool:
    """A link counts only if it leads to such a file too: a stranger's pack reads nothing else."""
    return files.is_file(path) and all(
        one.suffix.lower() == SUFFIX for one in (path, files.real(path))
    )


def rule_files(folder: Path) -> list[Path]:
    return list(filter(_is_rule_file, files.inside(folder)))


def _is_pack(path: Path) -> bool:
    return _is_rule_file(path) or bool(rule_files(path))


def _refuse_lost_links(folder: Path) -> None:
    """Passing over one would leave its rules out of the pack, in silence."""
    for path in files.inside(folder):
        if path.suffix.lower() == SUFFIX and files.is_link(path) and not files.is_file(path):
            raise RulewrightError(f"`{path}` is a link that leads to no file", "mend or remove it")


class _Reader:
    def __init__(self, unsaved: Mapping[Path, str]) -> None:
        self.unsaved = {files.real(path): text for path, text in unsaved.items()}
        self.read: dict[Path, PackText] = {}
        self.attachments = Attachments()

    def pack(self, path: Path) -> PackText:
        real = files.real(path)
        if real not in self.read:
            paths = [path]
            if is_folder := files.is_folder(path):
                _refuse_lost_links(path)
                new = (
                    path / file.name
                    for file in self.unsaved
                    if file.parent == real and file.suffix == SUFFIX
                )
                paths = sorted({*rule_files(path), *new}, key=lambda file: file.name)
            name = slug(real.name if is_folder else path.stem) or "pack"
            attached = partial(
                self.attachments.read, real if is_folder else files.real(path.parent)
            )
            self.read[real] = PackText(name, str(real), tuple(map(self._source, paths)), attached)
        return self.read[real]

    def fetch(self, name: str, source: Source) -> PackText:
        return self.pack(locate(name, Path(source.path).parent, self.unsaved))

    def _source(self, path: Path) -> Source:
        text = self.unsaved.get(files.real(path))
        return read_source(path) if text is None else Source(str(path), text.removeprefix("\ufeff"))
