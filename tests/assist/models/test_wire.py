"""The real provider clients, against a server that speaks their formats."""

import sys
import time
from datetime import date

import pytest

from surehand import Surehand, UsageError
from surehand.assist.models.providers import endpoints
from surehand.core.settings import load_settings
from tests.apps.assisted import write
from tests.apps.models import GEMINI, TOKENS_IN, TOKENS_OUT, Call, ModelServer, call, error
from tests.apps.site import Reply

OPENAI, ANTHROPIC = "openai:gpt-5.6-terra", "anthropic:claude-sonnet-5-5"
both = pytest.mark.parametrize("name", [OPENAI, ANTHROPIC])
ASK = "steps:\n  - ask: Who wrote?\n    about: A note from Ann\n    save_as: who\n"
ANN = call("answer", field_1="Ann")
TOO_LONG = {
    OPENAI: error(400, "This model's maximum context length is 8192 tokens.", "context_length_exceeded"),
    ANTHROPIC: error(400, "prompt is too long: 250000 tokens > 200000 maximum"),
}


def run(settings, flow=ASK, **options):
    with Surehand(**settings) as hand:
        return hand.run(write("ask.yaml", flow), **options)


@pytest.mark.parametrize(
    "name", [OPENAI, ANTHROPIC, f"google:{GEMINI}", "deepseek:deepseek-flash", "qwen3:8b"]
)
def test_ask_gives_typed_data_and_the_run_reports_what_it_cost(model, name):
    fields = "{金额: number, due: date, paid: flag, kind: [invoice, receipt], note: text}"
    model.script(
        call("answer", field_1=12.5, field_2="2026-05-12", field_3=True, field_4="invoice", field_5=None)
    )
    result = run(model.settings(name), f"{ASK}    fields: {fields}\n")
    wanted = {
        "金额": 12.5,
        "due": date(2026, 5, 12),
        "paid": True,
        "kind": "invoice",
        "note": None,
    }
    assert result.outputs == {"who": wanted}, result.errors
    assert result.json()["outputs"]["who"]["金额"] == 12.5
    assert model.asked[0].tools == ["answer"] and "A note from Ann" in model.asked[0].text
    assert "sk-test-key-1" in str(model.asked[0].headers)
    used = result.model
    assert (used.calls, used.input_tokens, used.output_tokens) == (1, TOKENS_IN, TOKENS_OUT)
    assert used.cost is None if name == "qwen3:8b" else 0 < used.cost < 0.01


@both
def test_a_rate_limit_is_waited_out_for_as_long_as_it_asks(model, name):
    times = []

    def at(reply):
        return lambda asked: times.append(time.monotonic()) or reply

    model.script(at(error(429, "Slow down", "rate_limit_error", retry_after="1")), at(ANN))
    assert run(model.settings(name)).outputs == {"who": "Ann"}
    assert times[1] - times[0] >= 1


@both
def test_malformed_replies_are_corrected_and_then_given_up(model, name):
    model.script("Ann, I think.", call("answer", wrong=1), ANN)
    assert run(model.settings(name)).outputs == {"who": "Ann"}
    assert "field_1: Field required" in model.asked[-1].text
    broken = Call("answer", '{"field_1": "An') if name == OPENAI else call("other")
    model.script(
        Reply(b"<html>", headers={"Content-Type": "application/json"}), broken, call("other"), forever=""
    )
    result = run(model.settings(name))
    assert (result.exit_code, result.outputs) == (1, {})
    assert "no usable answer" in result.errors[0].message


@both
def test_a_model_that_does_not_answer_in_time_gives_way_to_the_fallback(model, name):
    model.script(forever=Reply({}, delay=5))
    with ModelServer() as second:
        second.script(forever=ANN)
        result = run(model.settings(name) | second.settings(prefix="fallback_") | {"model_timeout": 1.5})
    assert result.outputs == {"who": "Ann"}, result.errors


def test_a_refused_key_pauses_the_run_and_is_never_shown(model):
    model.script(error(401, "Incorrect API key: sk-test-key-1"), forever=ANN)
    result = run(model.settings(OPENAI), rows=write("rows.csv", "n\n1\n2\n"))
    assert (result.status, result.counts["pending"], len(model.asked)) == ("paused", 2, 1)
    assert "HTTP 401" in result.errors[0].message and "sk-test" not in result.errors[0].message


