"""A web server on loopback, for pages to be read from and webhooks to be sent to."""

import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class Site:
    """`pages` maps a path to a status, headers and a body, or to a function of the request that gives them."""

    def __init__(self, host="127.0.0.1"):
        self.pages, self.requests, self.connections = {}, [], 0
        self._server = ThreadingHTTPServer((host, 0), _Handler)
        self._server.site, self.url = self, f"http://{host}:{self._server.server_port}"
        threading.Thread(target=self._server.serve_forever, args=[0.01], daemon=True).start()

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self._server.shutdown()
        self._server.server_close()


class _Handler(BaseHTTPRequestHandler):
    def setup(self):
        self.server.site.connections += 1
        super().setup()

    def do_GET(self):
        self.body = self.rfile.read(int(self.headers.get("content-length", 0)))
        self.server.site.requests.append(self)
        page = self.server.site.pages.get(self.path, (404, {}, ""))
        status, headers, body = page(self) if callable(page) else page
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        try:
            for piece in [body] if isinstance(body, str | bytes) else body:
                self.wfile.write(piece.encode() if isinstance(piece, str) else piece)
        except OSError:
            pass  # The reader has had enough.

    do_POST = do_GET

    def log_message(self, *args):
        pass


def pdf(*pages):
    """The least that is a PDF, in the standard encoding, where \\256 is the ligature "fi"."""
    kids = " ".join(f"{4 + 2 * number} 0 R" for number in range(len(pages)))
    objects = ["<</Type/Catalog/Pages 2 0 R>>", f"<</Type/Pages/Kids[{kids}]/Count {len(pages)}>>"]
    objects.append("<</Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding/StandardEncoding>>")
    for text in pages:
        lines = " 0 -12 Td ".join(f"({line}) Tj" for line in text.split("\n"))
        stream = f"BT /F1 9 Tf 9 700 Td {lines} ET"
        own = f"/Contents {len(objects) + 2} 0 R/Resources<</Font<</F1 3 0 R>>>>"
        objects += [
            f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]{own}>>",
            f"<</Length {len(stream)}>>\nstream\n{stream}\nendstream",
        ]
    body, table = "%PDF-1.4\n", "0000000000 65535 f \n"
    for number, content in enumerate(objects, 1):
        table += f"{len(body):010} 00000 n \n"
        body += f"{number} 0 obj\n{content}\nendobj\n"
    size = len(objects) + 1
    return f"{body}xref\n0 {size}\n{table}trailer\n<</Size {size}/Root 1 0 R>>\nstartxref\n{len(body)}\n%%EOF".encode()
