"""Packed rows that share pictures must train exactly as stock Llava does on one row at a time."""

import random
from itertools import pairwise
from unittest.mock import patch

import pytest
import torch
from torch.nn.functional import scaled_dot_product_attention
from training_data import SHAPES, draw_shape
from transformers import AutoModelForCausalLM, LlamaConfig, MistralConfig, Qwen2Config

from dfegps.model.assembly import assemble
from dfegps.model.attention import flash_attention_works
from dfegps.model.chat import ChatFormat
from dfegps.model.packed import IGNORED, PackedModel
from dfegps.model.random_models import random_tokenizer
from dfegps.model.sources import Sources, load_processor
from dfegps.training.batches import Batch, Example
from dfegps.training.packing import make_pack, packed_length, packs_for_rank
from dfegps.training.passes import PictureInputs, Share, pixels_of
from dfegps.training.rows import Row
from dfegps.training.settings import StageSettings
from dfegps.training.stage_model import StageModel

CPU = torch.device("cpu")
DIMENSIONS = {
    "vocab_size": 1024,
    "hidden_size": 64,
    "intermediate_size": 64,
    "num_hidden_layers": 2,
    "num_attention_heads": 4,
    "num_key_value_heads": 2,
    "initializer_range": 0.1,
}
ARCHITECTURES = [
    LlamaConfig(**DIMENSIONS),
    Qwen2Config(**DIMENSIONS, tie_word_embeddings=True),
    MistralConfig(**DIMENSIONS, sliding_window=12),
]


@pytest.fixture(scope="module")
def processor():
    return load_processor(Sources("random", "random"))


def random_examples(processor, seed, count=14):
    """Few words and few pictures, so that rows share beginnings of every length, or are equal."""
    rng, chat = random.Random(seed), ChatFormat(processor)
    pictures = {shape: draw_shape(shape, rng) for shape in SHAPES}
    examples = []
    for number in range(count):
        shape = rng.choice(SHAPES)
        prompt, response = (
            " ".join(rng.choices(["line", "arc"], k=rng.randint(1, k))) for k in (2, 9)
        )
        row = Row(str(number), shape, pictures[shape], prompt, response)
        examples.append(Example(row, chat.encode(prompt, response)))
    return [*examples, examples[0]]


def gradients(model):
    found = {name: weight.grad.float().cpu() for name, weight in model.trainable().items()}
    model.llava.zero_grad()
    return found


def plain_and_packed(tmp_path, processor, config, device, dtype, lora_rank=0):
    torch.manual_seed(0)
    AutoModelForCausalLM.from_config(config).save_pretrained(tmp_path)
    random_tokenizer().save_pretrained(tmp_path)
    llava = assemble(Sources("random", str(tmp_path)), processor, dtype).to(device)
    rates = {"encoder_learning_rate": 1, "language_learning_rate": 1}
    model = StageModel(llava, StageSettings(lora_rank=lora_rank, lora_dropout=0, **rates))
    for name, weight in model.trainable().items():
        if "lora_B" in name:  # they start at zero, which would hide any mistake
            torch.nn.init.normal_(weight, std=0.02)
    batch = Batch(random_examples(processor, seed=0))

    plain_loss = 0
    for example in batch.examples:
        tokens = torch.tensor([example.turn.tokens], device=device)
        labels = tokens.clone()
        labels[0, : example.turn.answer_start] = IGNORED
        pixels = pixels_of(example.row, processor)[None].to(device, dtype)
        output = llava(tokens, pixels, labels=labels, num_items_in_batch=batch.targets)
        plain_loss += output.loss
    plain_loss.backward()
    plain = plain_loss.item(), gradients(model)

    packed_model = PackedModel(llava)
    pictures = PictureInputs(processor, None, device, dtype, 0)
    share = Share.of(batch, pictures.pixels, pack_tokens=110, rank=0, ranks=1)
    assert sorted(len(pack.pictures) for pack in share.packs) == [1, 2]
    passes = pictures.passes(share, recurring=False)
    packed_loss = sum(packed_model(*inputs) for inputs in passes) / batch.targets
    packed_loss.backward()
    return plain, (packed_loss.item(), gradients(model))


@pytest.mark.parametrize("config", ARCHITECTURES, ids=lambda config: config.model_type)
def test_packed_loss_and_gradients_equal_the_plain_ones(tmp_path, processor, config):
    plain, packed = plain_and_packed(tmp_path, processor, config, CPU, torch.float32)
    torch.testing.assert_close(packed, plain, rtol=1e-4, atol=2e-6)


@pytest.mark.parametrize("config", ARCHITECTURES, ids=lambda config: config.model_type)
def test_they_are_equal_with_the_kernel_that_a_cpu_uses_in_bf16(tmp_path, processor, config):
    with patch("dfegps.model.attention.uses_products", return_value=True) as chosen:
        plain, packed = plain_and_packed(tmp_path, processor, config, CPU, torch.float32)
    assert chosen.called
    torch.testing.assert_close(packed, plain, rtol=1e-4, atol=2e-6)


def test_they_are_equal_through_lora(tmp_path, processor):
    arguments = tmp_path, processor, ARCHITECTURES[0], CPU, torch.float32
    plain, packed = plain_and_packed(*arguments, lora_rank=3)
    assert any("lora_A" in name and gradient.any() for name, gradient in plain[1].items())
    torch.testing.assert_close(packed, plain, rtol=1e-4, atol=2e-6)


