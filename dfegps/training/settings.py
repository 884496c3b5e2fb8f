"""Settings of the three training stages. The defaults are the paper's, for its 9B model."""

from pathlib import Path
from typing import Any, Literal

from pydantic import Field, ValidationInfo, field_validator

from dfegps.section import Section

STAGES = (1, 2, 3)


class StageSettings(Section):
    """All that tells one stage from another, besides its data and where it starts."""

    epochs: int = Field(default=1, ge=1, description="Passes over the stage's rows.")
    max_steps: int | None = Field(
        default=None,
        ge=1,
        description="Stop after this many steps, with the schedule shortened to match.",
    )
    batch_rows: int = Field(
        default=128, ge=1, description="Rows in one step, over all devices together."
    )
    encoder_learning_rate: float = Field(
        default=0.0, ge=0, description="0 freezes the vision encoder."
    )
    projector_learning_rate: float = Field(
        default=2e-5, gt=0, description="The projector always trains."
    )
    language_learning_rate: float = Field(
        default=0.0, ge=0, description="0 freezes the language model."
    )
    lora_rank: int = Field(
        default=0,
        ge=0,
        description="Train the language model through LoRA. 0 trains all its weights.",
    )
    lora_alpha: int = Field(
        default=32, ge=1, description="LoRA's update is scaled by alpha / rank."
    )
    lora_dropout: float = Field(
        default=0.05, ge=0, lt=1, description="Dropout before each LoRA adapter."
    )
    warmup: float = Field(
        default=0.03, ge=0, le=1, description="Share of the steps before the cosine decay begins."
    )

    def steps(self, rows: int) -> int:
        every_row = -(-rows * self.epochs // self.batch_rows)
        return min(every_row, self.max_steps or every_row)


class TrainingSettings(Section):
    encoder: str = Field(
        default="google/siglip-so400m-patch14-384",
        min_length=1,
        description="A SigLIP model: a Hugging Face name, a folder, or `random` or `random-small`.",
    )
    formalizer_model: str = Field(
        default="Qwen/Qwen2-0.5B-Instruct",
        min_length=1,
        description="Stage 1's chat model, named as the encoder is.",
    )
    solver_model: str = Field(
        default="01-ai/Yi-1.5-9B-Chat",
        min_length=1,
        description="The chat model of stages 2 and 3, named likewise.",
    )
    stage1: StageSettings = Field(
        default=StageSettings(
            epochs=4, encoder_learning_rate=2e-5, language_learning_rate=2e-4, lora_rank=16
        ),
        description="Trains the diagram formalizer, and with it the encoder.",
    )
    stage2: StageSettings = Field(
        default=StageSettings(batch_rows=256, projector_learning_rate=5e-4),
        description="Aligns a new projector with the solver's language model.",
    )
    stage3: StageSettings = Field(
        default=StageSettings(language_learning_rate=2e-5),
        description="Teaches the solver to reason.",
    )

    max_tokens: int = Field(
        default=4096, ge=1, description="Longer rows, picture included, are skipped and reported."
    )
    rows_per_picture: int = Field(
        default=10,
        ge=1,
        description="Most rows of a picture that stay together in the shuffle and share its cost.",
    )
    synthetic_rows_per_picture: int = Field(
        default=2,
        ge=1,
        le=12,
        description="Different tasks posed on each SynthGeo picture in an epoch.",
    )
    validations: int = Field(
        default=20,
        ge=1,
        description="How often a stage measures validation loss, after once at its start.",
    )
    validation_rows: int = Field(
        default=1024, ge=1, description="Most rows that a validation reads."
    )
    precision: Literal["auto", "bf16", "fp32"] = Field(
        default="auto", description="`auto` is bf16 where the processor has it, and fp32 elsewhere."
    )

    devices: int | None = Field(
        default=None,
        ge=1,
        description="Ranks on this machine. By default each GPU, or one on a CPU.",
    )
    hostfile: Path | None = Field(
        default=None,
        description="A DeepSpeed hostfile, to train on several nodes that share the output.",
    )
    zero_stage: int = Field(
        default=3, ge=1, le=3, description="How much ZeRO divides among the ranks."
    )
    offload: Literal["none", "optimizer", "all"] = Field(
        default="none", description="What a GPU keeps in main memory. `all` adds ZeRO-3's weights."
    )
    gradient_checkpointing: bool = Field(
        default=True, description="Recompute activations in the backward pass, to save memory."
    )
    pack_tokens: int = Field(
        default=8192,
        ge=1,
        description="Tokens in one forward pass. It changes memory, not the result.",
    )
    device_memory_gib: float | None = Field(
        default=None,
        gt=0,
        description="Plan for GPUs of this size, instead of the devices found here.",
    )
    feature_cache_mib: int = Field(
        default=1024,
        ge=0,
        description="Main memory for recurring pictures: a frozen encoder's features, or pixels.",
    )
    checkpoint_minutes: float = Field(
        default=15,
        ge=0,
        description="Time between the checkpoints that an interrupted stage resumes from.",
    )

    @field_validator("stage1", "stage2", "stage3", mode="before")
    @classmethod
    def _keep_the_stages_other_defaults(cls, given: Any, info: ValidationInfo) -> Any:
        defaults = cls.model_fields[str(info.field_name)].default
        return defaults.model_dump() | given if isinstance(given, dict) else given

    @field_validator("offload")
    @classmethod
    def _weights_need_zero_3(cls, offload: str, info: ValidationInfo) -> str:
        if offload == "all" and info.data.get("zero_stage", 3) != 3:
            raise ValueError("`all` needs zero_stage = 3")
        return offload

    def stage(self, number: int) -> StageSettings:
        return {1: self.stage1, 2: self.stage2, 3: self.stage3}[number]

    def language_model(self, stage: int) -> str:
        return self.formalizer_model if stage == 1 else self.solver_model
