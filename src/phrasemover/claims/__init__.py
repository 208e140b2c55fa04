"""The one comparison: whether two texts make the same claim, and which edits decide it.

`align` finds the edits, `evidence` measures them, `judging` adds what the entailment models say,
`fitted` weighs all that, and `decide` names the relation. Every command is a view of its result.
"""