@pytest.mark.parametrize("by_products", [False, True])
@pytest.mark.parametrize("config", ARCHITECTURES, ids=lambda config: config.model_type)
def test_they_are_equal_when_rows_span_several_blocks(tmp_path, processor, config, by_products):
    with patch.multiple(
        "dfegps.model.attention", QUERY_BLOCK=5, uses_products=lambda *_: by_products
    ):
        plain, packed = plain_and_packed(tmp_path, processor, config, CPU, torch.float32)
    torch.testing.assert_close(packed, plain, rtol=1e-4, atol=2e-6)


@pytest.fixture(params=["last keys", "first keys"])
def flash_alignment(request):
    """Stands in on the CPU for the GPU's kernel, as documented or with the wrong causal corner."""
    calls = []

    def kernel(query, key, value, starts, key_starts, *_, scale=None, window_size_left=None, **__):
        outputs = []
        for rows, keys in zip(
            pairwise(starts.tolist()), pairwise(key_starts.tolist()), strict=True
        ):
            q, k, v = query[slice(*rows)], key[slice(*keys)], value[slice(*keys)]
            offset = len(k) - len(q) if request.param == "last keys" else 0
            back = offset + torch.arange(len(q))[:, None] - torch.arange(len(k))
            mask = (back >= 0) & (back <= (window_size_left or len(k)))
            heads = (states.transpose(0, 1) for states in (q, k, v))
            output = scaled_dot_product_attention(*heads, mask, scale=scale, enable_gqa=True)
            outputs.append(output.transpose(0, 1))
        calls.append(len(query))
        return [torch.cat(outputs)]

    flash_attention_works.cache_clear()
    with patch.object(torch.ops.aten, "_flash_attention_forward", kernel):
        yield request.param, calls
    flash_attention_works.cache_clear()


def test_a_flash_kernel_is_used_only_if_it_agrees(tmp_path, processor, flash_alignment):
    plain, packed = plain_and_packed(tmp_path, processor, ARCHITECTURES[-1], CPU, torch.float32)
    torch.testing.assert_close(packed, plain, rtol=1e-4, atol=2e-6)
    alignment, calls = flash_alignment
    assert (len(calls) > 1) == (alignment == "last keys")


@pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a GPU")
@pytest.mark.parametrize("config", ARCHITECTURES, ids=lambda config: config.model_type)
@pytest.mark.parametrize(("dtype", "tolerance"), [(torch.bfloat16, 0.04), (torch.float32, 2e-3)])
def test_they_are_equal_on_a_gpu_too(tmp_path, processor, config, dtype, tolerance):
    plain, packed = plain_and_packed(tmp_path, processor, config, torch.device("cuda"), dtype)
    expected, found = (
        torch.cat([g.flatten() for g in each[1].values()]) for each in (plain, packed)
    )
    assert flash_attention_works(torch.device("cuda:0"), dtype, 16) == (dtype == torch.bfloat16)
    assert packed[0] == pytest.approx(plain[0], rel=tolerance / 10)
    assert (found - expected).norm() < tolerance * expected.norm()


@pytest.mark.parametrize("seed", range(20))
def test_ranks_share_out_every_target_once_in_equally_many_packs(processor, seed):
    rng = random.Random(seed)
    examples = random_examples(processor, seed, count=rng.randint(1, 30))
    ranks, limit = rng.randint(1, 5), rng.randint(10, 300)
    shares = [packs_for_rank(examples, limit, rank, ranks) for rank in range(ranks)]
    packs = [pack for share in shares for pack in share]
    assert len({len(share) for share in shares}) == 1
    assert all(len(p.tokens) <= limit or len(p.branches.row_lengths) == 1 for p in packs)
    targets = [token for each in examples for token in each.turn.tokens[each.turn.answer_start :]]
    labels = [label for pack in packs for label in pack.labels.tolist() if label != IGNORED]
    assert sorted(labels) == sorted(targets)


def test_a_picture_and_a_repeated_row_are_stored_once(processor):
    examples = random_examples(processor, seed=1)
    pack = make_pack(examples)
    assert pack.pictures == sorted(SHAPES)
    placeholders = (pack.tokens == processor.image_token_id).sum()
    assert placeholders == len(SHAPES) * ChatFormat(processor).picture_tokens
    assert len(pack.tokens) == packed_length(examples) == packed_length(examples * 2)


def test_recurring_pictures_are_encoded_once_while_the_cache_has_room(processor):
    encoder = assemble(Sources("random", "random"), processor, torch.float32).model.vision_tower
    calls = []
    encoder.embeddings.register_forward_hook(lambda *_: calls.append(1))
    room_for_two = 2 * ChatFormat(processor).picture_tokens * encoder.config.hidden_size * 4
    inputs = PictureInputs(processor, encoder, CPU, torch.float32, room_for_two)
    batch = Batch(random_examples(processor, seed=1))
    share = Share.of(batch, inputs.pixels, 4096, rank=0, ranks=1)
    first, second = (inputs.passes(share, recurring=True)[0][1] for _ in range(2))
    assert len(calls) == 3 + 1
    assert torch.equal(first, second)


def test_a_training_encoder_gets_recurring_pictures_prepared_once(processor):
    rows = {each.row.picture_id: each.row for each in random_examples(processor, seed=1)}.values()
    plain = [pixels_of(row, processor) for row in rows]
    inputs = PictureInputs(processor, None, CPU, torch.float32, cache_bytes=2 * plain[0].nbytes)
    first, second = ([inputs.pixels(row, recurring=True) for row in rows] for _ in range(2))
    assert [a is b for a, b in zip(first, second, strict=True)] == [True, True, False]
    assert all(map(torch.equal, second, plain))
