"""The words by which filings and contracts mark periods, measures and bad news.

They withhold the proof that a date is routine, name a figure, or move a change up or down the
list. None of them decides whether two sentences say the same.
"""

import re


def _pattern(source: str) -> re.Pattern[str]:
    return re.compile(source, re.VERBOSE | re.IGNORECASE)


# Periods. A BEFORE pattern is sought at the end of the text before a date.
BEFORE_PERIOD = _pattern(
    r"""\b(?:(?:quarter|year|month|week|period)s?(?:\sthen)?\sended|as\sof|at|year-end|the\syear
        |(?:quarter|months|half)(?:\sof)?|fiscal(?:\syear)?|FY|Q[1-4])\s?$
    | [自至]\s*$"""
)
AFTER_PERIOD = _pattern(r"\s?(?:現在|時点|form\s\d|annual\sreport)|末|期|(?<=度)")
PERIOD_WORD = _pattern(
    r"""\b(?:(?:first|second|third|fourth|three|six|nine|twelve|same|fiscal)(?=\s\w|$)
        |year-over-year|quarters?|months|periods?|compared|20\d\d|Q[1-4])\b
    | [前当](?:年同)?(?:期|連結会計年度|事業年度)"""
)
OTHER_BASIS = _pattern(
    r"""\b(?:pro\sforma|non-GAAP|constant\scurrency|excluding\sthe\s(?:effect|impact))
    | 実質的|^前(?:連結会計|事業)年度(?!.*[当比])"""
)
"""What sets a sentence's figures apart from the actual ones of the period."""
ALL_CLEAR = _pattern(
    r"""\b(?:no(?!\slonger)|none|nothing|neither|immaterial|unchanged
        |not\s(?:[\w-]+\s){0,3}?(?:any|material(?:ly)?|significant(?:ly)?|necessarily|impaired)
        |(?<!not\s)in\s(?:\w+\s)?compliance|controls?\b(?!.*\bnot\b).*\beffective)\b
    | (?<!で)[はもが]ありません|軽微|僅少"""
)
"""That nothing happened. "We did not meet the test" is no such thing."""
STATE_OR_TREND = _pattern(
    r"""\b(?:(?:in|de)creas\w+|declin\w+|improved|grew)\b(?!\s(?:the|its|our)\b)
    | \b(?:rose|fell|growth|higher|lower|impact|consist\w+|approximate[sd]|represented|accounted
        |totall?ed|continued|maintained|intends?)\b
    | (?<!there\s)\b(?:was|were|remained)\s(?:\w+ly\s)*+
        (?!(?:not|to|[io]n|at|an?|the|until|effective
            |held|sold|paid|made|found|cut|set|put|shut|split|hit|lost|won
            |left|met|built|sent|\w+ought)\b
        |(?!located)\w+(?:ed|able|ing|[aw]n|[kv]en)\b)
    | \b(?:(?:is|are)\s(?:approximately\s)?\W?\d
        |ha(?:[sd]|ve)\s(?:\S+\s){0,6}(?:[$€£¥]|\d+(?:%|,\d))|had\s\d)
    | [増減][加少収益]|上昇|低下|推移
    | (?<!計画|予定|見込)(?<![期月日度年末])で(?:した|す|あります)。"""
)
"""Such as "was low". A passive such as "was granted" tells of an event, as "there were" does."""
PRESENTS = _pattern(
    r"""\b(?:tables?|as\sfollows|the\sfollowing|below|discuss\w+|given|shown|present(?:ed)?
        |summar\w+|ha(?:s|ve)\saudited|reports?|reported\s(?:in|as)|proxy|form\s\d+-\w)\b
    | ^(?:see|refer)\b | とおり|通り|示し|記載|参照|報告書"""
)
"""The words with which a report speaks of its own parts, or of an earlier report."""
NEXT_CLAUSE = _pattern(
    r";|,?\s(?:and|but)\s(?=(?:we|it|they|the\sCompany)\s)|(?:おり|[^示]し|[すた]が)、"
)
BEFORE_COMPARED = _pattern(r"\bcompared\s(?:to|with)[^,;]{0,40}$")
BEFORE_TERM = _pattern(
    r"""\b(?: by|until|till|before|after|through|beyond|no\slater\sthan|deadline|due|payable|dated
        | effective|valid|ends|ending|beg[aiu]n\w*|start\w*|founded|signed
        | (?!compared)\w+ed\sto|set\sfor|appl(?:y|ies)\sfrom(?:\s\w+){3}
        | (?:matur|expir|terminat|renew|commenc|repay)\w*)
    (?:[\s:-]+(?:on|in|at|as|of|or|to|for|from|the|end|ended|fiscal|year|quarter|date|is|was
        |early|late|mid|with))*
    [\s:-]*$
    | (?:任期|期限|期日|(?:返済|償還|満期|開始|終了)日?|(?<!計)期間)(?:[はを:：\s(（][^。]*)?$"""
)
AFTER_TERM = _pattern(
    r"""\s(?:(?-i:[A-Z])\w+\s){0,3}(?:senior\s)?
        (?:notes|bonds|deadline|target|maturit|plan\b|agreement|loan|facility|baseline|onward)
    | 期?(?:より|から)(?!\s?\d) | 末?日?(?:まで(?!\s?[)）])|以降|を?(?:期限|満期|目途|めど|もって)
        | (?:から|より|に|付で?)(?:適用|施行|開始|発効|効力|終了|満了))"""
)
LOOKS_AHEAD = _pattern(
    r"""\b(?:will|would|shall|should|must|hope[sd]?|expect\w*|anticipat\w+|intends?|aims?|targets?
        |(?:plan(?:s|ning)?|agreed|committed|promised|undertook|required)\sto|planned
        |on\strack|goals?|scheduled|projected|forecasts?|guidance|outlook)\b
    | 予定|見込|見通|予想|目標|目指|計画[しで]|方針で"""
)
PART_OF_YEAR = _pattern(r"\bmonths\s(?:ended|of)\b|\bquarter\b|\bQ[1-4]\b|(?:中間|半期)(?!.*末)")
GUIDANCE = _pattern(r"\b(?:expect|anticipat|forecast|projected|guidance|outlook)|見込|見通|予想")
HYPOTHETICAL = _pattern(r"\b(?:may|can|could|might|would|likely)\b|可能性|おそれ")
COVER_LINE = _pattern(
    r"""(?:for\sthe\s[a-z -]{0,30}\sended\s|.{0,60}(?:(?:annual|quarterly|interim)\sreport
        |form\s(?:10-[KQ]|20-F)|有価証券報告書|半期報告書|決算短信)).{0,60}(?<![.。])"""
)

