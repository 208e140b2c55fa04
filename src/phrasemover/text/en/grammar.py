"""The closed classes of English words, by what each does in a claim."""

from phrasemover.text.en.irregular import BASE_FORMS
from phrasemover.text.words import Role, Word

_WORDS: dict[Role, str] = {
    "article": "a an the",
    "pronoun": """i me my we us our you your he him his she her it its they them their this that
        these those such who whom whose which what there here itself themselves it's""",
    "auxiliary": "am is are was were be been being has have had having do does did",
    "modal": "will would shall should can could may might must ought",
    "negation": "not no never none neither nor without cannot nothing nobody nowhere non",
    "quantifier": """all any both each every either some several many much most more few fewer less
        least only just even very too almost other another same""",
    "coordinator": "and or &",
    "connective": """if unless whether but although though while whereas because since so as than
        when where whenever once then except despite how why""",
    "preposition": "of in on upon at to for from by with into onto via through about per",
    "relation": """before after until during within above below over under between among against
        across beyond throughout toward towards around near inside outside up down out off""",
    "filler": """also however thus therefore hence moreover furthermore additionally accordingly
        consequently indeed hereby nevertheless nonetheless""",
}
_ROLES = {word: role for role, words in _WORDS.items() for word in words.split()}
PREPOSITIONS = {
    "place": "in on upon at",
    "goal": "to into onto",
    "source": "from",
    "agent": "by",
    "purpose": "for per",
}
"""By what they make of the words that they mark. The others say little by themselves."""
PERSONS = ("i me my we us our", "you your", "he him his", "she her", "it its they them their")
DEFINITE = ("the", "this", "that", "these", "those", "my", "our", "your", "his", "its", "their")
_PAST_AUXILIARIES = ("was", "were", "had", "did", "been")
NEGATIVE_PREFIXES = ("un", "in", "im", "il", "ir", "dis", "non", "mis", "de", "anti")
OPPOSED_PREFIXES = (
    ("over", "under"),
    ("up", "down"),
    ("en", "dis"),
    ("in", "ex"),
    ("im", "ex"),
    ("in", "out"),
    ("pre", "post"),
)
OPPOSED_ENDINGS = (("or", "ee"), ("er", "ee"), ("ful", "less"), ("ing", "less"), ("", "less"))


def role(word: Word, starts_sentence: bool) -> Role:
    """The role of a word, told by its spelling alone."""
    form = word.form.lower()
    if form.endswith(("n't", "n’t")):
        return "negation"
    is_capital = word.form[0].isupper() and not starts_sentence
    if form in _ROLES and not (is_capital and form in ("a", "us", "it")):
        return _ROLES[form]
    if is_capital:
        return "name"
    if form.endswith("ly"):
        return "modifier"
    return "verb" if tense(word) else "word"


def tense(word: Word) -> str:
    """ "past", "ongoing", or "" for a form that shows neither."""
    form = word.form.lower()
    if form in _ROLES:
        return "past" if form in _PAST_AUXILIARIES else ""
    if form.endswith("ing") and len(form) > len("thing"):
        return "ongoing"
    is_regular = form.endswith("ed") and not form.endswith("eed")
    return "past" if is_regular or (form in BASE_FORMS and not form.endswith("s")) else ""
