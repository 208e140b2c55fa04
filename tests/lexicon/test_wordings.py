import pytest

from phrasemover import Lexicon, Mover
from phrasemover.lexicon.files import built_in
from phrasemover.lexicon.wordings import find_grades, find_related, find_synonyms


def grades(text, lexicon=None):
    return [(text[start:end], *rung) for start, end, *rung in find_grades(lexicon, text)]


def step(old, new, lexicon=None):
    before, after = ({g.ladder: g.level for g in find_grades(lexicon, t)} for t in (old, new))
    return {after[ladder] - before[ladder] for ladder in before.keys() & after.keys()} - {0}


@pytest.mark.parametrize(
    ("higher", "lower"),
    [
        ("Activity expanded at a solid pace.", "Activity expanded at a modest pace."),
        ("Profit rose.", "Profit was flat."),
        ("Profit was little changed.", "Profit fell."),
        ("The tenant must pay.", "The tenant may pay."),
        ("Notify us immediately.", "Notify us promptly."),
        ("Use best efforts.", "Use commercially reasonable efforts."),
        ("Many participants agreed.", "A few participants agreed."),
        ("生産は持ち直している。", "生産は足踏みしている。"),
        ("生産は下げ止まっている。", "生産は下げ止まりつつある。"),
        ("増収増益となりました。", "減収増益となりました。"),
        ("営業黒字だった。", "営業赤字だった。"),
        ("通知しなければなりません。", "通知することができます。"),
    ],
)
def test_a_step_down_a_ladder(higher, lower):
    steps = step(higher, lower)
    assert steps and max(steps) < 0


def test_spans_are_those_of_the_text_as_given_and_endings_count():
    assert grades("ﬁrms’ sales ＲＯＳＥ to the limit") == [("ＲＯＳＥ", "change", 2)]
    assert grades("a limited effect") == [("limited", "degree", 1)]


def test_a_lexicon_extends_and_overrules_the_ladders_and_keeps_them_when_saved(tmp_path):
    rows = {"[ladder heat 2]": ["sizzling", "solid"], "[ladder heat -1]": "chilly", "a b": []}
    Lexicon(rows).save(tmp_path / "heat.tsv")
    assert (tmp_path / "heat.tsv").read_text().startswith("# phrasemover lexicon 2\n")
    lexicon = Lexicon(tmp_path / "heat.tsv")
    assert step("sizzling sales rose", "chilly sales rose", lexicon) == {-3}
    assert grades("solid sales rose", lexicon) == [("solid", "heat", 2), ("rose", "change", 2)]
    mover = Mover({"ladder": [1, 0], "heat": [0, 1], "solid": [1, 1]}, "wmd", lexicon=lexicon)
    assert mover.distance("ladder heat 2", "solid") > 0


def test_synonyms_are_the_same_thing_and_related_terms_only_share_a_topic():
    def keys(find, text):
        return {term.key for term in find(None, text)}

    assert keys(find_synonyms, "Sales grew") == keys(find_synonyms, "revenue grew") != set()
    assert not keys(find_synonyms, "the sale closed")
    assert keys(find_synonyms, "為替の変動") == keys(find_synonyms, "円相場の変動") != set()
    assert not keys(find_synonyms, "円高が進む")
    assert keys(find_related, "円高が進む") == keys(find_related, "為替変動のリスク") != set()


@pytest.mark.parametrize("lang", ["en", "ja"])
def test_every_built_in_wording_is_found_on_its_own_row_and_on_one_rung_of_a_ladder(lang):
    rows = built_in("wordings", f"wordings-{lang}.tsv")
    for entry, heading in enumerate(rows.phrases):
        kind, name = heading[1:-1].split(" ", 1)
        for term in rows.senses(entry):
            text = term if lang == "en" else f"これはつまり「{term}」"
            if kind == "ladder":
                ladder = name.split()[0]
                found = [f"{g[1]} {g[2]}" for g in grades(text) if g[:2] == (term, ladder)]
                assert found == [name], term
            else:
                find = find_synonyms if kind == "synonyms" else find_related
                assert name in [found.key for found in find(None, text)], term
