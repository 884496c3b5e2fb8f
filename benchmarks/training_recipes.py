"""Our training and the authors' recipe behind the same calls, each measured in its own process."""

import math
import os
import random
import sys
import time
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from dataclasses import dataclass
from itertools import islice
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, TypeVar

import torch
from torch.nn.utils.rnn import pad_sequence
from transformers import LlavaForConditionalGeneration, LlavaProcessor

from dfegps.model.chat import ChatFormat
from dfegps.model.packed import IGNORED
from dfegps.model.sources import load_processor
from dfegps.training.batches import Batch, Example, batches
from dfegps.training.engine import Engine, gather_by_layer, join_ranks
from dfegps.training.hardware import find_hardware
from dfegps.training.job import DEFAULT_ENVIRONMENT, Job
from dfegps.training.loop import Training, rate_share
from dfegps.training.passes import pixels_of
from dfegps.training.ranks import ONE_RANK
from dfegps.training.rows import shuffled_rows
from dfegps.training.stage_model import StageModel, stage_sources

ROWS_A_PASS = 16
"""The authors' global batch of 128 on their eight GPUs."""

_QUIET = {"TRANSFORMERS_VERBOSITY": "error", "HF_HUB_DISABLE_PROGRESS_BARS": "1"}

Result = TypeVar("Result")


class _SummedLoss(torch.nn.Module):
    def __init__(self, llava: LlavaForConditionalGeneration) -> None:
        super().__init__()
        self.llava = llava

    def forward(self, inputs: dict[str, torch.Tensor]) -> torch.Tensor:
        return self.llava(**inputs, use_cache=False, num_items_in_batch=1).loss


class PaddedTraining:
    """Stock Llava on right-padded batches: the encoder for every row, logits at every position.

    DeepSpeed, precision, checkpointing and the optimizer are set as ours are.
    """

    def __init__(
        self, job: Job, model: StageModel, processor: LlavaProcessor, device: torch.device
    ) -> None:
        self._job, self._processor, self._dtype = job, processor, model.llava.dtype
        if job.settings.gradient_checkpointing:
            model.llava.activation_checkpointing_enable({"use_reentrant": True})
            model.llava.disable_input_require_grads()  # or a frozen encoder would be backpropagated
        layers = model.llava.model.vision_tower.encoder.layers
        # Stock Llava taps layer -2's output in a way that bypasses ZeRO's hook on the whole.
        for part in (*layers[:-2], model.llava.model.language_model):
            gather_by_layer(part)
        groups = model.parameter_groups()
        self.engine = Engine(_SummedLoss(model.llava), groups, job.settings, device)

    def share(self, batch: Batch) -> tuple[Batch, list[tuple[Any, ...]]]:
        count = math.ceil(len(batch.examples) / ROWS_A_PASS)
        return batch, [(self._padded(batch.examples[n::count]),) for n in range(count)]

    def step(self, share: tuple[Batch, list[tuple[Any, ...]]], number: int) -> float:
        rate = rate_share(number, self._job.count_steps(), self._job.stage_settings.warmup)
        return self.engine.train(share[1], share[0].targets, rate)

    def validation_loss(self) -> float:
        job = self._job.model_copy(update={"datasets": (self._job.validation,)})
        rows = job.settings.validation_rows
        batch = next(_batches(job, self._processor, size=rows))
        return self.engine.evaluate(self.share(batch)[1]) / batch.targets

    def _padded(self, examples: list[Example]) -> dict[str, torch.Tensor]:
        tokens = [torch.tensor(example.turn.tokens) for example in examples]
        labels = [row.clone() for row in tokens]
        for row, example in zip(labels, examples, strict=True):
            row[: example.turn.answer_start] = IGNORED
        pixels = [pixels_of(example.row, self._processor) for example in examples]
        inputs = {
            "input_ids": pad_sequence(tokens, True, self._processor.tokenizer.pad_token_id),
            "attention_mask": pad_sequence([torch.ones_like(row) for row in tokens], True),
            "labels": pad_sequence(labels, True, IGNORED),
            "pixel_values": torch.stack(pixels).to(self._dtype),
        }
        return {name: tensor.to(self.engine.device) for name, tensor in inputs.items()}


