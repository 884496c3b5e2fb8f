"""The training forward pass: one pack of rows in, the summed loss of their answers out."""

from dataclasses import dataclass

import torch
from peft.tuners import lora
from torch import Tensor, nn
from torch.nn.functional import cross_entropy
from transformers import LlavaForConditionalGeneration, SiglipVisionModel

from dfegps.model.attention import Branches, use_shared_prefix_attention

IGNORED = -100
"""A label that adds nothing to the loss."""


@dataclass(frozen=True)
class Pack:
    """Rows end to end without padding, each shared prefix stored once."""

    tokens: Tensor
    positions: Tensor
    """Each token's place in its own row."""
    branches: Branches
    predictors: Tensor
    """The places in the pack whose next token is a target. `labels` holds those targets."""
    labels: Tensor
    pictures: list[str]
    """Ids of the pictures, in the order of their placeholders."""


def encode_pictures(encoder: SiglipVisionModel, pixels: Tensor) -> Tensor:
    """The second-to-last layer's output. The last layer is not run."""
    hidden = encoder.embeddings(pixels)
    for layer in encoder.encoder.layers[:-1]:
        hidden = layer(hidden, None)
    return hidden


class _LeanLora(lora.Linear):
    """Scales the adapter's few inner values, where peft scales all its outputs."""

    def forward(self, inputs: Tensor) -> Tensor:
        (name,) = self.lora_A
        inner = self.lora_A[name](self.lora_dropout[name](inputs)) * self.scaling[name]
        return self.base_layer(inputs) + self.lora_B[name](inner)


class PackedModel(nn.Module):
    """Shares its weights with a Llava model, and gives the loss that it would give row by row.

    A frozen encoder is left out: `pictures` then holds its features instead of pixels.
    """

    def __init__(self, llava: LlavaForConditionalGeneration) -> None:
        super().__init__()
        encoder = llava.model.vision_tower
        trains_encoder = any(weight.requires_grad for weight in encoder.parameters())
        self.encoder = encoder if trains_encoder else None
        self.projector = llava.model.multi_modal_projector
        self.language_model = llava.model.language_model
        self.head = llava.lm_head
        self._image_token = llava.config.image_token_id
        use_shared_prefix_attention(self.language_model)
        for layer in self.language_model.modules():
            if type(layer) is lora.Linear:
                layer.__class__ = _LeanLora

    def forward(self, pack: Pack, pictures: Tensor) -> Tensor:
        device = pictures.device
        features = pictures if self.encoder is None else encode_pictures(self.encoder, pictures)
        tokens = pack.tokens.to(device)
        embeddings = self.language_model.get_input_embeddings()(tokens)
        is_picture = (tokens == self._image_token).unsqueeze(-1)
        embeddings = embeddings.masked_scatter(is_picture, self.projector(features))
        hidden = self.language_model(
            inputs_embeds=embeddings.unsqueeze(0),
            position_ids=pack.positions.to(device).unsqueeze(0),
            branches=pack.branches.to(device),
            use_cache=False,
        ).last_hidden_state.squeeze(0)
        logits = self.head(hidden.index_select(0, pack.predictors.to(device)))
        labels = pack.labels.to(device)
        return cross_entropy(
            logits.to(torch.float32), labels, ignore_index=IGNORED, reduction="sum"
        )
