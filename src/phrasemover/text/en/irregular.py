"""English forms that no suffix rule leads back to their dictionary form."""

# Forms that are mostly words in their own right (left, ground, bit, saw, bound) are here all the
# same: a key only matters inside a lexicon phrase, where the other words settle the sense.
_FORMS = """
a an; be am is are was were been being; have has had; do does did done; go goes went gone;
agree agreed; free freed; guarantee guaranteed; die dying; lie lying lain; tie tying;
arise arose arisen; bear bore borne; beat beaten; become became; begin began begun; bend bent;
bind bound; bite bit bitten; bleed bled; blow blew blown; break broke broken; breed bred;
bring brought; build built; burn burnt; buy bought; catch caught; choose chose chosen;
cling clung; come came; creep crept; deal dealt; dig dug; draw drew drawn; drink drank drunk;
drive drove driven; eat ate eaten; fall fell fallen; feed fed; feel felt; fight fought;
find found; flee fled; fly flew flown; forget forgot forgotten; freeze froze frozen;
get got gotten; give gave given; grind ground; grow grew grown; hang hung; hear heard;
hide hid hidden; hold held; keep kept; know knew known; lay laid; lead led; leap leapt;
learn learnt; leave left; lend lent; light lit; lose lost; make made; mean meant; meet met;
pay paid; ride rode ridden; ring rang rung; rise rose risen; run ran; say said; see saw seen;
seek sought; sell sold; send sent; shake shook shaken; shine shone; shoot shot; show shown;
shrink shrank shrunk; sing sang sung; sink sank sunk; sit sat; sleep slept; slide slid;
sow sown; speak spoke spoken; speed sped; spend spent; spill spilt; spin spun; spit spat;
spring sprang sprung; stand stood; steal stole stolen; stick stuck; sting stung;
strike struck; swear swore sworn; sweep swept; swim swam swum; swing swung; take took taken;
teach taught; tear tore torn; tell told; think thought; throw threw thrown; tread trod;
understand understood; wake woke woken; wear wore worn; win won; wind wound;
withdraw withdrew withdrawn; write wrote written;
analysis analyses; bias biases; bus buses; gas gases;
calf calves; child children; crisis crises; foot feet; goose geese;
half halves; index indices; knife knives; life lives; loaf loaves; man men; mouse mice;
ox oxen; shelf shelves; thief thieves; tooth teeth; wife wives; wolf wolves; woman women
"""

BASE_FORMS = {form: base for base, *forms in map(str.split, _FORMS.split(";")) for form in forms}
