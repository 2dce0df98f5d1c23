"""Tiny random encoders and made-up corpora, from which real models train in seconds."""

import json
import random

from tokenizers import Tokenizer, models, normalizers, pre_tokenizers, processors

CUES = {
    "Strength": "excellent",
    "Weakness": "unclear",
    "Todo": "please",
    "Recap": "proposes",
    "Structure": "summary",
    "Other": "thanks",
}
FILLER = ["the", "paper", "method", "proof", "is", "add", "a", "baseline", "results", "data"]
SCORE_FIELDS = [
    "RECOMMENDATION",
    "CLARITY",
    "ORIGINALITY",
    "IMPACT",
    "MEANINGFUL_COMPARISON",
    "SOUNDNESS_CORRECTNESS",
    "SUBSTANCE",
]


def make_encoder(folder, architecture="bert"):
    import torch
    from transformers import AutoConfig, AutoModel, PreTrainedTokenizerFast

    words = ["[CLS]", "[PAD]", "[SEP]", "[UNK]", ".", *CUES.values(), *FILLER]
    tokenizer = Tokenizer(models.WordLevel({word: n for n, word in enumerate(words)}, "[UNK]"))
    tokenizer.normalizer = normalizers.Lowercase()
    tokenizer.pre_tokenizer = pre_tokenizers.Whitespace()
    tokenizer.post_processor = processors.BertProcessing(("[SEP]", 2), ("[CLS]", 0))
    PreTrainedTokenizerFast(tokenizer_object=tokenizer, pad_token="[PAD]").save_pretrained(folder)
    config = AutoConfig.for_model(
        architecture,
        vocab_size=len(words),
        hidden_size=32,
        num_hidden_layers=2,
        num_attention_heads=2,
        intermediate_size=64,
        max_position_embeddings=66,
        pad_token_id=1,
        initializer_range=0.1,
        **({"attention_window": 8} if architecture == "longformer" else {}),
    )
    torch.manual_seed(0)
    AutoModel.from_config(config).save_pretrained(folder)
    return folder


def make_corpora(data):
    """One cue word decides a sentence's tag, and a paper's recommendation. The rest is noise."""
    chooser = random.Random(0)

    def sentence(cue):
        return " ".join(chooser.sample([cue, *chooser.sample(FILLER, 3)], 4)) + "."

    def reviews(prefix, count):
        tags = [chooser.sample(list(CUES), 6) for _ in range(count)]
        return [
            {
                "id": f"{prefix}{n}",
                "domain": f"domain{n % 2}",
                "sentences": [sentence(CUES[tag]) for tag in labels],
                "labels": labels,
            }
            for n, labels in enumerate(tags)
        ]

    test = reviews("test", 10)
    train = reviews("train", 40)
    _write(data / "pragtag/train_inputs_full.json", train)
    _write(data / "pragtag/train_inputs_low.json", train[:20])
    _write(data / "pragtag/test_inputs.json", test)
    _write(data / "pragtag/test_labels.json", test)
    for n in range(80):
        scores = {field: chooser.randint(2, 5) for field in SCORE_FIELDS}
        scores["RECOMMENDATION"] = 5 if n % 2 else 2
        cues = ["excellent" if n % 2 else "unclear"] * 4
        abstract, text = (" ".join(map(sentence, cues)) for _ in range(2))
        if n % 8 < 2:  # the abstract says nothing, so the body has to count
            abstract = " ".join(sentence("thanks") for _ in cues)
        record = {"title": f"A paper {n}", "abstract": abstract, "reviews": [scores]}
        _write(data / f"peerread/acl_2017/train/reviews/{n}.json", record)
        parsed = {"metadata": {"sections": [{"heading": "1 Introduction", "text": text}]}}
        _write(data / f"peerread/acl_2017/train/parsed_pdfs/{n}.pdf.json", parsed)
    (data / "scisummnet").mkdir()
    for n in range(8):
        text = " ".join(sentence(("excellent", "unclear")[n % 2]) for _ in range(4))
        (data / f"scisummnet/{n}.xml").write_text(f"<PAPER><S>A paper</S><S>{text}</S></PAPER>")
    pool = [{"id": r["id"], "sentences": r["sentences"]} for r in reviews("pool", 20)]
    _write(data / "pool.json", pool)
    arr = reviews("arr", 40)
    for review in arr:
        review["sentences"] = [f"the paper {text}" for text in review["sentences"]]
        review["labels"] = [None if t in ("Structure", "Other") else t for t in review["labels"]]
    _write(data / "reviews/arr_2022.json", arr)
    return data


def _write(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(content))
