"""From the settings to a provider's client."""

import os
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from pydantic import SecretStr

from surehand.core.access import client_options
from surehand.core.errors import UsageError, did_you_mean, listed, to_install
from surehand.core.settings import Settings

if TYPE_CHECKING:
    from pydantic_ai.models import Model

# Each with the variable that holds its key.
_PROVIDERS = {
    "anthropic": "ANTHROPIC_API_KEY", "openai": "OPENAI_API_KEY", "google": "GOOGLE_API_KEY",
    "deepseek": "DEEPSEEK_API_KEY", "alibaba": "DASHSCOPE_API_KEY", "moonshotai": "MOONSHOTAI_API_KEY",
    "zai": "ZAI_API_KEY", "openrouter": "OPENROUTER_API_KEY", "ollama": "",
}  # fmt: skip
_ALIASES = {"gemini": "google", "qwen": "alibaba", "dashscope": "alibaba", "kimi": "moonshotai"}
_ALIASES |= {"moonshot": "moonshotai", "glm": "zai", "zhipu": "zai"}
# A key from mainland China works only there. "qwen-cn:NAME" asks for it.
MAINLAND = {
    "alibaba": "https://dashscope.aliyuncs.com/compatible-mode/v1",
    "moonshotai": "https://api.moonshot.cn/v1",
    "zai": "https://open.bigmodel.cn/api/paas/v4",
}
_FAMILIES = {"claude": "anthropic", "gpt": "openai", "deepseek": "deepseek", **_ALIASES}
_LOCAL_OLLAMA = "http://localhost:11434/v1"
CloseLater = Callable[[Callable[[], Awaitable[None]]], object]


@dataclass(frozen=True)
class Endpoint:
    # Empty for any service that speaks OpenAI's chat format.
    provider: str
    name: str
    base_url: str = ""
    key: SecretStr | None = None

    def __str__(self) -> str:
        return f"{self.provider}:{self.name}" if self.provider else self.name


def endpoints(settings: Settings, purpose: str) -> list[Endpoint]:
    """The model and its fallback. `purpose` names what needs them, for the message where none is set."""
    if not settings.model:
        fix = (
            'Set SUREHAND_MODEL, such as "anthropic:claude-sonnet-5-5", "deepseek:deepseek-flash" or '
            '"ollama:qwen3"; see docs/models.md.'
        )
        raise UsageError(f"{purpose} needs a model, and none is set.", fix=fix)
    given = [
        (settings.model, settings.model_base_url, settings.model_api_key),
        (settings.fallback_model, settings.fallback_model_base_url, settings.fallback_model_api_key),
    ]
    return [_endpoint(model.strip(), url.strip(), key) for model, url, key in given if model]


def _endpoint(model: str, url: str, key: SecretStr | None) -> Endpoint:
    if url and not url.startswith(("http://", "https://")):
        raise UsageError(f'The model\'s base URL "{url}" must start with http:// or https://.')
    prefix, _, name = model.partition(":")
    provider = _ALIASES.get(bare := prefix.lower().removesuffix("-cn"), bare)
    if bare != prefix.lower():
        if name and provider in MAINLAND:
            return Endpoint(provider, name, url or MAINLAND[provider], key)
        provider = ""
    if name and provider in _PROVIDERS:
        return Endpoint(provider, name, url, key)
    if url:
        return Endpoint("", model, url, key)
    family = next((one for start, one in _FAMILIES.items() if model.lower().startswith(start)), None)
    if family and not name:
        return Endpoint(family, model, url, key)
    fix = f"Write PROVIDER:NAME with one of {listed(_PROVIDERS, 20)}, or set SUREHAND_MODEL_BASE_URL."
    hint = did_you_mean(prefix, _PROVIDERS)
    raise UsageError(f'The provider of the model "{model}" is not known.', fix=f"{hint} {fix}".strip())


def ollama_url(endpoint: Endpoint) -> str:
    return endpoint.base_url or os.environ.get("OLLAMA_BASE_URL") or _LOCAL_OLLAMA


def connect(endpoint: Endpoint, settings: Settings, close_later: CloseLater) -> "Model":
    """Builds the provider's client. The import takes seconds; nothing is sent."""
    os.environ.update(PYDANTIC_AI_NO_BANNER="1", PYDANTIC_AI_NO_VERSION_CHECK="1")
    try:
        from pydantic_ai.exceptions import UserError

        try:
            return _model(endpoint, settings, close_later)
        except UserError:
            if not (variable := _PROVIDERS.get(endpoint.provider)) or endpoint.key:
                raise
            fix = f"Set {variable}, or SUREHAND_MODEL_API_KEY."
            raise UsageError(f"The model {endpoint} has no key.", fix=fix) from None
    except ImportError:
        raise UsageError(
            'A model needs the extra "ai", which is not installed.', fix=to_install("ai")
        ) from None


def _transport(settings: Settings, url: str, close_later: CloseLater) -> dict[str, Any]:
    """A provider's argument for the proxy and certificates of the settings, if there are any."""
    import httpx2

    if not (options := client_options(settings, url)):
        return {}
    client = httpx2.AsyncClient(timeout=settings.model_timeout, **options)
    close_later(client.aclose)
    return {"http_client": client}


def _model(endpoint: Endpoint, settings: Settings, close_later: CloseLater) -> "Model":
    from dotenv import dotenv_values
    from pydantic_ai.models import infer_model
    from pydantic_ai.providers import infer_provider_class

    provider, url = endpoint.provider, endpoint.base_url
    variable = _PROVIDERS.get(provider, "")
    key = (
        endpoint.key or os.environ.get(variable) or dotenv_values(".env", encoding="utf-8-sig").get(variable)
    )
    if not provider:
        from pydantic_ai.models.openai import OpenAIChatModel
        from pydantic_ai.providers.openai_compatible import OpenAICompatibleProvider

        service = OpenAICompatibleProvider(
            "compatible", base_url=url, api_key=key, **_transport(settings, url, close_later)
        )
        return OpenAIChatModel(endpoint.name, provider=service)
    if provider == "ollama":
        url = ollama_url(endpoint)
    elif provider == "anthropic":
        # Its client adds the version, which OpenAI's expects in the address.
        url = url.rstrip("/").removesuffix("/v1")
    options = {name: value for name, value in {"api_key": key, "base_url": url}.items() if value}
    options |= _transport(settings, url, close_later)
    # Services that imitate OpenAI have its chat format, and seldom its newer one.
    kind = "openai-chat" if provider == "openai" and url else provider
    return infer_model(f"{kind}:{endpoint.name}", lambda _: infer_provider_class(provider)(**options))
