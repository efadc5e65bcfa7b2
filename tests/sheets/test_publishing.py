"""Pictures, fonts, footers, bleed, screens and booklets."""

import io
import re
from pathlib import Path

import PIL.Image
import pypdf
import pytest

from rulewright.base import limits
from rulewright.base.diagnostics import PackError, RulewrightError
from rulewright.project import loader
from rulewright.targets.sheet import Options, paper
from rulewright.targets.sheet.font_files import SPARE_FONTS, font_folder
from rulewright.targets.sheet.paper.engine import Engine, Source
from rulewright.targets.sheet.pictures import decoded
from sheets.printing import (
    document,
    ink,
    markdown,
    model,
    page_texts,
    placed,
    printed,
    render,
    table_of,
)

SMALL = table_of(4)
MM = 72 / 25.4
RED = (200, 0, 0)
FONT = font_folder(SPARE_FONTS) / "NotoSans[wght].ttf"


def bitmap(form="PNG", size=(40, 20), **options):
    file = io.BytesIO()
    PIL.Image.new("RGB", size, RED).save(file, form, **options)
    return file.getvalue()


def svg(inside='<rect width="4" height="2" fill="#c80000"/>', more=""):
    names = 'xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink"'
    return f'<svg {names} viewBox="0 0 4 2" {more}>{inside}</svg>'.encode()


@pytest.fixture
def pack(tmp_path):
    """Checks a folder of this text and these files. `secret.png` lies beside it."""
    (tmp_path / "secret.png").write_bytes(bitmap())
    (folder := tmp_path / "game").mkdir()

    def check(text, files=None):
        for name, content in {"a.rules": text.encode(), **(files or {})}.items():
            (folder / name).parent.mkdir(exist_ok=True)
            if isinstance(content, Path):
                (folder / name).symlink_to(content)
            else:
                (folder / name).write_bytes(content)
        return loader.check(folder)

    return check


def pages(pdf):
    return pypdf.PdfReader(io.BytesIO(pdf)).pages


def red_box(pack):
    """Where the first page is red, in points."""
    png = next(iter(render(pack, "png", Options(dpi=72, paper="a6")).values()))
    red, green, _ = PIL.Image.open(io.BytesIO(png)).convert("RGB").split()
    mask = PIL.Image.composite(red, green.point(lambda _: 0), green.point(lambda g: 255 * (g < 30)))
    return mask.point(lambda r: 255 * (r > 180)).getbbox()


def descriptions(pdf):
    def under(node):
        node = node.get_object()
        if isinstance(node, list):
            yield from (words for child in node for words in under(child))
        elif isinstance(node, dict):
            yield from (
                [node["/Alt"]]
                if node.get("/S") == "/Figure"
                else under(node.get("/K", pypdf.generic.ArrayObject()))
            )

    return list(under(pypdf.PdfReader(io.BytesIO(pdf)).trailer["/Root"]["/StructTreeRoot"]))


@pytest.mark.parametrize(
    ("name", "content"), [("a.png", bitmap()), ("art/A.JPG", bitmap("JPEG")), ("a.svg", svg())]
)
def test_a_logo_stands_in_the_title_in_its_own_shape(pack, name, content):
    game = pack(f'{SMALL}sheet s:\n  logo "{name}" "A red flag"\n', {name: content}).model
    left, top, right, bottom = red_box(game)
    assert left < 20 and bottom < 44 and right - left == pytest.approx(2 * (bottom - top), abs=2)
    assert descriptions(printed(game).pdf) == ["A red flag"]


def test_a_figure_prints_in_its_note_and_as_words_in_markdown(pack):
    text = 'note map:\n  > Go.\n  >\n  > ![The *old* mill](<a b.png> "large")\n  >\n  > Stop.'
    game = pack(text, {"a b.png": bitmap(size=(10, 400))}).model
    left, top, right, bottom = red_box(game)
    assert bottom - top > 25 * (right - left) and bottom < 420
    assert descriptions(printed(game).pdf) == ["The old mill"]
    assert "Go.\n\nThe old mill\n\nStop." in markdown(game)


def test_a_background_covers_each_page_and_is_stored_once(pack):
    noise = io.BytesIO()
    PIL.Image.effect_noise((200, 200), 90).save(noise, "PNG")
    text = "".join(table_of(2, f"t{n}") for n in range(4)) + 'sheet s:\n  background b.png "Sand"\n'
    assert red_box(pack(text, {"b.png": bitmap()}).model) == (0, 0, 297, 419)
    game = pack(text, {"b.png": noise.getvalue()}).model
    one, four = printed(game).pdf, printed(game, show="t0 / t1 / t2 / t3".split()).pdf  # noqa: SIM905
    assert len(pages(four)) == 4 and len(four) < len(one) + len(noise.getvalue()) / 2
    assert descriptions(four) == ["Sand"]


