"""A proxy on loopback that speaks CONNECT and SOCKS5, and leads every request to one test site."""

import select
import socket
import threading
from socketserver import BaseRequestHandler, ThreadingTCPServer


class _Handler(BaseRequestHandler):
    def handle(self):
        client = self.request
        if (first := client.recv(4096)).startswith(b"\x05"):
            client.sendall(b"\x05\x00")
            self.server.asked.append(client.recv(4096))
            client.sendall(b"\x05\x00\x00\x01" + bytes(6))
        else:
            self.server.asked.append(first)
            client.sendall(b"HTTP/1.1 200 OK\r\n\r\n")
        with socket.create_connection(self.server.site.server_address) as site:
            while ready := select.select([client, site], [], [], 10)[0]:
                if not (data := ready[0].recv(65536)):
                    return
                (site if ready[0] is client else client).sendall(data)


class Proxy(ThreadingTCPServer):
    def __init__(self, site, tls=None):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.site, self.asked = site, []
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_side=True)
        threading.Thread(target=self.serve_forever, args=(0.005,), daemon=True).start()

    def handle_error(self, *_):
        """Clients hang up on purpose here."""

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()
