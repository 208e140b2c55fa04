"""The ranking as one table: every number that orders the changes, with the reason for it.

A change earns points, which are added up and then multiplied by whichever discounts apply. The
numbers are set by hand, and only order the list: none decides whether a change is reported.
"""

# Bands. A reader may stop at the first rewording, so nothing of substance lies below one.
ROUTINE = {
    "period": 0.008,  # first among the folded, since a reader may wish to check the dates
    "numbering": 0.006,
    "punctuation": 0.004,
    "ignored": 0.003,
    "furniture": 0.002,
    "update": 0.001,  # nothing happened to it; above 0 only because it is not `same`
}
REWORDED = 0.02, 0.1  # from a rewording beyond doubt to one that was nearly reported
LEAST = 0.1  # what the least change of substance gets, however it is discounted
WATCHED = 0.9  # a finding that the user follows comes first; all others stay under this
KNEE = 0.7  # points above this are squeezed, so that many merits never reach the band above

# Points for the gravest reason of an edited sentence.
REASONS = {
    "realised": 0.72,  # a risk or plan that came true is what readers of filings look for
    "negation": 0.62,  # the next three reverse the claim
    "direction": 0.62,
    "opposite": 0.62,
    "struck": 0.62,  # words that are struck out by hand no longer hold
    "column": 0.55,  # an amount or a duty passed to another party or period
    "place": 0.5,  # the same item, under another heading or lead-in: allowed, and now banned
    "order": 0.45,  # who does what to whom; less than a reversal, as lists are often just reordered
    "certainty": 0.45,  # may to must, or a new hedge: a lawyer's deliberate edit
    "degree": 0.4,  # solid to modest
    "identifier": 0.38,  # another clause, rating or class is meant
    "term": 0.38,  # a defined term is narrower or wider than the plain word
    "name": 0.33,  # another party, place or product, but often only a new name for it
    "date": 0.33,  # a deadline moved
    "grouping": 0.3,  # a comma may regroup a list, but seldom is meant to
    "number": 0.25,  # for a figure with no partner; those with one are weighed below
    "grammar": 0.12,  # reported only because the comparison could not rule it out
}
OTHER_WORDS = 0.24  # other words, of which what they bring (below) says more than their number
POINTER = 0.1  # in a periodic report, a reference, a period or a move only says where and when
UNMATCHED = {"added": 0.26, "removed": 0.2}  # what is newly said is news; old news also just ages
UNLIKE = 0.14  # at most, for a sentence unlike any in the other version; a close one is a rewrite

# Points for what the words are about.
AMOUNT = 0.1, 12  # at most so many points, two thirds of them at so many words gained or lost
NEW_SUBJECT = 0.2, 3  # likewise for words that the other version has nowhere
NEW_NAME = 0.08  # a company, place or product that the other version never names is a fact
DROPPED = 0.6  # words that went count this much of words that came
BAD_NEWS = 0.18, 0.7  # for words such as "subpoena": one that is wholly new earns three quarters
ON_BAD_NEWS = 0.04  # the sentence was about such a matter already
BINDING = 0.06  # outside periodic reports, the sentence sets a right or a duty
NEGOTIATED = 0.1  # there, it is on liability, termination, fees or the like
SCOPE = 0.1  # and it now reaches further or less far, in words that a reader thinks they know
DEFINITION = 0.1, 5  # it acts on every clause that uses the term; two thirds at five uses
NEW_AMOUNT = {"guidance": 0.3, "headline": 0.28, "obligation": 0.2, "other": 0.16}
"""At most, for a new sentence with a sum that is large for the company, by what it measures."""
NEW_RESULT = 0.12  # it says, with no sum, that sales or profit rose or fell
NEW_RISK_FACTOR = 0.2  # a company seldom adds or drops a whole risk factor
LONG_PASSAGE = 0.025, 0.08  # for each doubling of a passage's sentences, and at most
WATCHED_SECTION = 0.05  # risks, litigation, subsequent events, guidance, and limits of liability
SECOND_REASON = 0.15  # the share added of the lesser of a sentence's wording and its figures