@dataclass(frozen=True)
class Speed:
    rows: int
    seconds: float
    loss: float


def measure_speed(job: Job, padded: bool, steps: int) -> Speed:
    """Both recipes get the same rows. The authors' get them shuffled singly, as theirs are.

    Learning rates are next to nothing, so the two mean losses must agree. Reading and padding the
    rows is not timed, since either recipe can do that in the background.
    """
    still = {k: 1e-30 for k, rate in job.stage_settings if k.endswith("learning_rate") and rate}
    training, processor = _start(job := _with_stage(job, **still), padded)
    chosen = list(islice(_batches(job, processor, job.stage_settings.batch_rows), steps))
    examples = [example for batch in chosen for example in batch.examples]
    warm_up = Batch(examples[: max(1, job.stage_settings.batch_rows // 8)])
    if padded:
        random.Random(0).shuffle(examples)
        chosen = [Batch(examples[n :: len(chosen)]) for n in range(len(chosen))]
    shares = [training.share(batch) for batch in chosen]
    # A GPU prepares kernels for each new shape, which a long run pays for only at its start.
    for share in shares if torch.cuda.is_available() else [training.share(warm_up)]:
        training.step(share, 1)
    started = _clock()
    losses = [training.step(share, 1) for share in shares]
    seconds = _clock() - started
    total = sum(loss * batch.targets for loss, batch in zip(losses, chosen, strict=True))
    return Speed(len(examples), seconds, total / sum(b.targets for b in chosen))


def measure_learning(job: Job, padded: bool, steps: int) -> list[tuple[float, float]]:
    """Seconds of training and validation loss, at each third of a whole schedule of `steps`."""
    job = _with_stage(job, max_steps=steps, epochs=steps)
    training, processor = _start(job, padded)
    if padded:  # every row of a batch has a picture of its own
        job = job.model_copy(
            update={"settings": job.settings.model_copy(update={"rows_per_picture": 1})}
        )
    curve, seconds = [], 0.0
    chosen = islice(_batches(job, processor, job.stage_settings.batch_rows), steps)
    for number, share in enumerate(map(training.share, chosen), start=1):
        started = _clock()
        training.step(share, number)
        seconds += _clock() - started
        if number in {math.ceil(steps * third / 3) for third in (1, 2, 3)}:
            curve.append((seconds, training.validation_loss()))
    return curve


def in_own_process(measure: Callable[..., Result], job: Job, *arguments: object) -> Result:
    """With the environment that the launcher gives a rank."""
    os.environ.update(_QUIET | DEFAULT_ENVIRONMENT | dict(os.environ) | ONE_RANK)
    with (
        TemporaryDirectory() as folder,
        ProcessPoolExecutor(1, mp_context=get_context("spawn")) as process,
    ):
        job = job.model_copy(update={"folder": Path(folder)})
        try:
            return process.submit(measure, job, *arguments).result()
        except BrokenExecutor:
            sys.exit(
                "A recipe was killed. The baseline's padded batches can outgrow main memory: "
                "add --set training.gradient_checkpointing=true"
            )


def _clock() -> float:
    """On a CPU, the time of the one thread that trains, which other work cannot lengthen."""
    return time.perf_counter() if torch.cuda.is_available() else time.process_time()


def _start(job: Job, padded: bool) -> tuple[Any, LlavaProcessor]:
    device = join_ranks(job.folder / "rendezvous")
    if device.type == "cpu":
        torch.set_num_threads(1)
    processor = load_processor(stage_sources(job))
    model = StageModel.load(job, processor, find_hardware(job.settings).dtype)
    return (PaddedTraining if padded else Training)(job, model, processor, device), processor


def _batches(job: Job, processor: LlavaProcessor, size: int) -> Iterator[Batch]:
    rows = shuffled_rows(job.datasets, job.settings, job.stage, job.seed, job.stage_settings.epochs)
    return batches(rows, ChatFormat(processor), size, job.settings.max_tokens)


def _with_stage(job: Job, **changes: float) -> Job:
    stage = {f"stage{job.stage}": job.stage_settings.model_copy(update=changes)}
    return job.model_copy(update={"settings": job.settings.model_copy(update=stage)})
