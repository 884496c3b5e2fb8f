import hashlib
import random

import pytest
import torch
from PIL import Image

from dfegps.errors import UserError
from dfegps.evaluation.cdl_grammar import formalization_grammar
from dfegps.model.assembly import assemble
from dfegps.model.chat import ChatFormat
from dfegps.model.grammar import Guide
from dfegps.model.prompts import FORMALIZE, Formalization, cdl_sections, structure_prompt
from dfegps.model.random_models import RANDOM, RANDOM_SMALL, UNTRAINED, random_tokenizer
from dfegps.model.sources import Sources, load_processor

CDL = cdl_sections(Formalization(("Shape(AB,BC,CA)", "Collinear(ADB)"), ()))


@pytest.mark.parametrize("name", UNTRAINED)
def test_any_text_comes_back_from_its_tokens(name):
    tokenizer, rng = random_tokenizer(name), random.Random(0)
    parts = [*"AB,(). \n\t'7x∠√é中🙂", "Shape(", " , ", " the", CDL]
    for _ in range(200):
        text = "".join(rng.choices(parts, k=rng.randrange(30)))
        assert tokenizer.decode(tokenizer.encode(text)) == text


def test_the_small_vocabulary_is_the_one_that_unfinished_runs_resume_with():
    tokenizer = random_tokenizer(RANDOM_SMALL)
    tokens = "|".join(tokenizer.convert_ids_to_tokens(list(range(len(tokenizer)))))
    assert hashlib.sha256(tokens.encode()).hexdigest()[:12] == "2e9403d38b65"


def test_the_small_model_spends_one_token_on_each_point_of_a_statement():
    processor = load_processor(Sources(RANDOM_SMALL, RANDOM_SMALL))
    turn = ChatFormat(processor).encode(structure_prompt(FORMALIZE), CDL)
    answer = [processor.tokenizer.decode(token) for token in turn.tokens[turn.answer_start :]]
    assert answer[1:-2] == ["Shape(", "A", "B,B", "C,C", "A", "), Collinear(", "A", "D", "B"]
    assert turn.answer_start == 8  # the picture's four tokens, the prompt's one, and three marks


def test_the_grammar_admits_tokens_that_span_its_terminals():
    tokenizer = random_tokenizer(RANDOM_SMALL)
    end = tokenizer.eos_token_id
    guide = Guide.compile(formalization_grammar(), tokenizer, len(tokenizer), [end])
    for token in [*tokenizer.encode(CDL), end]:
        assert guide.choose(torch.eye(len(tokenizer))[token]) == token


def test_paper_is_zero_to_the_small_encoder_in_later_stages_too(tmp_path):
    first = Sources(RANDOM_SMALL, RANDOM_SMALL)
    processor = load_processor(first)
    assemble(first, processor, torch.float32).save_pretrained(tmp_path)
    processor.save_pretrained(tmp_path)

    def paper_level(sources):
        pixels = load_processor(sources).image_processor(Image.new("RGB", (9, 9), "white"))
        return pixels["pixel_values"][0].mean()

    assert paper_level(first) == paper_level(Sources(RANDOM, RANDOM, encoder_from=tmp_path)) == 0
    assert paper_level(Sources(RANDOM, RANDOM)) == 1


def test_an_export_named_as_the_encoder_is_refused_and_not_loaded_untrained(tmp_path):
    sources = Sources(RANDOM, RANDOM)
    assemble(sources, load_processor(sources), torch.float32).save_pretrained(tmp_path)
    with pytest.raises(UserError, match="is a llava; the encoder must be a SigLIP"):
        load_processor(Sources(str(tmp_path), RANDOM))
