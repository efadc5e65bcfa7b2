"""Foundry is not free to run, so a module is held to its types, its tool and a stand-in."""

import io
import json
import zipfile
from pathlib import Path

import pytest

from packages.tools import TOOLS, needs_tools, run
from rulewright.exchange.exporting import export
from rulewright.packages import foundry
from rulewright.project import loader

HERE = Path(__file__).parent
GAME = """\
game "Deep <i>Delve</i>"
version "1.2"
> Caves & rats.
time Turn

entity Hero:
  health: 0..10 = 6
  stress: 0..9 = 0
condition poisoned on Hero:
  each turn: self.health -= 1

check climb(who: Hero, rope: bool = no):
  let first = 3d6
  ask push "Push the roll?": bool = no
  if push: who.stress += 1
  roll count(if push then reroll(first, 1..5) else first, 6)
  pass when total > 0

effect bite(biter: Hero, target: Hero):
  target.health -= d4
  target gains poisoned for 2 turns

table omen:
  | d2 | Omen                                         |
  | 1  | <img src=x onerror=alert(1)> [[d6]] @Macro[x] |
  | 2  | A find: {loot}                               |

table loot:
  - Coins
  - Rope

effect guess:
  ask number: 1..30 = 7
  give number + sum(1001d2) + 2dF

table truth:
  - The butler did it
  - Nobody did it

note plot:
  > By night the butler walks.
note credits "Credits":
  > Ada Böhm, CC BY 4.0

sheet players:
  show climb, omen
  offer bite, guess, Hero
sheet keeper:
  show truth, plot
"""
FLAG = "world.rulewright:pack:Hero"
WORLD = """<!doctype html><meta charset="utf-8"><style>
.application { display: inline-flex; flex-direction: column; vertical-align: top; border: solid }
.application > section { flex: 1; padding: 1rem }
</style><aside id="chat"></aside><script src="/stand_in.js"></script>"""


def unpacked(data):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


@pytest.fixture(scope="module")
def modules():
    return {name: unpacked(data) for name, data in foundry.render(loader.loads(GAME).model).items()}


def enabled(browser, files):
    """Every request is answered here, and none leaves the browser."""
    served = {f"modules/{name}": data for name, data in files.items()}
    served |= {"game.html": WORLD, "stand_in.js": (HERE / "stand_in.js").read_bytes()}
    kinds = {".js": "text/javascript", ".css": "text/css"}

    def answer(route):
        path = route.request.url.split("/", 3)[3]
        kind = "text/html" if path == "game.html" else kinds.get(Path(path).suffix, "text/plain")
        route.fulfill(body=served[path], content_type=f"{kind}; charset=utf-8")

    page = browser.new_page()
    page.set_default_timeout(10_000)
    page.route("**/*", answer)
    page.goto("http://foundry.test/game.html")
    page.evaluate("(id) => enable(id)", next(iter(files)).partition("/")[0])
    return page


@pytest.fixture
def world(browser, modules):
    page, errors = enabled(browser, modules["pack.foundry.zip"]), []
    page.on("pageerror", lambda error: errors.append(error))
    page.on("console", lambda line: line.type == "error" and errors.append(line.text))
    yield page
    page.close()
    assert errors == []


def hero(world, actor):
    return json.loads(world.evaluate(f"actors.{actor}.flags")[FLAG])


def posted(world, count):
    world.wait_for_function(f"messages.length === {count}")
    return world.evaluate("messages")


def press(world, words):
    world.get_by_role("button", name=words, exact=True).last.click()


def failure(world, call):
    return world.evaluate(f"{call}.then(() => null, (error) => error.message)")


@needs_tools
def test_its_scripts_fit_foundrys_types():
    run("node", TOOLS / "typescript/bin/tsc", "--project", HERE)


