import random

import pytest

from phrasemover import Lexicon, Mover
from phrasemover.lexicon.lexicon import Detector, built_in_phrases
from phrasemover.lexicon.reading import Reader
from phrasemover.scoring.judged_readings import JudgedText, Substitution, judged_readings
from phrasemover.text.language import language

LEXICON = {
    "take a bath": "suffer a heavy loss",
    "hit a wall": "stop growing",
    "red flag": "sign of trouble",
    "cost an arm and a leg": "be expensive",
    "pull someone's leg": "tease someone",
    "lose one's shirt": "lose all one's money",
    "call it a day": "go home",
    "rubber stamp": "approve",
    "cut and dried": "settled",
    "底を打つ": "上昇に転じる",
    "手を組む": "提携する",
    "足を引っ張る": "妨害を生む",
    "上値が重い": "上昇に慎重だ",
    "首が回らない": "支払いができない",
    "底入れ": "回復に向かうこと",
    "休むも相場": "売買を控えよ",
}


@pytest.mark.parametrize(
    ("written", "read"),
    [
        ("Banks took a bath.", "Banks suffered a heavy loss."),
        ("Taking a bath hurts.", "Suffering a heavy loss hurts."),
        ("It takes a bath.", "It suffers a heavy loss."),
        ("Sales hit a wall.", "Sales stopped growing."),
        ("Sales may soon hit a wall.", "Sales may soon stop growing."),
        ("We saw red flags.", "We saw signs of trouble."),
        ("The repairs cost an arm and a leg.", "The repairs were expensive."),
        ("She is pulling his leg.", "She is teasing him."),
        ("We lost our shirts.", "We lost all our money."),
        ("They have already called it a day.", "They have already gone home."),
        ("They called it a day.", "They went home."),
        ("The board rubber-stamped it.", "The board approved it."),
        ("It looks cut and dried.", "It looks settled."),
        ("株価は底を打った。", "株価は上昇に転じた。"),
        ("株価は底を打ちました。", "株価は上昇に転じました。"),
        ("底を打たなかった。", "上昇に転じなかった。"),
        ("両社は手を組んでいる。", "両社は提携している。"),
        ("円高が足を引っ張った。", "円高が妨害を生んだ。"),
        ("上値の重い展開だ。", "上昇に慎重な展開だ。"),
        ("上値が重かった。", "上昇に慎重だった。"),
        ("首が回らなかった。", "支払いができなかった。"),
        ("景気は底入れした。", "景気は回復に向かった。"),
        ("休むも相場という。", "売買を控えよという。"),
    ],
)
def test_a_meaning_is_inflected_like_its_phrase(written, read):
    tongue = language("en" if written.isascii() else "ja")
    reader = Reader(tongue, Detector(Lexicon(LEXICON), tongue), meanings=True)
    assert reader.read(written, inflect=True)[1].text == read


@pytest.mark.parametrize(
    ("written", "read"),
    [
        ("The fund took a huge bath.", "The fund suffered a huge heavy loss."),
        ("Inflation forced the Fed's hand.", "Inflation made the Fed act."),
        ("We ate our rivals' lunch.", "We took our rivals' market share."),
        ("They showed the old CEO the door.", "They dismissed the old CEO."),
        ("The economy is running very hot.", "The economy is growing too fast (very)."),
        ("円高が足を大きく引っ張った。", "円高が大きく妨げた。"),
        ("政府はメスを本格的に入れた。", "政府は本格的に抜本的な改革を行った。"),
        ("Congress hit the debt ceiling.", None),
        ("The name slipped the judge's mind.", None),  # "be forgotten" has no place for the judge
        ("足をロープで引っ張った。", None),
    ],
)
def test_words_inside_a_built_in_idiom_move_into_its_meaning(written, read):
    lang = "en" if written.isascii() else "ja"
    reader = Reader(language(lang), Detector(built_in_phrases(lang), language(lang)), meanings=True)
    meant = reader.read(written, inflect=True)[1:]
    assert (meant[0].text if meant else None) == read


def test_the_default_models_tell_an_idiom_from_its_literal_use():
    mover = Mover(judge=False)
    for sentence, is_idiom in [
        ("The fund took a bath on its bonds.", True),
        ("She took a bath and washed her hair.", False),
        ("He kicked the bucket last night.", True),
        ("The lender pulled the plug on the project.", True),
        ("The plumber pulled the plug out of the sink.", False),
    ]:
        meant = mover.engine.encoder.reader.read(sentence)[1].text
        (read,), _ = judged_readings(mover.engine, [sentence], [meant])
        assert read.is_rough == is_idiom, sentence


def test_spans_of_a_judged_text_lead_back_to_what_was_written():
    rng = random.Random(0)
    for _ in range(50):
        edges = sorted(rng.sample(range(20), 6))
        spans = list(zip(edges[::2], edges[1::2], strict=True))
        judged = JudgedText(
            "." * 20, tuple(Substitution(*s, "x" * rng.randint(1, 5)) for s in spans)
        )
        origins = [(k, k + 1) for k in range(20)]
        for start, end, text in reversed(judged.substitutions):
            origins[start:end] = [(start, end)] * len(text)
        assert len(judged.text) == len(origins)
        start, last = sorted(rng.choices(range(len(origins)), k=2))
        assert judged.written_span(start, last + 1) == (origins[start][0], origins[last][1])


def test_the_judge_reads_meanings_and_one_term_but_not_what_both_texts_share():
    words = ["it", "was", "a", "an", "red", "flag", "alarm", "sales", "revenue", "rose", "sale"]
    vectors = {word: [float(word == other) for other in words] for word in words}
    engine = Mover(vectors, "meaning", lexicon={"red flag": "alarm"}).engine
    pairs = [
        ("It was a red flag.", "It was an alarm."),
        ("A red flag rose.", "It was a red flag."),
        ("Revenue rose.", "Sales rose."),
        ("Revenue rose.", "A sale rose."),
    ]
    xs, ys = judged_readings(engine, *zip(*pairs, strict=True))
    assert [(x.text, y.text) for x, y in zip(xs, ys, strict=True)] == [
        ("It was an alarm.", "It was an alarm."),
        pairs[1],
        ("Revenue rose.", "Revenue rose."),
        pairs[3],
    ]


@pytest.mark.parametrize(
    "pairs",
    [
        [
            ("Don't put all your eggs in one basket", "Don't rely on a single investment"),
            ("Buy when others sell; sell when others buy", "The public is always wrong"),
            ("The higher the mountain, the deeper the valley", "Stock prices come home"),
            ("Time is money", "Never marry a stock"),
        ],
        [
            ("卵を一つのかごに盛るな", "一つの投資先に依存するな"),
            ("人が売るときに買い、人が買うときには売れ", "大衆はいつも間違える"),
            ("山高ければ谷深し", "株価の里帰り"),
            ("休むも相場", "命金には手をつけるな"),
        ],
    ],
    ids=["en", "ja"],
)
def test_the_first_papers_three_pairs_are_closer_than_unrelated_proverbs(pairs):
    sayings, partners = zip(*pairs, strict=True)
    distances = Mover().matrix(sayings[:3], partners)
    assert distances.argmin(axis=1).tolist() == [0, 1, 2]
    assert distances[0, 0] < Mover(lexicon=False).distance(*pairs[0])
