"""How often `diff` reports one word that was replaced in a long sentence of a real filing.

The replacements are model-written and model-labelled. Each is made in up to two sentences.
"""

import random
import re
from pathlib import Path

from common import parser, report

from phrasemover import Mover, diff
from phrasemover.readers import read_document
from phrasemover.readers.sentences import document_sentences

FILES = {
    "en": ("aapl-10q-2025Q2.html", "csa-2.0.md", "aapl-10q-2023Q3.pdf"),
    "ja": ("tis-2018.xbrl",),
}
LEAST_CHARACTERS = {"en": 100, "ja": 45}
REPLACEMENTS = {
    "en": {
        "changes of substance": """
            required:encouraged believes:hopes reviewed:audited recorded:estimated
            denied:postponed filed:withdrew announced:considered suppliers:customers
            customers:employees products:patents revenue:profit net:gross material:minor
            significant:moderate quarterly:annual terminate:renew provide:request pay:reimburse
            reasonable:best written:oral notice:consent all:certain primarily:partly
            appeal:settle investigation:prosecution fine:warning temporary:permanent
            effective:adequate use:resell expects:hopes repurchased:issued completed:started
            designed:proven obligations:options agreement:proposal promptly:eventually
            authorized:proposed liability:indemnity continues:plans costs:taxes solid:moderate
            exclusive:primary immediately:subsequently confidential:personal ensure:help
            protect:monitor""",
        "synonyms": """
            believes:thinks significant:substantial primarily:mainly products:goods
            customers:clients suppliers:vendors provide:supply use:utilize impact:effect
            additional:further approximately:about certain:some expects:anticipates
            announced:declared recorded:recognized completed:finished terminate:end
            promptly:quickly costs:expenses various:different including:comprising
            required:obliged purchase:buy obligations:duties agreement:contract related:relating
            generally:typically result:lead regarding:concerning majority:bulk global:worldwide
            substantial:considerable potential:possible ability:capacity maintain:keep
            amount:sum changes:shifts efforts:endeavors period:term affect:influence""",
    },
    "ja": {
        "changes of substance": """
            消却:売却 実施:検討 確認:推測 取得:借用 顧客:株主 売上高:受注高
            営業利益:経常利益 従業員:役員 子会社:関連会社 開発:販売 推進:中断 決議:報告
            計上:開示 保有:管理 徹底:検討 強化:維持 完了:着手 予定:希望 国内:海外
            重要:軽微 締結:交渉 承認:審議 監査:点検 委託:移管 導入:試行 設立:解散
            提供:購入 保証:支援""",
        "synonyms": """
            実施:実行 顧客:お客様 従業員:社員 推進:促進 強化:増強 完了:終了 確認:点検
            重要:大切 保有:所有 取得:獲得 導入:採用 設立:創設 提供:供給 活用:利用
            主な:主要な 様々な:多様な 増加:増大 状況:状態 方法:手法 影響:インパクト
            課題:問題 実現:達成 企業:会社 目的:ねらい 対応:対処 費用:コスト""",
    },
}


def long_sentences(data: Path, lang: str) -> list[str]:
    found = []
    for file in FILES[lang]:
        document = read_document(data / "filings" / file)
        found += [
            sentence.text
            for sentence in document_sentences(document)
            if document.blocks[sentence.block].kind != "table row"
            and sentence.text[-1] in ".。"
            and len(sentence.text) > LEAST_CHARACTERS[lang]
        ]
    random.Random(0).shuffle(found)
    return found


def main() -> None:
    data = parser(__doc__).parse_args().data
    for lang, kinds in REPLACEMENTS.items():
        mover, sentences = Mover(lang=lang), long_sentences(data, lang)
        for kind, replacements in kinds.items():
            reported = []
            for old, new in (pair.split(":") for pair in replacements.split()):
                word = re.compile(rf"\b{old}\b" if lang == "en" else old)
                for sentence in list(filter(word.search, sentences))[:2]:
                    result = diff(sentence, word.sub(new, sentence, count=1), mover)
                    reported.append(result.changes[0].kind == "changed")
            share = sum(reported) / len(reported)
            report(f"{lang}: {kind} reported", f"{share:.0%} of {len(reported)}")


if __name__ == "__main__":
    main()
