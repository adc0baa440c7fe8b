"""A chat endpoint on loopback that gives one scripted reply after a fixed delay, using as little CPU as it can.

    python benchmarks/model_server.py [--latency SECONDS] [--port PORT]

Its first line of output is the base URL.
"""

import argparse
import asyncio
import contextlib
import json
import re

CHOICE = {"message": {"role": "assistant", "content": '{"verdict": "true"}'}, "finish_reason": "stop"}
BODY = json.dumps({"model": "scripted", "choices": [CHOICE]}).encode()
RESPONSE = b"HTTP/1.1 200 OK\r\nContent-Type: application/json\r\nContent-Length: %d\r\n\r\n%s" % (len(BODY), BODY)
LENGTH = re.compile(rb"\r\ncontent-length: *(\d+)", re.IGNORECASE)


class Connection(asyncio.Protocol):
    def __init__(self, latency):
        self.latency = latency
        self.received = b""

    def connection_made(self, transport):
        self.transport = transport

    def data_received(self, data):
        self.received += data
        head, complete, body = self.received.partition(b"\r\n\r\n")
        length = int(found[1]) if (found := LENGTH.search(head)) else 0
        if complete and len(body) >= length:
            self.received = body[length:]
            asyncio.get_running_loop().call_later(self.latency, self.transport.write, RESPONSE)


async def serve(port, latency):
    loop = asyncio.get_running_loop()
    server = await loop.create_server(lambda: Connection(latency), "127.0.0.1", port, backlog=1024)
    print(f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}/v1", flush=True)
    await server.serve_forever()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--latency", type=float, default=0.05)
    parser.add_argument("--port", type=int, default=0, help="0 picks a free one")
    arguments = parser.parse_args()
    with contextlib.suppress(KeyboardInterrupt):
        asyncio.run(serve(arguments.port, arguments.latency))
