"""A meaning in the form of the phrase that it replaces, so that the sentence stays a sentence.

"Shares took a bath" becomes "Shares suffered a heavy loss", and 底を打った becomes 上昇に転じた.
"""

import re
from collections.abc import Sequence

from phrasemover.lexicon.matcher import OBJECTS, REFLEXIVES, Match
from phrasemover.text.en import words as english
from phrasemover.text.en.irregular import BASE_FORMS
from phrasemover.text.ja import words as japanese
from phrasemover.text.words import Word


def inflected(
    meaning: str, match: Match, text: str, words: Sequence[Word], limit: int
) -> tuple[str, int]:
    """The meaning as it should stand in the text, and the word before which it stops.

    That is later than the match's own end where a Japanese auxiliary changes with the verb, but
    not later than `limit`.
    """
    if not words[match.first].tag or meaning.isascii():
        return _in_english(meaning, match, words), match.stop
    fitted, stop = _in_japanese(meaning, match, text, words)
    return (fitted, stop) if stop <= limit else (meaning, match.stop)


# English

_UNCHANGING = frozenset(
    "beat bet burst cast cost cut hit hurt let put quit read set shed shut split spread".split()  # noqa: SIM905
)
_BEFORE_BASE = re.compile(r"to|do|does|did|not|can|may|might|must|will|shall|\w+ould|\w+(n't|'ll)")
_BEFORE_PARTICIPLE = re.compile(r"ha(s|ve|d|ving)|is|are|was|were|be(en|ing)?|\w+'ve")
_ADVERB = re.compile(r"\w+ly|also|already|just|now|never|since|soon|still|then")
_PLURAL_SUBJECT = re.compile(r"we|you|they|people|\w+[^su]s")
_DOUBLES = re.compile(r"(qu|[^aeiou])*[aeiou][^aeiouwxy]|.*([dbmor]mit|ccur|ncur|trol|gret|pel)")
_AFTER_HEAD = re.compile(r" (of|in|on|for|to|with|that|who|at|by|from|about|against|\w+ing) ")
_IRREGULAR: dict[str, list[str]] = {}
for _form, _base in BASE_FORMS.items():
    _IRREGULAR.setdefault(_base, []).append(_form)
_PAST_AND_PARTICIPLE = {
    base: (forms[0], forms[-1]) for base, forms in _IRREGULAR.items() if "ing" not in forms[0]
} | {verb: (verb, verb) for verb in _UNCHANGING}
_PAST_AND_PARTICIPLE |= {"have": ("had", "had"), "do": ("did", "done"), "go": ("went", "gone")}
_PAST_AND_PARTICIPLE |= {"show": ("showed", "shown"), "get": ("got", "got")}
_PAST_AND_PARTICIPLE |= {"come": ("came", "come"), "become": ("became", "become")}
_PAST_AND_PARTICIPLE |= {"run": ("ran", "run"), "bear": ("bore", "borne")}
_OBJECT_OF = {"my": "me", "your": "you", "his": "him", "its": "it", "our": "us", "their": "them"}


def _in_english(meaning: str, match: Match, words: Sequence[Word]) -> str:
    written, listed = _folded(words[match.first : match.stop]), _folded(english.words(match.phrase))
    earlier = _folded(words[max(match.first - 3, 0) : match.first])
    before = next((word for word in reversed(earlier) if not _ADVERB.fullmatch(word)), "")
    verb, space, rest = meaning.partition(" ")
    form = _english_form(written, listed, before)
    if form == "plural" and not meaning.endswith("ly"):
        head_end = found.start() if (found := _AFTER_HEAD.search(meaning)) else len(meaning)
        if not meaning[:head_end].endswith("s") or meaning[:head_end].endswith("ss"):
            meaning = _with_s(meaning[:head_end]) + meaning[head_end:]
    elif verb == "be":
        meaning = _form_of_be(form, before) + space + rest
    elif form:
        meaning = _verb_in(form, verb) + space + rest
    meaning = _with_pronouns(meaning, written)
    opens_sentence = words[match.first].form[0].isupper() and not match.phrase[0].isupper()
    return meaning[0].upper() + meaning[1:] if opens_sentence else meaning


def _folded(words: Sequence[Word]) -> list[str]:
    return [word.form.casefold().replace("’", "'") for word in words]


def _english_form(written: list[str], listed: list[str], before: str) -> str:
    """How the text inflects the entry: "past", "participle", "ing", "s", "plural", or "" if not."""
    past = "participle" if _BEFORE_PARTICIPLE.fullmatch(before) else "past"
    for place, (form, base) in enumerate(zip(written, listed, strict=False)):
        if form == base or english.stem(form) != english.stem(base) or base.endswith("s"):
            continue
        if form.endswith("ing"):
            return "ing"
        if form.endswith("ed") or (not place and form in _PAST_AND_PARTICIPLE.get(base, ())):
            return past
        if form.endswith("s") and "'" not in form:
            return "plural" if place or len(listed) == 1 else "s"
    # "hit", "run" and "come" do not show their form, so the word before them must.
    if listed[0] in _PAST_AND_PARTICIPLE and listed[1:2] not in (["and"], ["in"], ["of"]):
        if past == "participle" and listed[0] == _PAST_AND_PARTICIPLE[listed[0]][1]:
            return past
        if listed[0] in _UNCHANGING and before and not _BEFORE_BASE.fullmatch(before):
            return past
    return ""


