"""What a call cost, where the provider's price is known."""

from decimal import Decimal

from genai_prices import Usage, calc_price

from revisions.llm.chat import Completion, Endpoint


def cost_of(endpoint: Endpoint, completion: Completion) -> Decimal | None:
    if not endpoint.base_url.startswith("https://"):
        return None
    usage = Usage(input_tokens=completion.input_tokens, output_tokens=completion.output_tokens)
    try:
        return calc_price(usage, model_ref=endpoint.model, provider_api_url=endpoint.base_url).total_price
    except LookupError:
        return None