def test_a_photograph_is_turned_upright_and_loses_what_its_camera_noted(pack):
    exif = PIL.Image.Exif()
    exif[0x0112], exif[0x013B] = 6, "Someone at home"
    game = pack('sheet s:\n  logo a.jpg "A"\n', {"a.jpg": bitmap("JPEG", exif=exif)}).model
    image = decoded(game.sheets[0].format.logo.file)
    assert (image.width, image.height) == (20, 40) and b"Someone" not in image.data


def test_a_picture_in_a_printers_inks_keeps_its_colour(pack):
    PIL.Image.new("CMYK", (40, 20), (55, 255, 255, 0)).save(file := io.BytesIO(), "JPEG")
    game = pack('sheet s:\n  logo a.jpg "A"\n', {"a.jpg": file.getvalue()}).model
    page = PIL.Image.open(io.BytesIO(next(iter(render(game, "png").values())))).convert("RGB")
    reds = (n for n, (r, g, b) in page.getcolors(1 << 24) if abs(r - 200) < 9 and max(g, b) < 9)
    assert sum(reds) > 500


@pytest.mark.parametrize(
    ("name", "files", "told"),
    [
        ("../secret.png", {}, "not inside the pack's folder"),
        ("../nothing.png", {}, "not inside the pack's folder"),
        ("art\\..\\..\\secret.png", {}, "not inside the pack's folder"),
        ("/a.png", {}, "not inside the pack's folder"),
        ("C:/a.png", {}, "not inside the pack's folder"),
        ("link.png", {"link.png": Path("../secret.png")}, "not inside the pack's folder"),
        ("up/secret.png", {"up": Path("..")}, "not inside the pack's folder"),
        ("loop.png", {"loop.png": Path("loop.png")}, "there is no file"),
        (".private/a.png", {".private/a.png": bitmap()}, "hidden"),
        ("a.rules", {}, "no kind of file"),
        ("lgo.png", {"logo.png": bitmap()}, "did you mean `logo.png`"),
    ],
)
def test_only_pictures_in_the_packs_folder_are_read(pack, name, files, told):
    checked = pack(f'sheet s:\n  logo {name} "A"\nnote n:\n  > ![Words]({name})\n', files)
    found = [
        (one.level, one.span.line)
        for one in checked.diagnostics
        if told in f"{one.message} {one.hint}"
    ]
    assert found == [("error", 2), ("warning", 4)]
    assert checked.model.sheets[0].format.logo is None
    assert checked.model.contents[0].pictures == ()


def test_a_house_rule_keeps_its_bases_pictures_and_cannot_name_others_there(pack, tmp_path):
    pack('sheet s:\n  logo a.png "A"\n', {"a.png": bitmap(), "b.png": bitmap()})
    (house := tmp_path / "house").mkdir()
    (house / "h.rules").write_text('extends "../game"\nsheet t:\n  logo ../game/b.png "B"\n')
    checked = loader.check(house)
    assert checked.model.sheets[0].format.logo.file.data == bitmap()
    assert [(one.code, one.span.line) for one in checked.errors] == [("file", 3)]


def test_files_past_the_limits_are_refused(pack, monkeypatch):
    (error,) = pack(
        'sheet s:\n  logo a.png "A"\n', {"a.png": bytes(limits.ATTACHMENT_BYTES + 1)}
    ).errors
    assert "larger than 16,000,000 bytes" in error.message
    monkeypatch.setattr("rulewright.project.attachments.ALL_ATTACHMENT_BYTES", 15)
    text = 'sheet s:\n  logo a.png "A"\n  background b.png "B"\n'
    (error,) = pack(text, {"a.png": bytes(10), "b.png": bytes(10)}).errors
    assert error.span.line == 3 and "pass 15 bytes" in error.message


def huge():
    file = io.BytesIO()
    PIL.Image.new("1", (7000, 7000)).save(file, "PNG")
    return file.getvalue()