@needs_tools
def test_foundrys_own_tool_unpacks_the_compendium_to_the_exported_tables(tmp_path):
    rows = "".join(f"  - Thing {number}, ünd {{loot}}\n" for number in range(150))
    text = GAME.partition("sheet players")[0] + f"table long:\n{rows}"
    model = loader.loads(text).model
    [data] = foundry.render(model).values()
    zipfile.ZipFile(io.BytesIO(data)).extractall(tmp_path)
    folder = tmp_path / "rulewright-pack"
    [compendium] = json.loads((folder / "module.json").read_bytes())["packs"]
    database, out = folder / compendium["path"], tmp_path / "tables"
    assert (database / "000002.log").stat().st_size > 2 * 32_768  # so every kind of fragment
    tool = (TOOLS / "@foundryvtt/foundryvtt-cli/index.mjs").as_uri()
    script = f"import('{tool}').then((tool) => tool.extractPack(...process.argv.slice(1)))"
    run("node", "-e", script, database, out)

    wanted = export(model, "foundry-v13", inputs_for=lambda _: {}).whole
    wanted = wanted.replace('"RollTable.', '"Compendium.rulewright-pack.tables.RollTable.')
    found = [json.loads(path.read_bytes()) for path in out.iterdir()]
    assert len(found) == 4
    assert {one["name"]: one for one in found} == {one["name"]: one for one in json.loads(wanted)}


def test_a_module_says_what_it_is_and_keeps_its_sheets_secrets(modules):
    players, keeper = modules["pack.foundry.zip"], modules["pack-keeper.foundry.zip"]
    manifest = json.loads(players["rulewright-pack/module.json"])
    assert (manifest["id"], manifest["version"]) == ("rulewright-pack", "1.2.0")
    assert manifest["title"].startswith("Deep ‹i›Delve‹/i›")
    assert "<p>Ada Böhm, CC BY 4.0</p>" in manifest["description"]
    assert "relationships" not in manifest and "system" not in manifest["packs"][0]
    assert [name for name, data in players.items() if b"butler" in data or b"truth" in data] == []
    assert b"The butler did it" in keeper["rulewright-pack-keeper/module.js"]


def test_a_roll_from_the_form_is_shown_asked_about_and_kept(world):
    world.evaluate("""() => {
      const controls = { tokens: { tools: {} } };
      Hooks.callAll("getSceneControlButtons", controls);
      controls.tokens.tools["rulewright-pack"].onChange();
      faces.push(2, 3, 4, 6, 1, 1);
    }""")
    rules = world.get_by_label("Choose a rule")
    assert rules.locator("option").all_inner_texts()[1:] == ["Climb", "Omen", "Bite", "Guess"]
    rules.select_option("climb")
    assert world.get_by_label("Who").locator("option").all_inner_texts() == ["Ada", "Someone else"]
    press(world, "Roll")
    [before] = posted(world, 1)
    assert before["rolls"] == ["3d6"] and "(2, 3, 4)" in before["text"]
    assert "(2, 3, 4)" in world.locator("dialog").inner_text()
    assert world.evaluate("actors.ada.flags") == {}
    press(world, "Yes")
    after = posted(world, 2)[1]
    assert (after["rolls"], after["speaker"], after["whisper"]) == (["3d6"], {"alias": "Ada"}, [])
    assert "Ada: Stress 0 → 1" in after["text"]
    assert hero(world, "ada")["stress"] == 1


def test_a_closed_question_or_a_changed_actor_drops_the_roll(world):
    world.evaluate("void (rolled = api.roll('climb', { who: actors.ada }))")
    world.locator("dialog").press("Escape")
    assert world.evaluate("rolled") is None
    assert world.evaluate("actors.ada.flags") == {}
    world.evaluate("void (rolled = api.roll('climb', { who: actors.ada }).catch(String))")
    world.evaluate("api.roll('bite', { target: actors.ada })")
    press(world, "Yes")
    assert "has changed since" in world.evaluate("rolled")
    assert (hero(world, "ada")["health"], hero(world, "ada")["stress"]) == (5, 0)


def test_tokens_take_their_parts_and_namesakes_stay_apart(world):
    world.evaluate("""async () => {
      await api.open("bite");
      canvas.tokens.controlled = [{ actor: actors.rat }];
      game.user.targets = new Set([{ actor: actors.villain }, { actor: actors.otherRat }]);
      Hooks.callAll("targetToken", game.user);
      faces.push(3);
    }""")
    assert "Villain" not in world.locator(".pane").text_content()
    press(world, "Roll")
    assert "Rat 2: Health 6 → 3" in posted(world, 1)[0]["text"]
    assert (world.evaluate("actors.rat.flags"), hero(world, "otherRat")["health"]) == ({}, 3)
    assert (
        failure(world, "api.roll('bite', { target: actors.villain })") == "You do not own Villain."
    )