# Measures.
_HEADLINE = r"""\b(?:sales|revenues?|profits?|earnings|EBITDA|per\sshare|operating\sactivities
        | (?:operating|net|gross|pre-?tax)\s(?:income|loss|margin)|cash\sflows?|backlog|bookings
        | capital\sexpenditures?|deliver(?:ed|ies)|produced|subscribers|members(?:hips)?)\b"""
_JAPANESE_HEADLINE = r"""売上(?!原価|債権)|(?:営業|売上)収益
    | (?:営業|経常|純|当期|総)(?:利益|損失|損益)|EBIT
    | (?<!受取)配当(?!.*受|金の)|受注|設備投資|営業活動|稼働率"""
HEADLINE_WORD = _pattern(f"{_HEADLINE}|{_JAPANESE_HEADLINE}")
HEADLINE_MEASURE = _pattern(
    rf"""^(?:(?:(?!\s(?:of|as)\s).)*{_HEADLINE}|(?:income|loss)(?=\sfrom))
        (?:\s(?:from|before|attributable|to|for|by|growth|provided)\b.*)?$
    | {_JAPANESE_HEADLINE}"""
)
"""A whole name, without its brackets, whose head is such a word: not "sales and marketing"."""
LESSER_MEASURE = _pattern(
    r"""\b(?:costs?\sof|deferred|unearned|retained|shares|percent\sof|financing|investing
        |net\soperating\sloss|comprehensive|before\s(?:\w+\s)?taxes
        |intersegment|reconcil\w+|eliminations?|total\sof|changes\sin|adjustments)\b
    | ^個別|税引前|税金等調整前|包括利益|振り?替|内部|非支配|引当|繰延"""
)
"""What makes another measure of one of those, in its name or in that of its group."""
OBLIGATION_MEASURE = _pattern(
    r"""\b(?:debt(?!\ssecurities)|borrowings|commitments?|obligations?|guarantees?|impairments?
        |restructuring|fines?|penalt\w+|damages|dividends?|repurchase\w*|tax\srate|headcount
        |commercial\spaper|credit\sfacilit\w+|(?:financ|invest)ing\sactivities
        |cash\sand\scash|indebtedness|principal|exposure|settlements?)\b
    | ^(?:[\w-]+\s){0,2}employees$
    | 借入|社債|有利子負債|保証|減損|特別損失|自己資本|純資産|従業員数|現金及び|(?:投資|財務)活動"""
)
RUN_TOGETHER = _pattern(r"[^ぁ-ん、a-z]{45}|[^ぁ-ん、]{100}")
"""The cells of a table that its file gives as if they were a sentence."""
PERCENTAGE = _pattern(r"(?<!\d)[%％]|percent|growth|率")
_ABOUT = r"(?:\sby|\sof|\sbetween)?(?:\sapproximately|\sabout)?\s$"
BEFORE_CHANGE = _pattern(
    r"""\b(?: (?P<fall>decreased?|declined?|fell|dropped|down|reduced
        | (?:unfavou?rable|negative)\s\w+|negatively\s\w+)
    | increased?|improved|worsened|rose|grew|grow|up
    | (?:favou?rable|positive)\s\w+|changed\s\w+ly|positively\s\w+)
    (?:(?:\s[a-z]+){1,4}(?=\sby))?"""
    + _ABOUT
)
AFTER_CHANGE = _pattern(
    r"""(?:[(（][\d.]+[％%][)）]|[)）])?  # in 5億円（3％）の減少, 減少 is of both figures
    (?:ヶ所|[名室件店社台])?(?:の|収入が|支出が)?(?:(?P<fall>減|低下|下落|\sdecrease)|増|上昇|\sincrease)"""
)
BEFORE_LOSS = _pattern(
    rf"(?:\bloss|\sused\sin\s\w+\sactivities)\s(?:of|was|totall?ed){_ABOUT}|(?:損失|使用した資金)[はが]?、?$"
)
AFTER_LOSS = _pattern(r"の?(?:損失|赤字|支出(?!が))|\sloss")
BEFORE_COMPARATIVE = _pattern(
    r"""\b(?:compared\s(?:to|with)|versus|vs\.?|from|against)\s(?:[a-z]+\s){0,4}$
    | 前(?:年|期|連結|事業|中間)[^、。比]{0,10}[はの:：]\s?$"""
)
TURN = _pattern(r"\b(?:(?:in|de)creased|declined|rose|fell|grew)\b|[増減][加少収益]")
AFTER_SUBJECT = _pattern(r"\s(?:for|during|in)\sthe\s(?=.*(?:quarter|months|year))")
MOVEMENT_WORD = _pattern(
    r"""(?:increas|decreas|declin|chang|total|represent|compar|includ|reflect|amount|expect)\w*
    | rose|fell|grew|grow|reduced|approximately|respectively|fiscal|ended|end|prior|company
    | (?:year|quarter|month|period)s?|q[1-4]
    | [前当同](?:年|期|連結|事業|中間|$)(?!.*[益失]).*|連結|会計|(?:会計)?年度末?|末|現在
    | 当社|グループ|当社グループ|増加?|減少?|上昇|低下|結果|以上|うち|ポイント"""
)