LAUGHS = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))
BROKEN = {
    "cut.png": (bitmap()[:50], "is broken"),
    "text.jpg": (b"a secret", "is broken"),
    "gif.png": (bitmap("GIF"), "no PNG or JPEG"),
    "huge.png": (huge(), "more than 40,000,000 pixels"),
    "cut.svg": (svg()[:-3], "is broken"),
    "page.svg": (b"<html/>", "is broken"),
    "deep.svg": (svg("<g>" * 5000 + "</g>" * 5000), "is broken"),
    "laughs.svg": (
        f'<!DOCTYPE svg [<!ENTITY e0 "ha">{LAUGHS}]>'.encode() + svg("&e9;"),
        "is broken",
    ),
    "entity.svg": (b'<!DOCTYPE svg [<!ENTITY e SYSTEM "a.rules">]>' + svg("&e;"), "is broken"),
    "image.svg": (svg('<image xlink:href="../secret.png"/>'), "needs another file"),
    "part.svg": (svg('<image href="#/../secret.png"/>'), "needs another file"),
    "filter.svg": (svg('<feImage href="#/../secret.png"/>'), "needs another file"),
    "nested.svg": (svg('<image href="data:image/svg+xml;base64,AA=="/>'), "needs another file"),
    "text.ttf": (b"a secret", "is broken"),
    "cut.ttf": (FONT.read_bytes()[:-9000], "is broken"),
}


@pytest.mark.parametrize("name", BROKEN)
def test_a_broken_file_is_named_with_its_line(pack, rulewright, name):
    content, told = BROKEN[name]
    line = f"font text {name}" if name.endswith("ttf") else f'logo {name} "A"'
    game = pack(f"sheet s:\n  {line}\n", {name: content}).model
    with pytest.raises(PackError) as refusal:
        printed(game)
    (found,) = refusal.value.diagnostics
    assert found.span.line == 2 and name in found.message and told in found.message
    checked = rulewright("check", "game")
    assert checked.exit_code == 1 and found.message in checked.output


def test_check_names_every_broken_picture_and_passes_sound_ones(pack, rulewright):
    text = 'note n:\n  > ![A map](a.png)\nsheet s:\n  background b.png "Sand"\n'
    pack(text, {"a.png": b"cut", "b.png": b"short"})
    output = rulewright("check", "game").output
    assert "`a.png` is broken" in output and "`b.png` is broken" in output
    pack(text, {"a.png": bitmap(), "b.png": bitmap()})
    assert rulewright("check", "game").exit_code == 0


def test_an_svg_keeps_its_shapes_and_nothing_that_acts(pack):
    inside = (
        '<script>alert(1)</script><a xlink:href="javascript:alert(1)"><rect id="r" '
        'onClick="alert(1)" width="4" height="2"/><set to="javascript:alert(1)"/></a>'
        '<foreignObject>alert(1)</foreignObject><h:script xmlns:h="http://www.w3.org/1999/xhtml">'
        'alert(1)</h:script><use xlink:href="#r"/>'
    )
    drawing = b'<?xml-stylesheet href="alert"?>' + svg(inside, 'onload="alert(1)"')
    game = pack('sheet s:\n  logo a.svg "A"\n', {"a.svg": drawing}).model
    safe = decoded(game.sheets[0].format.logo.file).data.decode()
    assert "alert" not in safe and '<rect id="r"' in safe and '<use href="#r"' in safe


def test_typst_cannot_read_the_folder_that_the_user_is_in(tmp_path, monkeypatch):
    (tmp_path / "diary.txt").write_text("a secret")
    monkeypatch.chdir(tmp_path)
    with pytest.raises(RulewrightError, match="not found"):
        Engine("it").pdf(Source('#read("diary.txt")', ""))


@pytest.mark.parametrize(("use", "letters"), [("headings", "NAMES"), ("text", "name1x")])
def test_own_fonts(pack, use, letters):
    game = pack(f"{SMALL}sheet s:\n  font {use} own.ttf\n", {"own.ttf": FONT.read_bytes()}).model
    fonts = {}

    def note(text, _outer, _inner, font, _size):
        fonts.update(dict.fromkeys(text.split(), font and font["/BaseFont"]))

    pages(printed(game).pdf)[0].extract_text(visitor_text=note)
    assert "NotoSans" in fonts[letters]
    assert ("Fira" in fonts["name2x"]) == (use == "headings")


