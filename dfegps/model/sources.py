"""Where a model's parts come from, and what can be known of them without their weights."""

import copy
import logging
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import torch
from transformers import (
    AutoConfig,
    AutoModelForCausalLM,
    AutoTokenizer,
    LlavaConfig,
    LlavaProcessor,
    PreTrainedConfig,
    PreTrainedTokenizerBase,
    SiglipImageProcessorPil,
)
from transformers.models.auto.modeling_auto import MODEL_FOR_CAUSAL_LM_MAPPING_NAMES

from dfegps.errors import UserError
from dfegps.model.attention import use_shared_prefix_attention
from dfegps.model.chat import IMAGE_TOKEN, accepting_pictures
from dfegps.model.random_models import (
    INK_ON_ZERO,
    RANDOM_SMALL,
    UNTRAINED,
    random_encoder_config,
    random_language_config,
    random_tokenizer,
)

_EMBEDDING_ROW_MULTIPLE = 64  # an odd vocabulary size keeps the head off a GPU's fast kernels


@dataclass(frozen=True)
class Sources:
    """Hugging Face names or folders. An earlier checkpoint replaces the parts that it hands on."""

    encoder: str
    language_model: str
    encoder_from: Path | None = None
    whole_from: Path | None = None


@contextmanager
def loading(name: object) -> Iterator[None]:
    """Turn a failure to find or read a model into an error that names it."""
    try:
        yield
    except (OSError, ValueError) as error:
        raise UserError(f"Cannot load the model {name}: {error}") from None


def load_processor(sources: Sources) -> LlavaProcessor:
    if sources.whole_from:
        return LlavaProcessor.from_pretrained(sources.whole_from)
    name = sources.language_model
    tokenizer = _tokenizer(name)
    if not tokenizer.chat_template:
        raise UserError(f"{name} has no chat template; name a chat or instruct model")
    tokenizer.add_tokens([IMAGE_TOKEN], special_tokens=True)
    tokenizer.pad_token = tokenizer.pad_token or tokenizer.eos_token
    tokenizer.chat_template = accepting_pictures(tokenizer.get_chat_template())
    encoder = _encoder_config(sources)
    return LlavaProcessor(
        image_processor=_image_processor(sources, encoder.image_size),
        tokenizer=tokenizer,
        patch_size=encoder.patch_size,
        vision_feature_select_strategy="full",
        chat_template=tokenizer.chat_template,
        image_token=IMAGE_TOKEN,
    )


def _tokenizer(name: str) -> PreTrainedTokenizerBase:
    if name in UNTRAINED:
        return random_tokenizer(name)
    with loading(name):
        return AutoTokenizer.from_pretrained(name)


def _image_processor(sources: Sources, side: int) -> SiglipImageProcessorPil:
    if sources.encoder_from:
        return SiglipImageProcessorPil.from_pretrained(sources.encoder_from)
    levels = INK_ON_ZERO if sources.encoder == RANDOM_SMALL else {}
    return SiglipImageProcessorPil(size={"height": side, "width": side}, **levels)


def load_config(sources: Sources, processor: LlavaProcessor) -> LlavaConfig:
    if sources.whole_from:
        return LlavaConfig.from_pretrained(sources.whole_from)
    encoder, language = _encoder_config(sources), _language_config(sources.language_model)
    if len(processor.tokenizer) > language.vocab_size:  # no spare row for the image token
        blocks = -(-len(processor.tokenizer) // _EMBEDDING_ROW_MULTIPLE)
        language.vocab_size = blocks * _EMBEDDING_ROW_MULTIPLE
    return LlavaConfig(
        vision_config=encoder,
        text_config=language,
        image_token_index=processor.image_token_id,
        image_seq_length=(encoder.image_size // encoder.patch_size) ** 2,
        vision_feature_layer=-2,
        vision_feature_select_strategy="full",
    )


@contextmanager
def _without_token_warnings() -> Iterator[None]:
    """SigLIP's text tower has token ids outside its vocabulary. That tower is never used."""

    def is_about_something_else(record: logging.LogRecord) -> bool:
        return "_token_id must be" not in record.getMessage()

    logger = logging.getLogger("transformers.configuration_utils")
    logger.addFilter(is_about_something_else)
    try:
        yield
    finally:
        logger.removeFilter(is_about_something_else)


def _encoder_config(sources: Sources) -> PreTrainedConfig:
    name = str(sources.encoder_from or sources.encoder)
    if name in UNTRAINED:
        config = random_encoder_config(name)
    else:
        with loading(name), _without_token_warnings():
            config = AutoConfig.from_pretrained(name)
    # Any other model that contains a SigLIP names its weights otherwise, and they would not load.
    if sources.encoder_from or config.model_type == "siglip":
        config = config.vision_config
    if config.model_type != "siglip_vision_model":
        raise UserError(f"{name} is a {config.model_type}; the encoder must be a SigLIP model")
    config.vision_use_head = False  # the pooling head is never read
    return config


def _language_config(name: str) -> PreTrainedConfig:
    if name in UNTRAINED:
        return random_language_config(name)
    with loading(name):
        config = AutoConfig.from_pretrained(name, trust_remote_code=False)
    if config.model_type not in MODEL_FOR_CAUSAL_LM_MAPPING_NAMES or config.sub_configs:
        raise UserError(f"{name} is a {config.model_type}, not a text-only chat model")
    if feature := _unsupported_feature(config):
        raise UserError(f"{name} has {feature}, so it cannot be trained here; name another model")
    return config


def _unsupported_feature(config: PreTrainedConfig) -> str | None:
    """What packed rows, or the stock Llava model that is exported, would compute otherwise."""
    # Recurrent and convolutional layers would let one packed row leak into the next.
    layers = set(getattr(config, "layer_types", None) or ())
    if others := layers - {"full_attention", "sliding_attention"}:
        return f"{min(others)} layers"
    if any(getattr(config, f"{place}_logit_softcapping", None) for place in ("attn", "final")):
        return "capped logits"
    with torch.device("meta"):
        outline = AutoModelForCausalLM.from_config(copy.deepcopy(config))
    if any(name.endswith(".sinks") for name, _ in outline.named_parameters()):
        return "attention sinks"
    if outline.get_output_embeddings().bias is not None:
        return "a bias on its output layer"
    use_shared_prefix_attention(outline.base_model)  # refuses attention that it cannot replace
    return None
