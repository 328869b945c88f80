"""Opening a port, and answering on it until stopped."""

import socket
from contextvars import Context

import uvicorn
from fastapi import FastAPI

from driftgraph.errors import InputError
from driftgraph.parallel import single_threaded_blas

_EVERY_ADDRESS = {"0.0.0.0": "127.0.0.1", "::": "::1"}  # where a browser on this machine finds them
_SECONDS_TO_FINISH = 5


def listen(host: str, port: int) -> socket.socket:
    try:
        listening = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        raise InputError(f"{host}, port {port} cannot be opened ({error.strerror}). Choose another --port.") from error
    listening.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listening


def address_of(listening: socket.socket) -> str:
    host, port = listening.getsockname()[:2]
    host = _EVERY_ADDRESS.get(host, host)
    return f"http://{f'[{host}]' if ':' in host else host}:{port}/"


def answer_on(listening: socket.socket, app: FastAPI) -> None:
    """There is no access log, since an address may hold the token."""
    config = uvicorn.Config(
        app, log_level="warning", access_log=False, ws="none", timeout_graceful_shutdown=_SECONDS_TO_FINISH
    )
    with single_threaded_blas():
        Context().run(uvicorn.Server(config).run, [listening])  # a fresh context has no progress bars
