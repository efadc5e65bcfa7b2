"""What a caller may change about a pack's sheets, in the words of `build`'s flags."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, fields, replace
from typing import Any

from rulewright.base.diagnostics import WordError, spelling_hint
from rulewright.inputs import sheet_lines as lines
from rulewright.inputs.sheet_entries import entries_named
from rulewright.model.pack import Pack
from rulewright.model.sheets import Entry, Format, Odds, PageBreak, Sheet

ALL = "all"


@dataclass(frozen=True, kw_only=True)
class Options:
    """Each overrides the sheet's line of the same name, and takes the same words."""

    sheet: str | None = None  # only this one
    paper: str | None = None
    margin: str | None = None
    pages: int | str | None = None  # a number, or "auto"
    size: float | str | None = None
    look: str | None = None
    accent: str | None = None
    cards: str | None = None
    show: Sequence[str] = ()  # names and sections' titles; "/" is a page break
    hide: Sequence[str] = ()
    offer: Sequence[str] = ()
    odds: Sequence[str] = ()  # "weather", "attack skill=1..6" or "all"
    changes: bool = False  # only what house rules changed
    footer: str | None = None
    bleed: str | None = None
    marks: bool = False
    screen: int | str | None = None
    booklet: bool = False
    dpi: int = 150  # of PNG pages
    # Is told, in a few words, how far a slow sheet has come.
    progress: Callable[[str], None] = field(default=lambda _: None, compare=False)
    # Is told, in a sentence, of anything that an output has to leave out.
    remark: Callable[[str], None] = field(default=lambda _: None, compare=False)

    @staticmethod
    def from_flags(
        *,
        paper: str | None = None,
        landscape: bool | None = None,
        portrait: bool = False,
        cards: bool | str = False,
        card_size: str | None = None,
        show: str | Iterable[str] = (),
        hide: str | Iterable[str] = (),
        offer: str | Iterable[str] = (),
        odds: str | Iterable[str] = (),
        **others: Any,
    ) -> Options:
        """As the command and the library take them. Refuses words that no pack could use."""
        known = [*(one.name for one in fields(Options)), "landscape", "portrait", "card_size"]
        for name in others.keys() - known:
            raise WordError(f"there is no sheet option `{name}`", spelling_hint(name, known))
        if landscape is not None or portrait:
            paper = f"{paper or ''} {'landscape' if landscape else 'portrait'}"
        options = Options(
            paper=paper,
            cards=card_size or ("poker" if cards is True else cards or None),
            show=_names(show),
            hide=_names(hide),
            offer=_names(offer),
            odds=_several(odds),
            **others,
        )
        forms = {"cards": options.cards, "screen": options.screen, "booklet": options.booklet}
        if len(asked := [name for name, value in forms.items() if value]) > 1:
            raise WordError(f"a sheet cannot have both `{asked[0]}` and `{asked[1]}`", "keep one")
        if options.screen and options.pages is not None:
            raise WordError("a screen has panels, and so no `pages`", "keep one of the two")
        options.styled(Format())
        return options

    def chosen(self, pack: Pack) -> Sequence[Sheet | None]:
        """None stands for the whole pack, if it declares no sheet."""
        declared = {sheet.name: sheet for sheet in pack.sheets}
        if self.sheet is None:
            one_off = self.changes or self.show or self.cards
            return (pack.sheets[:1] if one_off else pack.sheets) or [None]
        if self.sheet not in declared:
            hint = spelling_hint(self.sheet, declared) or "this pack declares none"
            raise WordError(f"there is no sheet `{self.sheet}`", hint)
        return [declared[self.sheet]]

    def applied(self, format_: Format, pack: Pack) -> Format:
        return self._with_odds(self._with_contents(self.styled(format_), pack), pack)

    def styled(self, format_: Format) -> Format:
        """With the options that mean the same for any pack."""
        new: dict[str, Any] = {}
        if self.changes:
            new |= {"entries": None, "odds": ()}
        if self.changes or self.show:  # these choose other contents, but a secret stays one
            new |= {"hidden": format_.hidden.difference(format_.offered), "offered": ()}
        reshaped = bool(self.changes or self.cards or self.screen or self.booklet)
        if reshaped:
            new |= {"cards": None, "screen": None, "booklet": self.booklet}
        if reshaped or self.show or self.size:
            new["pages"] = None  # it was counted for other contents, or for type that may shrink
        if self.pages is not None:
            pages = None if self.pages == "auto" else lines.read_pages(str(self.pages))
            new |= {"pages": pages, "type_size": None, "screen": None}
        if self.size is not None:
            new["type_size"] = lines.read_type_size(str(self.size))
        if self.paper is not None:
            new["paper"] = lines.read_paper(self.paper, format_.paper)
        if self.margin is not None:
            new["margin"] = lines.read_length(str(self.margin))
        if self.look is not None:
            new["look"] = lines.read_choice(self.look, lines.LOOKS, "look")
        if self.accent is not None:
            new["accent"] = lines.read_accent(self.accent)
        if self.cards is not None:
            new["cards"] = lines.read_size(self.cards, lines.CARDS, "card")
        if self.screen is not None:
            new["screen"] = lines.read_screen(str(self.screen))
        if self.footer is not None:
            new["footer"] = self.footer
        if self.bleed is not None:
            new["bleed"] = lines.read_bleed(str(self.bleed))
        return replace(format_, **new, marks=self.marks or format_.marks)

    def _with_contents(self, format_: Format, pack: Pack) -> Format:
        def named(words: Sequence[str], whole: bool = False) -> Iterator[Entry]:
            for word in words:
                if word == "/":
                    yield PageBreak()
                else:
                    yield from entries_named(word, pack.contents, whole)

        if self.show:
            shown = tuple(named(self.show))
            kept = tuple(odds for odds in format_.odds if odds.rule in shown)
            # Asking for a section brings back no secret that was hidden within it.
            asked = (frozenset(named([word], whole=True)) for word in self.show)
            still = format_.hidden.difference(*(one for one in asked if one <= format_.hidden))
            format_ = replace(format_, entries=shown, hidden=still, odds=kept)
        hidden = frozenset(named(self.hide, whole=True))
        offered = [name for name in format_.offered if name not in hidden]
        offered += [name for name in named(self.offer) if isinstance(name, str)]
        return replace(format_, hidden=format_.hidden | hidden, offered=tuple(offered))

    def _with_odds(self, format_: Format, pack: Pack) -> Format:
        for request in self.odds:
            name, *inputs = request.split() or [ALL]
            if name == ALL and name not in pack.rules:
                format_ = replace(format_, all_odds=True)
            else:
                format_ = replace(format_, odds=(*format_.odds, Odds(name, tuple(inputs))))
        return format_


def _several(given: str | Iterable[str]) -> tuple[str, ...]:
    return (given,) if isinstance(given, str) else tuple(given)


def _names(lists: str | Iterable[str]) -> tuple[str, ...]:
    names = (name.strip() for each in _several(lists) for name in each.split(","))
    return tuple(filter(None, names))