def test_a_card_edits_its_actor_and_time_ends_a_condition(world):
    world.evaluate("api.open()")
    press(world, "Characters")
    press(world, "Raise Health")
    world.wait_for_function("api.entity(actors.ada).health === 7")
    world.evaluate("api.roll('bite', { target: actors.ada })")
    assert "Poisoned" in world.locator(".card .condition").inner_text()
    press(world, "Pass time")
    posted(world, 2)
    world.evaluate("api.passTime(actors.ada, '1 turn')")
    assert hero(world, "ada") == {"id": "Ada", "health": 4, "stress": 0, "conditions": {}}
    assert world.locator(".card .condition").count() == 0


def test_an_entity_that_no_longer_fits_is_left_alone_until_it_is_mended(world):
    saved = '{"health": 99, "stress": 4}'
    world.evaluate("([flag, text]) => { actors.ada.flags[flag] = text }", [FLAG, saved])
    assert "no longer fits" in failure(world, "api.roll('bite', { target: actors.ada })")
    assert world.evaluate("actors.ada.flags") == {FLAG: saved}
    world.evaluate("api.open()")
    press(world, "Characters")
    press(world, "Keep what fits")
    world.locator(".card header").wait_for()
    assert (hero(world, "ada")["health"], hero(world, "ada")["stress"]) == (6, 4)


def test_the_roll_mode_is_respected_in_every_version(world):
    def audience(generation, settings):
        world.evaluate(f"game.release.generation = {generation}; settings = {settings}")
        last = world.evaluate("api.roll('omen').then(() => messages.at(-1))")
        return last["whisper"], last["blind"]

    for old, new, heard in (
        ("publicroll", "public", ([], False)),
        ("gmroll", "gm", (["master"], False)),
        ("selfroll", "self", (["player"], False)),
        ("unheard of", "unheard of", (["master"], False)),
        ("blindroll", "blind", (["master"], True)),
    ):
        assert audience(13, {"rollMode": old}) == audience(14, {"messageMode": new}) == heard
    world.evaluate("faces.push(2, 3, 4); void api.roll('climb')")
    assert "2, 3, 4" not in world.locator("dialog").inner_text()
    press(world, "No")
    assert [(one["blind"], one["rolls"]) for one in posted(world, 12)[-2:]] == [
        (True, ["3d6"]),
        (True, ["0"]),
    ]


def test_a_packs_words_stay_text(world):
    [message] = world.evaluate("api.roll('omen').then(() => messages)")
    assert "<img src=x onerror=alert(1)>" in message["text"]
    assert "[[" not in message["content"] and "@Macro[" not in message["content"]
    assert world.locator("img, i").count() == 0


def test_many_options_many_dice_and_fate_dice(world):
    world.evaluate("void (rolled = api.roll('guess'))")
    assert world.locator("dialog option:checked").inner_text() == "7"
    world.locator("dialog select").select_option(label="30")
    press(world, "Answer")
    assert world.evaluate("rolled")["value"] == 30 + 1001 - 2
    assert posted(world, 1)[0]["rolls"] == ["999d2", "2d2", "2df"]


def test_a_tap_on_the_sheet_opens_the_rules_form(world):
    world.evaluate("""() => {
      chat.innerHTML = '<div id="tables"><header class="directory-header">';
      for (const _ of [1, 2]) Hooks.callAll("renderRollTableDirectory", {}, tables);
    }""")
    world.locator("#tables button").click()
    press(world, "Sheet")
    world.frame_locator("iframe").get_by_role("button", name="Omen").first.click()
    assert world.get_by_label("Choose a rule").input_value() == "omen"


def test_build_names_the_tables_that_the_compendium_leaves_out(rulewright):
    rows = "  roll d6 + n\n  | Total | Find |\n  | 3- | Salt |\n  | 4+ | Rope |\n"
    text = f"table near(n: 0..3 = 0):\n{rows}table far(n: 0..3):\n{rows}formula luck = d6\n"
    Path("game.rules").write_text(text)
    (told,) = rulewright("build", "game.rules", "--to", "foundry").stderr.splitlines()
    assert told.startswith("The compendium of game.foundry.zip leaves out `far`: ")