def test_a_footer_is_under_the_blocks_of_every_page():
    text = table_of(150) + 'sheet s:\n  paper a6\n  footer "© Us, **CC BY**"\n'
    done = printed(text)
    texts = page_texts(done.pdf)
    assert len(texts) > 1
    assert all(page.endswith(f"© Us, CC BY {n}") for n, page in enumerate(texts, 1))
    lowest = max(frame.box.y + frame.box.height for (frame,) in done.layout.pages)
    credits = [one for one in ink(done.pdf) if "Us" in one.text]
    assert all(one.y > lowest + 3 and one.size * one.scale >= 7 for one in credits)
    assert "---\n\n© Us, **CC BY**" in markdown(text)


@pytest.mark.parametrize(("marks", "beyond"), [(False, 3), (True, 11)])
def test_bleed_is_outside_the_trim_box(marks, beyond):
    (page,) = pages(printed(SMALL, paper="a5", bleed="3mm", marks=marks).pdf)
    wanted = [beyond, beyond, beyond + 148, beyond + 210]
    assert [round(side / MM) for side in page.trimbox] == wanted
    assert round(page.mediabox.width / MM) == 148 + 2 * beyond


TABLES = "".join(table_of(rows, f"t{n}") for n, rows in enumerate([20, 4, 12, 6, 20, 8, 10]))


@pytest.mark.parametrize("panels", [3, 4])
def test_a_screen_has_every_table_whole_on_one_panel(panels):
    done = printed(TABLES, screen=panels, paper="a6")
    (page,), width = pages(done.pdf), 105 * MM
    assert page.mediabox.width == pytest.approx(panels * width, abs=0.1)
    assert [each.tile.block.rule for each in placed(done.layout)] == [f"t{n}" for n in range(7)]
    for number, frame in enumerate(done.layout.pages[0]):
        edges = [x for (_, _, box) in frame.placed for x in (box.x, box.x + box.width)]
        assert {(frame.box.x + x * frame.size) // width for x in edges} == {number}
    assert len(pages(printed(TABLES, screen=f"{panels} pages", paper="a6").pdf)) == panels


def test_a_screen_refuses_what_would_cross_a_fold():
    with pytest.raises(RulewrightError, match="“Names” is too tall for a panel"):
        printed(table_of(400), screen=3, paper="a6")
    with pytest.raises(RulewrightError, match=r"needs \d+ panels in 20 pt type, not 3"):
        printed("".join(table_of(8, f"t{n}") for n in range(7)), screen=3, paper="a6", size=20)


def test_a_booklets_contents_and_calls_lead_to_the_right_pages():
    text = "".join(
        table_of(
            20, f"t{n}", lambda row, n=n: f"in{n}x" + f" {{t{n + 6}()}}" * (row == 1 and n < 6)
        )
        for n in range(12)
    )
    steps = []
    done = paper.printed(document(text, booklet=True, paper="a6"), Options(progress=steps.append))
    texts = page_texts(done.pdf)
    home = {n: next(at for at, page in enumerate(texts, 1) if f"in{n}x" in page) for n in range(12)}
    assert len(set(home.values())) > 2
    assert all(re.search(rf"\bT{n} {home[n]}\b", texts[0]) for n in range(12))
    assert all(f"T{n + 6} (p. {home[n + 6]})" in texts[home[n] - 1] for n in range(6))
    reader = pypdf.PdfReader(io.BytesIO(done.pdf))
    links = [one.get_object() for page in reader.pages for one in page.get("/Annots", [])]
    led_to = [reader.get_page_number(one["/Dest"][0].get_object()) + 1 for one in links]
    assert led_to == [home[n] for n in range(12) for _ in "tp"] + [home[n + 6] for n in range(6)]
    assert f"Laying out page 2 of {len(texts)}" in steps


@pytest.mark.parametrize(
    ("lines", "told"),
    [
        ("screen 5", "not a kind of screen"),
        ("screen 3\n  pages 2", "both `screen` and `pages`"),
        ("cards\n  booklet", "both `cards` and `booklet`"),
        ("bleed 9cm", "at most 25 mm"),
        ("logo a.png", "words for those who cannot see it"),
        ("font a.ttf", "`headings` or `text`"),
        ("footer\n  footer", "twice"),
        ('logo a.png "A"', "save the pack in a file"),
    ],
)
def test_mistakes_in_lines(lines, told):
    (found,) = loader.loads(f"sheet s:\n  {lines}\n").diagnostics
    assert told in f"{found.message} {found.hint}"


def test_a_flag_gives_a_sheet_another_form():
    game = model(f"{TABLES}sheet s:\n  screen 4 pages\n")
    assert len(printed(game, booklet=True).layout.pages) == 1
    with pytest.raises(RulewrightError, match="both `screen` and `booklet`"):
        Options.from_flags(screen=3, booklet=True)