@both
def test_a_picture_is_masked_and_made_smaller_when_the_context_overflows(model, site, name):
    page = site.page(
        "<body style='margin:0'><p style='font-size:60px;color:red'>hunter2-pass</p><hr><p>Ann</p>"
    )
    model.script(TOO_LONG[name], ANN)
    flow = f"steps:\n  - navigate: {page}\n  - ask: Who?\n    picture: true\n    save_as: who\n"
    assert run(model.settings(name) | {"secrets": {"P": "hunter2-pass"}}, flow).outputs == {"who": "Ann"}
    first, second = (one.picture for one in model.asked)
    assert second.width < 0.75 * first.width and first.width <= 1280
    assert "hunter2" not in model.asked[0].raw
    assert (255, 0, 0) not in [colour for _, colour in first.getcolors(100_000)]


@both
def test_data_that_does_not_fit_is_refused_and_never_cut_short(model, name):
    model.script(forever=TOO_LONG[name])
    assert "more than the model" in run(model.settings(name)).errors[0].message
    assert len(model.asked) == 1


@pytest.mark.parametrize(
    "limit", [{"model_max_calls": 2}, {"model_max_tokens": 2000}, {"model_max_cost": 0.005}]
)
def test_a_limit_pauses_the_run_and_resuming_goes_on(model, limit):
    model.script(forever=ANN)
    with Surehand(**model.settings(OPENAI), **limit) as hand:
        result = hand.run(write("ask.yaml", ASK), rows=write("rows.csv", "n\n1\n2\n3\n"))
        assert (result.status, result.counts["done"], len(model.asked)) == ("paused", 2, 2)
        assert (hand.resume("last").counts["done"], hand.show("last").model.calls) == (3, 3)


def test_with_no_model_key_or_extra_the_message_says_what_to_do(hand, model, monkeypatch):
    for start in (hand.do, hand.plan):
        with pytest.raises(UsageError, match=r"none is set\. Set SUREHAND_MODEL"):
            start("Add Ann")
    assert "Set SUREHAND_MODEL" in run({}).errors[0].message
    monkeypatch.delenv("ANTHROPIC_API_KEY", raising=False)
    monkeypatch.delenv("ANTHROPIC_AUTH_TOKEN", raising=False)
    assert "Set ANTHROPIC_API_KEY" in run({"model": ANTHROPIC, "model_base_url": model.url}).errors[0].message
    monkeypatch.setitem(sys.modules, "pydantic_ai.exceptions", None)
    assert 'pip install "surehand[ai]"' in run(model.settings()).errors[0].message
    assert model.asked == []


def test_model_names_as_people_write_them():
    def read(model, **more):
        return str(endpoints(load_settings(model=model, **more), "It")[0])

    assert read("claude-sonnet-5-5") == ANTHROPIC
    assert [read("gemini:x"), read("Qwen:y"), read("ollama:qwen3:8b")] == [
        "google:x",
        "alibaba:y",
        "ollama:qwen3:8b",
    ]
    with pytest.raises(UsageError, match='Did you mean "anthropic"'):
        read("antropic:claude")


@pytest.mark.parametrize(
    ("name", "host"),
    [("qwen-cn", "dashscope.aliyuncs.com"), ("kimi-cn", "api.moonshot.cn"), ("GLM-cn", "open.bigmodel.cn")],
)
def test_a_mainland_name_has_its_own_address(name, host):
    assert endpoints(load_settings(model=f"{name}:x"), "It")[0].base_url.split("/")[2] == host


@pytest.mark.parametrize(
    ("name", "says"),
    [
        (
            "qwen:qwen-plus",
            "<400> InternalError.Algo.InvalidParameter: Range of input length should be [1, 30720]",
        ),
        ("kimi:kimi-k3", "Invalid request: Your request exceeded model token limit: 262144"),
        ("glm:glm-5.3", "Prompt exceeds max length"),
    ],
)
def test_each_providers_overflow_is_known_as_one(model, name, says):
    model.script(forever=error(400, says))
    assert "more than the model" in run(model.settings(name)).errors[0].message


def test_an_answer_to_a_prompt_that_ollama_has_cut_is_not_used(model):
    model.script(forever=ANN)
    results = []
    for length in (TOKENS_IN, 4096):
        model.route("/api/ps", {"models": [{"name": "qwen3:latest", "context_length": length}]})
        results.append(run(model.settings("ollama:qwen3")))
    assert [one.outputs for one in results] == [{}, {"who": "Ann"}]
    assert "OLLAMA_CONTEXT_LENGTH" in results[0].errors[0].message
