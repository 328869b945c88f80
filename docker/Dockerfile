FROM python:3.12-slim
COPY pyproject.toml README.md /source/
COPY src /source/src
RUN pip install --no-cache-dir "/source[japanese,tagging]" && rm -r /source
# Any user may run it, and so compiled kernels and fonts are cached outside the package.
ENV HOME=/tmp NUMBA_CACHE_DIR=/tmp/numba
USER 1000:1000
WORKDIR /data
ENTRYPOINT ["driftgraph"]
