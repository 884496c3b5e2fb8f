"""Untrained models with tokenizers of their own. They need no download.

`random` is tiny, for tests. `random-small` is a formalizer that two cores train in an hour.
Checkpoints are reused by these names, so other shapes or tokens need another name.
"""

from string import ascii_uppercase

from tokenizers import Tokenizer, decoders, models, pre_tokenizers, trainers
from transformers import LlamaConfig, PreTrainedTokenizerFast, SiglipVisionConfig

from dfegps.cdl.vocabulary import ATTRIBUTES, CONSTRUCTIONS, OPERATOR_NAMES, PREDICATES
from dfegps.model.prompts import STRUCTURE_TASKS, cdl_headings, structure_prompt

RANDOM = "random"
RANDOM_SMALL = "random-small"
UNTRAINED = (RANDOM, RANDOM_SMALL)
"""Each stands in the settings where a model's name would."""

INK_ON_ZERO = {"image_mean": [1.0] * 3, "image_std": [1 / 6] * 3}
"""How `random-small` sees pixels. With SigLIP's levels all diagrams look alike, as white paper, and
an untrained encoder is ignored."""

_SPECIAL_TOKENS = ["<|end|>", "<|pad|>", "<|system|>", "<|user|>", "<|assistant|>"]
_CHAT_TEMPLATE = (
    "{% for message in messages %}"
    "<|{{ message['role'] }}|>{{ message['content'] }}<|end|>"
    "{% endfor %}"
    "{% if add_generation_prompt %}<|assistant|>{% endif %}"
)

# Any text can be spelled in bytes. Knowing the common words makes rows several times shorter.
_COMMON_WORDS = """Shape Collinear Cocircular Equal LengthOfLine MeasureOfAngle MeasureOfArc Value
PerpendicularBetweenLine ParallelBetweenLine The the construction_cdl image_cdl calibrate is are a
of and on in to at by with from so it then final answer Solution Question Choices Describe describe
Predict predict Solve solve problem diagram figure picture shown point points line lines segment
segments angle angles triangle quadrilateral circle centre center arc lie lies Find find value
length area perimeter measure parallel perpendicular right Since Because Given Substituting gives
∠ ° △ ⊥ ∥ ⊙ √ ), )"""
_VOCABULARY = 1024


def random_tokenizer(name: str = RANDOM) -> PreTrainedTokenizerFast:
    tokenizer = _word_tokenizer() if name == RANDOM else _cdl_tokenizer()
    tokenizer.decoder = decoders.ByteLevel()
    return PreTrainedTokenizerFast(
        tokenizer_object=tokenizer,
        eos_token="<|end|>",
        pad_token="<|pad|>",
        chat_template=_CHAT_TEMPLATE,
    )


def _word_tokenizer() -> Tokenizer:
    tokenizer = Tokenizer(models.BPE())
    tokenizer.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
    trainer = trainers.BpeTrainer(
        vocab_size=_VOCABULARY,
        special_tokens=_SPECIAL_TOKENS,
        initial_alphabet=pre_tokenizers.ByteLevel.alphabet(),
        show_progress=False,
    )
    tokenizer.train_from_iterator([f"{word} {word}" for word in _COMMON_WORDS.split()], trainer)
    return tokenizer


def _cdl_tokenizer() -> Tokenizer:
    """Spells a text in the fewest pieces. In CDL, that is about one for each name or digit."""
    in_bytes = pre_tokenizers.ByteLevel(add_prefix_space=False, use_regex=False)
    spelled = {in_bytes.pre_tokenize_str(piece)[0][0] for piece in _cdl_pieces()}
    pieces = [*_SPECIAL_TOKENS, *sorted(spelled.union(in_bytes.alphabet()))]
    tokenizer = Tokenizer(models.Unigram([(piece, -1.0) for piece in pieces], None, False))
    tokenizer.pre_tokenizer = in_bytes
    tokenizer.add_special_tokens(_SPECIAL_TOKENS)
    return tokenizer


def _cdl_pieces() -> list[str]:
    first_heading, second_heading = cdl_headings()
    statements = [*CONSTRUCTIONS, *PREDICATES, "Equal"]
    terms = [*ATTRIBUTES, *OPERATOR_NAMES.values()]
    return [
        *(f"\n{structure_prompt(task)}" for task in STRUCTURE_TASKS),
        first_heading,
        f"){second_heading}",
        f"){second_heading}none",
        *(f"{before}{name}(" for name in statements for before in ("", "), ")),
        *(f"{before}{name}(" for name in terms for before in ("", "),")),
        # One edge of a Shape ends where the next begins.
        *(piece for point in ascii_uppercase for piece in (f"{point},{point}", f",{point}")),
        *(f" {word}" for word in _COMMON_WORDS.split()),
        "),",
    ]


def random_encoder_config(name: str = RANDOM) -> SiglipVisionConfig:
    if name == RANDOM_SMALL:
        return SiglipVisionConfig(
            hidden_size=256,
            intermediate_size=512,
            num_hidden_layers=2,  # the last is never run
            num_attention_heads=4,
            image_size=32,
            patch_size=16,
        )
    return SiglipVisionConfig(
        hidden_size=32,
        intermediate_size=64,
        num_hidden_layers=2,
        num_attention_heads=2,
        image_size=64,
        patch_size=16,
    )


def random_language_config(name: str = RANDOM) -> LlamaConfig:
    shared = {
        "vocab_size": len(random_tokenizer(name)),
        "max_position_embeddings": 4096,
        "bos_token_id": None,
        "eos_token_id": 0,
    }
    if name == RANDOM_SMALL:
        return LlamaConfig(
            hidden_size=256,
            intermediate_size=512,
            num_hidden_layers=3,
            num_attention_heads=4,
            **shared,
        )
    return LlamaConfig(
        hidden_size=64,
        intermediate_size=128,
        num_hidden_layers=2,
        num_attention_heads=2,
        num_key_value_heads=1,
        # Wider than usual, or a frozen head could not tell tokens apart, and nothing would learn.
        initializer_range=0.1,
        **shared,
    )
