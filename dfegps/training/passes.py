"""A rank's share of a batch, ready for the model: packs with their pixels or features."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import torch
from torch import Tensor
from transformers import LlavaProcessor, SiglipVisionModel

from dfegps.errors import UserError
from dfegps.model.packed import Pack, encode_pictures
from dfegps.model.pictures import prepare_picture
from dfegps.training.batches import Batch
from dfegps.training.packing import packs_for_rank
from dfegps.training.rows import Row


@dataclass(frozen=True)
class Share:
    """What can be prepared on the CPU, while the step before is still running."""

    batch: Batch
    packs: list[Pack]
    pixels: dict[str, Tensor]

    @classmethod
    def of(
        cls, batch: Batch, pixels: Callable[[Row], Tensor], pack_tokens: int, rank: int, ranks: int
    ) -> "Share":
        packs = packs_for_rank(batch.examples, pack_tokens, rank, ranks) if batch.examples else []
        rows = {example.row.picture_id: example.row for example in batch.examples}
        needed = {picture for pack in packs for picture in pack.pictures}
        return cls(batch, packs, {each: pixels(rows[each]) for each in needed})


def pixels_of(row: Row, processor: LlavaProcessor) -> Tensor:
    try:
        picture = prepare_picture(row.picture)
    except UserError as error:
        raise UserError(f"{row.picture_id}: {error}") from None
    return processor.image_processor(picture, return_tensors="pt")["pixel_values"][0]


class PictureCache:
    """Fills and then stays as it is: pictures recur in cycles, which defeat eviction."""

    def __init__(self, room: int) -> None:
        self._kept: dict[str, Tensor] = {}
        self._room = room

    def get(self, name: str, make: Callable[[], Tensor], recurring: bool) -> Tensor:
        if name in self._kept:
            return self._kept[name]
        made = make()
        if recurring and made.nbytes <= self._room:
            self._kept[name] = made.cpu()
            self._room -= made.nbytes
        return made


class PictureInputs:
    """Gives the model pixels or, where the encoder is frozen, features. It caches that kind.

    A frozen encoder stays outside DeepSpeed, so one rank can skip it while another runs it.
    `pixels` and `passes` run in two threads, of which only one ever uses the cache.
    """

    def __init__(
        self,
        processor: LlavaProcessor,
        frozen_encoder: SiglipVisionModel | None,
        device: torch.device,
        dtype: torch.dtype,
        cache_bytes: int,
    ) -> None:
        self._encoder = None if frozen_encoder is None else frozen_encoder.to(device).eval()
        self._processor, self._device, self._dtype = processor, device, dtype
        self._cache = PictureCache(cache_bytes)

    def pixels(self, row: Row, recurring: bool = False) -> Tensor:
        prepare = partial(pixels_of, row, self._processor)
        if self._encoder is not None:
            return prepare()
        return self._cache.get(row.picture_id, prepare, recurring)

    def passes(self, share: Share, recurring: bool) -> list[tuple[Pack, Tensor]]:
        inputs = {
            name: self._input(name, pixels, recurring) for name, pixels in share.pixels.items()
        }
        return [
            (pack, torch.stack([inputs[name] for name in pack.pictures])) for pack in share.packs
        ]

    @torch.no_grad()
    def _input(self, name: str, pixels: Tensor, recurring: bool) -> Tensor:
        pixels = pixels.to(self._device, self._dtype)
        if (encoder := self._encoder) is None:
            return pixels
        # Singly, so that rounding cannot depend on which pictures happen to be cached.
        features = self._cache.get(
            name, lambda: encode_pictures(encoder, pixels[None])[0], recurring
        )
        return features.to(self._device)
