"""Made-up models that load at once."""

import json
import random
import string
import warnings

import numpy as np

TOY = {"cat": (1, 0), "kitty": (1, 0), "dog": (0, 1), "fish": (3, 4), "zero": (0, 0)}

WORDS = """the a bank fund sued rate rates rose fell cat dog fish sat on mat not is was by of and to
in market price stock bond profit loss up down kick bucket die he she inflation growth slow
strong weak percent committee raise lower target range""".split()  # noqa: SIM905
WINDOW = 32


def random_vectors(dimensions=16, seed=0):
    rng = np.random.default_rng(seed)
    return {word: rng.normal(size=dimensions).astype(np.float32) for word in WORDS}


def random_texts(count, seed=0, longest=12):
    rng = np.random.default_rng(seed)
    return [" ".join(rng.choice(WORDS, rng.integers(1, longest + 1))) for _ in range(count)]


def write_vectors(path, vectors):
    """In word2vec's text format."""
    rows = [f"{word} {' '.join(str(float(x)) for x in row)}" for word, row in vectors.items()]
    header = f"{len(rows)} {len(next(iter(vectors.values())))}"
    path.write_text("\n".join([header, *rows, ""]), "utf-8")
    return path


def write_tokenizer(folder):
    """A WordPiece tokenizer.json that cuts and pads. Returns the size of its vocabulary."""
    from tokenizers import BertWordPieceTokenizer

    letters = string.ascii_lowercase + string.digits
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *WORDS, *letters, *string.punctuation]
    pieces = list(dict.fromkeys([*pieces, *(f"##{letter}" for letter in letters)]))
    tokenizer = BertWordPieceTokenizer({piece: place for place, piece in enumerate(pieces)})
    tokenizer.enable_truncation(8)
    tokenizer.enable_padding(length=8)
    folder.mkdir(parents=True, exist_ok=True)
    tokenizer.save(str(folder / "tokenizer.json"))
    return len(pieces)


def script_judges(monkeypatch, probabilities):
    """Have every judge answer with `probabilities(judge, premises, hypotheses)`."""
    from phrasemover.models.judge import Judge, Reading

    def read(judge, pairs, *_):
        rows = probabilities(judge, [pair[0] for pair in pairs], [pair[1] for pair in pairs])
        return [Reading(row, None) for row in rows]

    monkeypatch.setattr(Judge, "read", read)


def write_judge(folder, seed=0, labels=("contradiction", "entailment", "neutral"), window=128):
    """A BERT classifier of one layer, made without PyTorch. Its verdicts are random but fixed."""
    from safetensors.numpy import save_file

    rng, width, layer = np.random.default_rng(seed), 16, "bert.encoder.layer.0"
    tables = {"word": write_tokenizer(folder), "position": window, "token_type": 2}
    tensors = {
        f"bert.embeddings.{name}_embeddings.weight": rng.normal(size=(rows, width))
        for name, rows in tables.items()
    }
    dense = [f"{layer}.attention.self.{part}" for part in ("query", "key", "value")]
    dense += [f"{layer}.{part}.dense" for part in ("attention.output", "intermediate", "output")]
    for name in [*dense, "bert.pooler.dense", "classifier"]:
        rows = len(labels) if name == "classifier" else width
        tensors[f"{name}.weight"] = rng.normal(0, 0.5, (rows, width))
        tensors[f"{name}.bias"] = rng.normal(0, 0.1, rows)
    for name in ("bert.embeddings", f"{layer}.attention.output", f"{layer}.output"):
        tensors[f"{name}.LayerNorm.weight"] = rng.normal(1, 0.1, width)
        tensors[f"{name}.LayerNorm.bias"] = rng.normal(0, 0.1, width)
    tensors = {name: values.astype(np.float32) for name, values in tensors.items()}
    save_file(tensors, folder / "model.safetensors", {"format": "pt"})
    config = {
        "model_type": "bert",
        "architectures": ["BertForSequenceClassification"],
        "vocab_size": tables["word"],
        "hidden_size": width,
        "intermediate_size": width,
        "num_hidden_layers": 1,
        "num_attention_heads": 2,
        "max_position_embeddings": window,
        "id2label": dict(enumerate(labels)),
    }
    (folder / "config.json").write_text(json.dumps(config))
    return folder


def write_bert(folder, onnx, seed=0):
    """Three layers of two heads, with random weights."""
    import torch
    from transformers import BertConfig, BertModel

    torch.manual_seed(seed)
    config = BertConfig(
        vocab_size=write_tokenizer(folder),
        hidden_size=32,
        num_hidden_layers=3,
        num_attention_heads=2,
        intermediate_size=48,
        max_position_embeddings=WINDOW,
        initializer_range=0.15,
        attn_implementation="eager",
    )
    model = BertModel(config).eval()
    if not onnx:
        model.save_pretrained(folder)
        return folder

    class Encoder(torch.nn.Module):
        def __init__(self):
            super().__init__()
            self.model = model

        def forward(self, ids, mask):
            bias = (1.0 - mask[:, None, None, :].float()) * -1e9
            return self.model.encoder(self.model.embeddings(ids), bias).last_hidden_state

    config.save_pretrained(folder)
    names = ["input_ids", "attention_mask", "last_hidden_state"]
    with warnings.catch_warnings(action="ignore"):
        torch.onnx.export(
            Encoder().eval(),
            (torch.ones(2, 5, dtype=torch.int64), torch.ones(2, 5, dtype=torch.int64)),
            folder / "model.onnx",
            input_names=names[:2],
            output_names=names[2:],
            dynamic_axes={name: {0: "texts", 1: "tokens"} for name in names},
            dynamo=False,
        )
    return folder


_EDITED_WORDS = {
    " ": "the bank fund rate rose fell not to from and or may , $5 7% 2024 Paris Rome was by ☐ ≥",
    "": "銀行 金利 利益 が を は に 上げた 下げる ない 、 と 50億円 2024年 こと ある いる もの",
}


def random_revisions(count):
    """Seeded English and Japanese pairs: words are shuffled, dropped and added."""
    rng = random.Random(0)
    for _ in range(count):
        space = rng.choice(list(_EDITED_WORDS))
        old = rng.choices(_EDITED_WORDS[space].split(), k=rng.randint(0, 12))
        new = old + rng.choices(_EDITED_WORDS[space].split(), k=rng.randint(0, 2))
        new = rng.sample(new, rng.randint(max(0, len(new) - 2), len(new)))
        yield space.join(old), space.join(new)
