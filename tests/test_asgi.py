import asyncio

from workbench.asgi import PeopleFirst


def test_a_redraw_waits_for_a_persons_request_but_not_for_a_stream():
    async def app(scope, receive, send):
        order.append(f"{scope['path']} began")
        await asyncio.sleep(0.05 if scope["path"] == "/page/" else 0.2)
        order.append(f"{scope['path']} ended")

    async def ask():
        gate, asked = PeopleFirst(app), {"/events/": [], "/page/": [], "/redraw/": [(b"hx-target", b"desk")]}
        await asyncio.gather(*(gate({"path": path, "headers": sent}, None, None) for path, sent in asked.items()))

    order = []
    asyncio.run(ask())
    assert order[:4] == ["/events/ began", "/page/ began", "/page/ ended", "/redraw/ began"]
