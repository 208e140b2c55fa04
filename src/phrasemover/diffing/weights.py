"""The ranking as one table: every number that orders the changes, with the reason for it.

A change earns points for its wording and for its figures. The greater of the two is multiplied by
what its section is worth. The numbers are set by hand, and only order the list: none decides
whether a change is reported. A report is a document whose period moved on.
"""

from phrasemover.results.diff import NO_NEWS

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
LEAST = NO_NEWS  # what the least change of substance gets, however it is discounted
WATCHED = 0.9  # a finding that the user follows comes first; all others stay under this
KNEE = 0.7  # points above this are squeezed, so that many merits never reach the band above

# Wording: (its gravest reason + its merits) × what is at stake × its discounts.
REASONS = {
    "realised": 0.7,  # a risk or plan that came true is what readers of filings look for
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
    "capitals": 0.35,  # a disclaimer may hold only if it is conspicuous
    "name": 0.33,  # another party, place or product, but often only a new name for it
    "date": 0.33,  # a deadline moved
    "added": 0.33,  # a whole sentence says more than a few words do
    "grouping": 0.3,  # a comma may regroup a list, but seldom is meant to
    "quantifier": 0.28,  # "all" or "certain" came or went, which often only tidies a sentence
    "removed": 0.26,  # less than what is newly said, since old news also just ages
    "number": 0.25,  # for a figure with no partner; those with one are weighed below
    "meaning": 0.24,  # other words, of which their merits say more than their number
    "pointer": 0.1,  # in a report, a reference, a period or a move only says where and when
}
MERITS = {  # each with its most points, and the count that earns two thirds of them
    "new wording": (0.12, 8),  # pairs of words that the other version has nowhere: no rewrite
    "new subject": (0.2, 3),  # words that it has nowhere
    "new name": (0.08, 1),  # a company, place or product that it never names is a fact
    "bad news": (0.18, 0.7),  # such as "subpoena"; a word counts less the more usual it was
    "event": (0.1, 0.5),  # it dates something in the new period
    "amount": (0.4, 0.8),  # a new sum, counted by its measure and its size for the company
    "uses": (0.1, 5),  # a definition acts on every clause that uses its term
    "negotiated": (0.1, 0.3),  # outside reports, it is on liability, termination, fees or the like
    "scope": (0.22, 0.3),  # and it now reaches further or less far, in words that look familiar
}
DROPPED = {False: 0.6, True: 0.2}
"""What words that went count beside words that came, by whether they only aged."""
STAKES = {  # among a report's many moved figures, by what the sentence is about
    "guidance": 1.1,  # what the company expects of its sales or profit moves prices most
    "headline": 1.0,  # sales, profit, cash flow, deliveries
    "risk": 1.0,  # it stands among the risks, or under a heading of bad news
    "bad news": 0.99,  # it has such a word; just under a risk, which a rewritten section keeps
    "reversal": 1.0,  # one word turned a sentence that is otherwise repeated, so it was meant
    "event": 0.9,  # something happened on a date in the new period
    "obligation": 0.85,  # debt and commitments
    "lawsuit": 0.91,  # a step in a case
    "outlook": 0.8,  # it speaks of results, of plans or of a new party
    "other": 0.6,  # a lesser line of the accounts, or a description
}
RARE = 0.25  # bad news is a risk if the other version had its word under about twenty times
TURNOVER = 0.35  # the discount on new prose, if every sentence of its section changed too
UNHEARD_OF = 0.55  # which bad news escapes, if the other version had its word once at most
TELLING_SUM = 0.33  # and so does a new sum, unless it is small or of a lesser measure
DISCOUNTS = {
    "hypothetical": 0.85,  # a new sentence on what merely could happen, with no name or sum
    "new definition": 0.7,  # a term that came or went acts through clauses, which are ranked too
    "aged": 0.65,  # a report drops or repeats the events and results of earlier periods
    "procedure": 0.65,  # a brief or a hearing decides nothing in a case
    "year to date": 0.8,  # most of it was reported before, and the quarter has its own sentence
    "refers back": 0.7,  # a note, or "This was due to", explains what is ranked by itself
    "label": 0.55,  # a heading, a running head or a short line states little by itself
    "boilerplate": 0.6,  # it points to a table, a section or the economy, or says that one tries
    "copy": 0.35,  # the other version has it too, as it has a comparative; or it is a link
    "no news": 0.0,  # "there have been no material changes" is listed, but after all that is news
}
RECURRING = 0.25  # an edit that a report makes n times is a habit: it is divided by n to this power
SECOND_REASON = 0.15  # the share added of the lesser of a sentence's wording and its figures

