"""English words that carry grammar rather than a topic. No method ever drops them."""

_WORDS = """
a an the this that these those some any each every all both either neither no not nor other another
such same own more most less least much many few several one one's someone something
i me my we us our you your he him his she her it its they them their who whom whose which what
am is are was were be been being has have had having do does did doing
will would shall should can could may might must
and or but if then than so as because while whereas although though whether when where how why
about above across after against along among around at away back before behind below between beyond
by down during for from in inside into near of off on onto out outside over per since through
throughout to together toward towards under until up upon via with within without
also just only very too rather quite somewhat still yet again here there now however thus
"""

FUNCTION_WORDS = frozenset(_WORDS.split())