# Figures. A movement's weight is its size, times its measure, times its materiality.
FIGURES = {  # by a new period and by many moves: the points at weight 0, and those added at 1
    (True, True): (0.12, 0.8),  # a new period's figures all move
    (True, False): (0.35, 0.45),  # unless hardly any did
    (False, False): (0.5, 0.3),  # with no new period, any figure was changed on purpose
}
FEW_FIGURES = 3  # "hardly any" is so many or fewer
COMPARATIVE = 0.25  # the weight of a pair that is not this period against the last, of one length
CHANGE = 0.6  # of a sum by which a measure moved, or a rate beside its level: both swing widely
YEAR_TO_DATE = 0.6  # beside the quarter, since most of it was reported before
FALL = 2.0  # sales and profit are expected to grow, so a fall surprises as much as twice the rise
HALF_SIZE = 0.15  # a move of 15% counts half: analysts begin to ask at about a tenth
PERCENT_FLOOR = 5  # points added to the base of a percentage, so that 1% to 2% is not a doubling
MEASURES = {  # each with the size that its least move counts as, since some figures are always read
    "guidance": (1.15, 0.6),  # what the company expects of its sales or profit moves prices most
    "headline": (1.0, 0.3),  # sales, profit, cash flow, deliveries
    "obligation": (0.7, 0.0),  # debt, commitments, fines
    "other": (0.4, 0.0),
}
MATERIAL = 1e-3, 0.3, 0.2
"""A sum that moved by under the first share of the company's largest sums keeps the last share of
its weight, and from the second share on, all of it. Auditors draw their line between the two."""
LARGEST_SUMS = 0.05  # the company's size is the sum that this share of its sums exceed
PER_SHARE = 0.5  # the materiality of an amount per share: it repeats a total, and a split moves it
UNSIZED = 0.8  # the materiality of a count or a percentage with no sum beside it

# Discounts.
RESULTS = {"guidance": 1.0, "headline": 0.95, "obligation": 0.7, "other": 0.6}
"""From period to period results turn all the time, so a turn is worth what its measure is."""
PLAIN_EDIT = 3, 3
"""Past so many words in an edit, or edits in a sentence, a reason fades to `OTHER_WORDS`."""
RECURRING = 0.6  # an edit that other sentences make too, where the sentence has news of its own
SIGNPOST = 0.55  # it points to a table, another section or an accounting standard
NO_NEWS = 0.0  # "there have been no material changes" is listed, but after all that is news
REFERS_BACK = 0.7  # "The increase was due to" explains a figure that is ranked by itself
HYPOTHETICAL = 0.85  # in a report, a new sentence on what merely could happen, with no name or sum
DESCRIPTIVE = (
    0.75  # in a report, it has no sum, result, outlook or bad news, so nothing is at stake
)
NEW_DEFINITION = 0.85  # a term that came or went acts only through clauses, which are ranked too
AGED = 0.65  # a report drops the events and results of earlier periods as a matter of course
LABEL = 0.6  # a heading, a link, a running head or a short line states little by itself
COPY = 0.35  # the document still says the same elsewhere
DETAIL_SECTION = 0.8  # notes and exhibits give the detail of what the main text reports
BACKGROUND_SECTION = 0.7  # policies, governance, pay and research are rewritten every year
TABLE = 0.9  # a sentence that reports the same figure says why it moved, so it comes first
NEXT_TABLE = 0.92, 0.6  # for each table above it, and at least: tables slice the same results
ROW = {True: 0.2, False: 0.5}  # a row that came or went: usual in a new period's tables, else not
REST_OF_FINDING = 0.6  # the other sentences of a passage, and rows of a table, follow their lead
REPEATED = 0.5  # a later finding of an item that only repeats the first
SAME_SUBJECT = 0.85  # a later finding of an item that says more on its subject
MANY_FINDINGS = 0.02, 0.06  # points for each doubling of the findings on a subject, and at most
