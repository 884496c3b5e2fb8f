"""An estimate of the memory that a stage needs, from its model's shapes."""

from dataclasses import dataclass

from transformers import LlavaConfig, PreTrainedConfig

from dfegps.model.attention import LONGEST_BY_PRODUCTS, uses_products
from dfegps.training.hardware import GIB, Hardware
from dfegps.training.settings import StageSettings, TrainingSettings
from dfegps.training.stage_model import StageModel

_ADAM_BYTES = 12  # an fp32 copy of each trained weight, and two moments
_GPU_RUNTIME = 3 * GIB  # CUDA's context, NCCL's and ZeRO's buffers, the allocator's slack
_HOST_RUNTIME = 1 * GIB


@dataclass(frozen=True)
class Memory:
    gpu_bytes: int
    """On each GPU."""
    host_bytes: int
    """On each node, for all its ranks together."""

    def against(self, hardware: Hardware) -> list[tuple[str, int, int]]:
        """Each kind of memory, with the bytes needed and the bytes there are."""
        gpu = [("memory per GPU", self.gpu_bytes, hardware.gpu_bytes)] if hardware.gpu_bytes else []
        return [*gpu, ("main memory", self.host_bytes, hardware.host_bytes)]

    def fits(self, hardware: Hardware) -> bool:
        return all(needed <= available for _, needed, available in self.against(hardware))


@dataclass(frozen=True)
class Footprint:
    config: LlavaConfig
    stage: StageSettings
    parameters: int
    trainable: int
    undivided: int
    """A frozen encoder's parameters, of which every rank has a copy."""

    @classmethod
    def of(cls, model: StageModel, stage: StageSettings) -> "Footprint":
        llava = model.llava
        return cls(
            llava.config,
            stage,
            parameters=llava.num_parameters(),
            trainable=llava.num_parameters(only_trainable=True),
            undivided=0
            if stage.encoder_learning_rate
            else llava.model.vision_tower.num_parameters(),
        )

    def memory(self, settings: TrainingSettings, hardware: Hardware) -> Memory:
        size, ranks = hardware.dtype.itemsize, hardware.ranks
        weights = (self.parameters - self.undivided) * size
        weights //= ranks if settings.zero_stage == 3 else 1
        gradients = self.trainable * size // (ranks if settings.zero_stage >= 2 else 1)
        optimizer = self.trainable * _ADAM_BYTES // ranks
        if settings.zero_stage < 3 or settings.offload != "none":
            optimizer += self.trainable * 4 // ranks  # all gradients in fp32 at once
        offloaded = {
            "none": 0,
            "optimizer": optimizer + (gradients if settings.zero_stage >= 2 else 0),
            "all": optimizer + gradients + weights,
        }[settings.offload]
        rank = weights + gradients + optimizer + self.undivided * size
        rank += self._activation_bytes(settings, hardware)
        # Rank 0 exports the trained weights, or with LoRA the merged ones. The rest stay on disk.
        export = size * (self.parameters if self.stage.language_learning_rate else self.trainable)
        local = hardware.ranks_per_node
        host = _HOST_RUNTIME + (settings.feature_cache_mib * 2**20 if self.stage.epochs > 1 else 0)
        if hardware.gpu_bytes is None:
            return Memory(0, local * (rank + host) + export)
        return Memory(rank - offloaded + _GPU_RUNTIME, local * (offloaded + host) + export)

    def _activation_bytes(self, settings: TrainingSettings, hardware: Hardware) -> int:
        """Of the fullest pack. A token is a picture's or a target, so the dearer kind is taken."""
        text, vision = self.config.text_config, self.config.vision_config
        checkpointing, size = settings.gradient_checkpointing, hardware.dtype.itemsize
        every_token = _stack_values(text, gated=True, checkpointing=checkpointing) * size
        if uses_products(hardware.gpu_bytes is None, hardware.dtype):
            layers = 1 if checkpointing else text.num_hidden_layers
            every_token += layers * text.num_attention_heads * LONGEST_BY_PRODUCTS * size
        picture_token = 0
        if self.stage.encoder_learning_rate:
            picture_token = _stack_values(vision, gated=False, checkpointing=checkpointing) * size
        target_token = text.vocab_size * 12  # fp32 log-probabilities and two gradients
        tokens = max(settings.pack_tokens, settings.max_tokens)
        return tokens * (every_token + max(picture_token, target_token))


def _stack_values(config: PreTrainedConfig, gated: bool, checkpointing: bool) -> int:
    """The values that a transformer keeps for a token's backward pass."""
    width = config.hidden_size
    inner = getattr(config, "intermediate_size", None) or 4 * width
    layer = 16 * width + (4 if gated else 2) * inner
    if checkpointing:  # each layer's input, and one layer recomputed beside its gradients
        return config.num_hidden_layers * width + 2 * layer
    return config.num_hidden_layers * layer