def _verb_in(form: str, verb: str) -> str:
    if form in ("s", "plural"):
        return "has" if verb == "have" else _with_s(verb)
    if form != "ing" and verb in _PAST_AND_PARTICIPLE:
        return _PAST_AND_PARTICIPLE[verb][form == "participle"]
    if _DOUBLES.fullmatch(verb) or verb in ("begin", "forget"):
        verb += verb[-1]
    if form == "ing":
        return re.sub("(?<![ei])e$", "", re.sub("ie$", "y", verb)) + "ing"
    return re.sub("(?<![aeiou])y$", "i", verb.removesuffix("e")) + "ed"


def _form_of_be(form: str, before: str) -> str:
    if form == "past":
        return "were" if _PLURAL_SUBJECT.fullmatch(before) else "was"
    if not form and before and not _BEFORE_BASE.fullmatch(before):
        return "am" if before == "i" else "are"
    return {"": "be", "participle": "been", "ing": "being"}.get(form, "is")


def _with_s(word: str) -> str:
    if re.search("(s|x|z|ch|sh|[dg]o)$", word):
        return word + "es"
    return re.sub("(?<![aeiou])y$", "ie", word) + "s"


def _with_pronouns(meaning: str, written: list[str]) -> str:
    """Fill "one's", "someone" and "oneself" with the pronouns of the written phrase."""
    owner = next((word for word in written if english.stem(word) == "one's"), "their")
    person = next((word for word in written if word in OBJECTS), _OBJECT_OF.get(owner, owner))
    reflexive = next((word for word in written if word in REFLEXIVES), "themselves")
    meaning = re.sub(r"\b(some)?one's\b", owner, meaning)
    return meaning.replace("oneself", reflexive).replace("someone", person.removesuffix("'s"))


# Japanese

_SOUND_ROWS = {
    "う": ("わいえお", "っ"), "く": ("かきけこ", "い"), "ぐ": ("がぎげご", "い"),
    "す": ("さしせそ", "し"), "つ": ("たちてと", "っ"), "ぬ": ("なにねの", "ん"),
    "ぶ": ("ばびべぼ", "ん"), "む": ("まみめも", "ん"), "る": ("らりれろ", "っ"),
}  # fmt: skip
"""For the last letter of a godan verb: its a, i, e and o stems, and the stem before た."""
_JAPANESE_FORMS = (
    "plain", "attributive", "continuative", "past", "te", "progressive", "negative",
    "polite", "polite past", "conditional", "passive", "causative", "volitional",
)  # fmt: skip
_ENDINGS = {
    "ichidan": "る る - た て てい な ます ました れば られ させ よう",
    "suru": "する する し した して してい しな します しました すれば され させ しよう",
    "adjective": "い い く かった くて くなってい くな いです かったです ければ "
    "くされ くさせ いだろう",
    "copula": "だ な で だった で になってい ではな です でした なら にされ にさせ だろう",
}
_LIGHT_VERB = re.compile("(に|と)なる|する")


def _in_japanese(meaning: str, match: Match, text: str, words: Sequence[Word]) -> tuple[str, int]:
    stop, listed = match.stop, meaning
    last = words[stop - 1]
    following = "".join(word.base for word in words[stop : stop + 2])
    if meaning.endswith("こと") and (light := _LIGHT_VERB.match(following)):
        # 底入れした is "回復に向かった", not "回復に向かうことした".
        meaning, stop = meaning.removesuffix("こと"), stop + (2 if light[1] else 1)
        last = words[stop - 1]
    predicate = next(reversed(japanese.words(meaning)), Word(0, 0, ""))
    old, new = _conjugations(last), _conjugations(predicate)
    written = [form for form in old if text.startswith(old[form], last.start)]
    if not written or not new or predicate.form != predicate.base:  # as in a saying's command
        return listed, match.stop
    form = max(written, key=lambda form: len(old[form]))
    end = last.start + len(old[form])
    if form == "plain" and stop < len(words) and words[stop].start == end:
        form = "attributive" if words[stop].tag[0] == "名詞" else form
    while stop < len(words) and words[stop].start < end:
        stop += 1
    return meaning[: predicate.start] + new[form] + text[end : words[stop - 1].end], stop


def _conjugations(word: Word) -> dict[str, str]:
    """The forms of a word by name, each as far as all its continuations agree. A noun has none."""
    base, kind = word.base, word.tag[4] if word.tag else ""
    if kind.startswith("五段") and base[-1] in _SOUND_ROWS:
        stems, short = _SOUND_ROWS[base[-1]]
        a, i, e, o = tuple(stems)
        short = "っ" if base in ("行く", "いく") else short
        ta, te = ("だ", "で") if base[-1] in "ぐぬぶむ" else ("た", "て")
        endings = [base[-1], base[-1], i, short + ta, short + te, f"{short}{te}い", f"{a}な"]
        endings += [f"{i}ます", f"{i}ました", f"{e}ば", f"{a}れ", f"{a}せ", f"{o}う"]
        forms = [base[:-1] + ending for ending in endings]
        forms[_JAPANESE_FORMS.index("negative")] = "な" if base == "ある" else f"{base[:-1]}{a}な"
        return dict(zip(_JAPANESE_FORMS, forms, strict=True))
    if kind == "サ行変格" and base.endswith("する"):
        name, stem = "suru", base[:-2]
    elif kind == "助動詞-ダ":
        name, stem = "copula", ""
    elif kind in ("形容詞", "助動詞-ナイ", "助動詞-タイ"):
        name, stem = "adjective", base[:-1]
    elif "一段" in kind or kind == "助動詞-レル" or base == "来る":
        name, stem = "ichidan", base[:-1]
    else:
        return {}
    forms = [stem + ending.strip("-") for ending in _ENDINGS[name].split()]
    return dict(zip(_JAPANESE_FORMS, forms, strict=True))
