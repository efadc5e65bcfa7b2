"""The disk: looking at it, reading from it, and writing files whole or not at all.

Whatever goes wrong there is a `RulewrightError` that names the path.
"""

from __future__ import annotations

import errno
import os
import shutil
import stat
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

from rulewright.base.diagnostics import RulewrightError

# Unlike the methods of `Path`, these answer no for a path that cannot be followed.
exists, is_file, is_folder, is_link = os.path.lexists, os.path.isfile, os.path.isdir, os.path.islink

_IN_THE_WAY = "a file stands where a folder should be"
_REASONS = {
    errno.EEXIST: _IN_THE_WAY,
    errno.ENOTDIR: _IN_THE_WAY,
    errno.EISDIR: "a folder has that name",
    errno.ELOOP: "a link on the way to it leads back to itself",
}


def real(path: str | Path) -> Path:
    """The one spelling of a path, with its links followed as far as they lead."""
    with _doing("follow", path):
        return Path(os.path.realpath(path))


def inside(folder: Path) -> list[Path]:
    """In name order, less what is hidden. Empty if it is no folder."""
    try:
        return [folder / name for name in sorted(os.listdir(folder)) if not name.startswith(".")]
    except (OSError, ValueError):
        return []


def below(folder: Path) -> Iterator[Path]:
    """A folder and those within it at any depth, less hidden ones and links."""
    yield folder
    for path in inside(folder):
        if is_folder(path) and not is_link(path):
            yield from below(path)


def read(path: Path, most: int = -1) -> bytes:
    with _doing("read", path), path.open("rb") as file:
        return file.read(most)


def read_end(path: Path, most: int) -> bytes:
    with _doing("read", path), path.open("rb") as file:
        file.seek(max(0, file.seek(0, os.SEEK_END) - most))
        return file.read()


def is_read_only(path: Path) -> bool:
    """The mark is its owner's wish, so it binds the superuser too."""
    with _doing("read", path):
        return not (path.stat().st_mode & 0o222 and os.access(path, os.W_OK))


def require_writable(path: Path) -> None:
    """Replacing a file asks only its folder's leave, so the file itself is looked at here."""
    with _doing("write", path), suppress(FileNotFoundError):
        mode = path.stat().st_mode
        if not stat.S_ISREG(mode):
            reason = _REASONS[errno.EISDIR] if stat.S_ISDIR(mode) else "it is not an ordinary file"
            raise RulewrightError(f"cannot write `{path}`: {reason}")
        if is_read_only(path):
            raise RulewrightError(
                f"`{path}` is read-only, so it is left as it is",
                "make it writable, or write somewhere else",
            )


def write_all(contents: Mapping[Path, bytes]) -> None:
    """Every file is complete on the disk, under another name, before the first is put in place."""
    places: dict[Path, Path] = {}
    for path in contents:
        require_writable(path)
        if (other := places.setdefault(real(path), path)) != path:  # a link stays a link
            raise RulewrightError(f"cannot write both `{other}` and `{path}`: they are one file")
    drafts = {place: place.with_name(f".{os.urandom(6).hex()}.tmp") for place in places}
    try:
        for place, path in places.items():
            with _doing("write", path):
                _draft(drafts[place], contents[path], place)
        for place, path in places.items():
            with _doing("write", path):
                os.replace(drafts[place], place)
    finally:
        for draft in drafts.values():
            with suppress(OSError):
                draft.unlink()


def write(path: Path, data: bytes | str) -> None:
    write_all({path: data.encode() if isinstance(data, str) else data})


def remove(path: Path) -> None:
    with _doing("remove", path):
        path.unlink(missing_ok=True)


def _draft(draft: Path, data: bytes, place: Path) -> None:
    draft.parent.mkdir(parents=True, exist_ok=True)
    with draft.open("xb") as file:
        if place.exists():
            shutil.copymode(place, draft)  # first, so that a private file is never open to others
        file.write(data)
        file.flush()
        os.fsync(file.fileno())


@contextmanager
def _doing(verb: str, path: str | Path) -> Iterator[None]:
    try:
        yield
    except RulewrightError:
        raise
    except OSError as error:
        reason = _REASONS.get(error.errno or 0) or error.strerror or error
        raise RulewrightError(f"cannot {verb} `{path}`: {reason}") from None
    except ValueError:
        raise RulewrightError(f"cannot {verb} {str(path)!r}: no file can have that name") from None
