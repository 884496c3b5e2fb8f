"""SigLIP, a projector and a chat model, put together as a stock Llava model."""

import torch
from transformers import (
    AutoModelForCausalLM,
    GenerationConfig,
    LlavaConfig,
    LlavaForConditionalGeneration,
    LlavaProcessor,
    PreTrainedModel,
    SiglipVisionModel,
)
from transformers.models.llava.modeling_llava import LlavaMultiModalProjector

from dfegps.model.chat import ChatFormat
from dfegps.model.random_models import UNTRAINED
from dfegps.model.sources import Sources, load_config, loading

# On a GPU, transformers would otherwise download kernels from the Hub and run them.
NO_REMOTE_CODE = {"trust_remote_code": False, "use_kernels": False}


def assemble(
    sources: Sources, processor: LlavaProcessor, dtype: torch.dtype
) -> LlavaForConditionalGeneration:
    """Load the parts on the CPU. New ones are drawn from torch's global generator."""
    if sources.whole_from:
        return LlavaForConditionalGeneration.from_pretrained(
            sources.whole_from, dtype=dtype, **NO_REMOTE_CODE
        )
    config = load_config(sources, processor)
    with torch.device("meta"):  # only a frame, whose parts are all replaced
        model = LlavaForConditionalGeneration(config)
    language = _language_model(sources.language_model, model.config, dtype)
    model.model.vision_tower = _encoder(sources, model.config, dtype)
    model.model.multi_modal_projector = LlavaMultiModalProjector(model.config).to(dtype)
    model.model.language_model = language.base_model
    model.lm_head = language.get_output_embeddings()
    model.config.dtype = model.config.text_config.dtype = model.config.vision_config.dtype = dtype
    ends = {ChatFormat(processor).end_token, processor.tokenizer.eos_token_id} - {None}
    model.generation_config = GenerationConfig(
        eos_token_id=sorted(ends), pad_token_id=processor.tokenizer.pad_token_id
    )
    return model


def _encoder(sources: Sources, config: LlavaConfig, dtype: torch.dtype) -> SiglipVisionModel:
    if sources.encoder_from:
        earlier = LlavaForConditionalGeneration.from_pretrained(
            sources.encoder_from, dtype=dtype, **NO_REMOTE_CODE
        )
        return earlier.model.vision_tower
    if sources.encoder in UNTRAINED:
        return SiglipVisionModel(config.vision_config).to(dtype)
    with loading(sources.encoder):
        return SiglipVisionModel.from_pretrained(
            sources.encoder, config=config.vision_config, dtype=dtype, **NO_REMOTE_CODE
        )


def _language_model(name: str, config: LlavaConfig, dtype: torch.dtype) -> PreTrainedModel:
    if name in UNTRAINED:
        return AutoModelForCausalLM.from_config(config.text_config, dtype=dtype)
    with loading(name):
        model = AutoModelForCausalLM.from_pretrained(name, dtype=dtype, **NO_REMOTE_CODE)
    known = model.config.vocab_size
    if known < config.text_config.vocab_size:
        model.resize_token_embeddings(config.text_config.vocab_size, mean_resizing=False)
        with torch.no_grad():  # a mean row can never have the highest logit
            for table in (model.get_input_embeddings(), model.get_output_embeddings()):
                table.weight[known:] = table.weight[:known].mean(dim=0)
    if hasattr(model.config, "logit_scale") or hasattr(model.config, "logits_scaling"):
        _move_logit_scale_into_last_norm(model)
    return model


@torch.no_grad()
def _move_logit_scale_into_last_norm(model: PreTrainedModel) -> None:
    """Granite and Cohere scale their logits, and Llava does not. Some multiply by their setting
    and some divide, so the scale is measured."""
    output = model(torch.tensor([[1, 2]]), output_hidden_states=True, use_cache=False)
    unscaled = model.get_output_embeddings()(output.hidden_states[-1])
    model.base_model.norm.weight *= output.logits.float().norm() / unscaled.float().norm()
