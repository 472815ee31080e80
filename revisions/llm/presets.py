"""Starting values for the servers that people use most."""

from dataclasses import dataclass
from urllib.parse import urlsplit

BUILTIN = "builtin"


@dataclass(frozen=True)
class Preset:
    label: str
    base_url: str
    concurrency: int
    hint: str
    context_tokens: int | None = None


PRESETS = {
    "openai": Preset("OpenAI", "https://api.openai.com/v1", 16, "Needs an API key from your OpenAI account."),
    "ollama": Preset(
        "Ollama",
        "http://localhost:11434/v1",
        1,
        "Needs no key. Ollama silently cuts prompts past its context, 4,096 tokens by default. For longer texts, "
        "start it with OLLAMA_CONTEXT_LENGTH and raise the context under Limits to match.",
        4096,
    ),
    "lmstudio": Preset("LM Studio", "http://localhost:1234/v1", 1, "Needs no key. Start LM Studio's server first."),
    "llamacpp": Preset("llama.cpp", "http://localhost:8080/v1", 1, "Needs a key only if llama-server was given one."),
    "vllm": Preset(
        "vLLM", "http://localhost:8001/v1", 16, "vLLM's default port is ours too: start it with --port 8001."
    ),
    "openrouter": Preset("OpenRouter", "https://openrouter.ai/api/v1", 16, "Needs an API key from OpenRouter."),
    "other": Preset(
        "Another server", "", 16, "Any server that speaks OpenAI's chat API. Its address often ends in /v1."
    ),
}


def preset_for(base_url: str) -> str:
    """A guess from the address alone: a hosted service by its name, a local one by its usual port."""
    address = urlsplit(base_url).netloc
    for name, preset in PRESETS.items():
        known = urlsplit(preset.base_url)
        if known.netloc and (address.endswith(f":{known.port}") if known.port else address == known.netloc):
            return name
    return "other"