# Figures. A movement's weight is its size × its measure × its materiality × how well it compares.
FIGURES = {  # by a new period and by many moves: the points at weight 0, and those added at 1
    (True, True): (0.12, 0.85),  # a new period's figures all move
    (True, False): (0.35, 0.45),  # unless hardly any did
    (False, False): (0.5, 0.3),  # with no new period, any figure was changed on purpose
}
FEW_FIGURES = 3, 0.05  # "hardly any" is so many at most, or this share of the rows of the tables
FALL = 2.0  # sales and profit are expected to grow, so a fall surprises as much as twice the rise
HALF_SIZE = 0.15  # a move of 15% counts half: analysts begin to ask at about a tenth
PERCENT_FLOOR = 5  # points added to the base of a percentage, so that 1% to 2% is not a doubling
MEASURES = {  # each with the size that its least move counts as, since some figures are always read
    "guidance": (1.15, 0.6),
    "headline": (1.0, 0.5),
    "obligation": (0.7, 0.0),
    "other": (0.35, 0.0),
}
MATERIAL = 1e-3, 0.6, 0.2
"""A sum that moved by under the first share of the company's largest sums keeps the last share of
its weight, and from the second share on, all of it. Auditors draw their line between the two."""
LARGEST_SUMS = 0.05  # the company's size is the sum that this share of its sums exceed
PER_SHARE = {False: 0.4, True: 0.8}
"""The materiality of an amount per share. It repeats a total, and a split moves it. A dividend
with no split in sight is a decision."""
LARGEST_PER_SHARE = 1_000  # a smaller amount of a leading measure can only be one per share
UNSIZED = 0.8  # the materiality of a count or a percentage with no sum beside it
COMPARATIVE = 0.25  # a pair that is not known to be this period against the last, of one length
CHANGE = {False: 0.6, True: 0.3}
"""The amount by which a measure moved swings widely, and says less still beside its level."""
LATER_FIGURE = 0.6  # the year to date, a part or an undated column only details a measure
TABLE = 0.9  # a sentence that reports the same figure says why it moved, so it comes first
ROW = {True: 0.2, False: 0.5}  # a row that came or went: usual in a new period's tables, else not

SECTIONS = {
    "risks": 1.08,  # risk factors, doubts and limits of liability
    "events": 1.08,  # subsequent events and major contracts, which next time are old news
    "lawsuits": 1.0,  # although they stand among the notes
    "main": 1.0,
    "detail": 0.8,  # notes and exhibits give the detail of what the main text reports
    "background": 0.6,  # policies, governance and pay are rewritten every year
    "formal": 0.5,  # the other parts of a Japanese report: shares, officers, plants and the parent
}

# Findings and items.
NEW_RISK_FACTOR = 0.2  # a company seldom adds or drops a whole risk factor
NEXT_OF_ITS_SORT = 0.92, 0.6
"""For each such item above it, and at least. Tables slice the same results, and every pending
lawsuit takes its next step."""
REST_OF_FINDING = 0.6  # the other sentences of a passage, and rows of a table, follow their lead
REPEATED = 0.5  # a later finding of an item that only repeats the first