# What readers stop at, and what they skip.
BAD_NEWS = _pattern(
    r"""\b(?:alleg|bankrupt|breach|complaint|covenant|cyber|default|deficienc|delist|downgrad
        |fine[sd]\b|fraud|going\sconcern|impair|indict|infring|injunction|insolven|investigat
        |lawsuit|layoff|litigat|misstat|non-?complian|penalt|recall|resign|restate|restructur
        |sanction|shortage|strike|subpoena|sued?\b|suspen[ds]|tariff|terminat|violat
        |material\sweakness|write-?(?:down|off)|antitrust|acqui(?:red|sition)|divest|shutdown
        |pandemic|wars?\b|verdict|settlement\sagreement)
    | 減損|特別損失|訴訟|提訴|賠償|違反|不正|疑義|不備|抵触|不履行|破綻|倒産|課徴金|処分を|流出
    | 漏[洩え]|障害|撤退|解除|辞任|訂正|休業|閉鎖|中止|買収|感染|関税|高騰|不足|赤字|無配|減配"""
)
NEGOTIATED = _pattern(
    r"""\b(?:liab(?:le|ility)|indemn\w+|damages|warrant(?:y|ies|s)|guarant\w+|waive\w*|terminat\w+
        |exclusiv\w+|fees?|refund\w*|clawback|confidential\w*|data|intellectual\sproperty
        |assign\w*|governing\slaw|arbitrat\w+)\b
    | 責任|賠償|補償|保証|解除|解約|違約|対価|料金|秘密|知的財産|譲渡|管轄"""
)
"""The matters that the parties to a contract bargain over."""
BOILERPLATE = _pattern(
    r"""[:：]$ | \b(?:following\stables?|as\sfollows|refer\sto|see\s(?:note|item|part|also|[“"])
        | for\s(?:further|more|additional|a)\s(?:discussion|information|detail|description)
        | ASU|FASB|forward-looking|form\s10-[KQ])
    | (?:次|以下|下記)の(?:とおり|通り)|参照|記載(?:して|の(?:とおり|通り))|会計基準|適用指針
    | (?:[我わ]が国|世界|国内|日本)の?経済[はに]
    | \bwe\s(?:strive|seek|work|(?:are|remain)\s(?:committed|focused))\b
    | (?:努め|取り?組[んみ]|注力|図[っり]|推進)[してで]*(?:おり|まいり|い[きく]?)?ます。"""
)
NO_CHANGES = _pattern(
    r"""\b(?:no\s(?:\w+\s)?(?:material|significant)\s(?:changes?|updates?)
        |not\s(?:materially\s)?changed(?:\smaterially)?\s(?:from|since))\b
    | 重要な変更[はもが](?:あり|ござい)ません"""
)
EXCEPTION = _pattern(
    r"\b(?:except|other\sthan|apart|besides|but|although|however)\b|除き|以外|ほか"
)
REFERS_BACK = _pattern(
    r"""(?:the|this|these)\s(?:\w+\s)?(?:increase|decrease|change)s?\s(?:was|were|is|are)\b
    | as\s(?:discussed|described|noted|mentioned)\b
    | [(（]注|\(\d\)\s|[１-９]．|これは|(?:その)?主な[要内]"""
)
RISK_SECTION = _pattern(r"risk\sfactors|principal\srisks|事業等のリスク")
RISK_PROCESS = _pattern(r"risk\smanagement(?!\s[a-z]{3})|リスク(?:管理|マネジメント)")
PER_SHARE = _pattern(r"per\s(?:\w+\s)?share|株当たり")
DIVIDEND = _pattern("dividend|配当")
SHARE_SPLIT = _pattern(r"(?:stock|share)\ssplit|株式(?:分割|併合)")
PROCEDURE = _pattern(
    r"""\b(?:filed|submitted|moved)\s(?:\w+\s){0,3}?
        (?:opposition|brief|reply|answer|motion|amended)
    | \b(?:briefed|briefing|oral\sargument
        |(?:hearing|trial)\s(?:is|was|has\sbeen)\s(?:scheduled|set))"""
)
SECTIONS = {
    "lawsuits": _pattern(r"legal\sproceedings|litigation|contingenc|訴訟|偶発"),
    "background": _pattern(
        rf"""accounting\s(?:polic|estimates|pronounce|standards)|\bASU\b
        | human\scapital|compensation|governance|sustainability
        | forward-looking|unregistered|\bESG\b|{RISK_PROCESS.pattern}
        | statements?\sof\s.*(?:equity|comprehensive)
        | 会計方針|会計基準|表示方法|作成のための基本|収益を理解|報酬
        | サステナビリティ|提出会社の|労働者|多様性|diversity"""
    ),
    "events": _pattern(r"subsequent\sevent|business\scombination|後発事象|重要な契約|企業結合"),
    "risks": _pattern(
        rf"""{RISK_SECTION.pattern}|going\sconcern|controls\sand\sprocedures
        | limitations?\s(?:of|on)\sliability
        | 損害賠償|責任の制限|継続企業|重要事象"""
    ),
    "main": _pattern(
        r"""statements?\sof|balance\ssheets?|discussion\sand\sanalysis|経営方針|対処すべき|経営成績
        | 業績等|配当政策|設備投資等|【連結(?:経営指標|損益|貸借|キャッシュ|財政状態)"""
    ),
    "detail": _pattern(
        r"""^notes?\s(?:to|\d)|financial\sstatements|\.\s+business$|market\srisk
        | (?:関係|情報等?)[)）]$|注記|セグメント情報|従業員の状況"""
    ),
    "formal": _pattern(r"【|exhibits?\b|signatures?|certification|10b5-1|other\sinformation"),
}
"""The sorts of sections, by their headings. The first that fits a heading is its sort."""
