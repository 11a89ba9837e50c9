FROM python:3.11-slim-bookworm AS build
WORKDIR /source
COPY . .
RUN python -m venv /opt/igate \
    && /opt/igate/bin/pip install --no-cache-dir --constraint constraints.txt ".[cluster]"

FROM python:3.11-slim-bookworm
# Pango and the fonts are for PDFs, and OpenSSL makes the workers' certificate.
RUN apt-get update \
    && apt-get install --yes --no-install-recommends \
        fonts-dejavu-core fonts-inter libharfbuzz-subset0 libpango-1.0-0 libpangoft2-1.0-0 openssl \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --create-home igate \
    && install --directory --owner igate --mode 700 /data /tls
COPY --from=build /opt/igate /opt/igate
ENV PATH=/opt/igate/bin:$PATH IGATE_DATA_DIR=/data
USER 10001
WORKDIR /data
VOLUME /data
EXPOSE 8000
HEALTHCHECK --interval=30s --timeout=10s --start-period=60s \
    CMD ["python", "-c", "import http.client as h; c = h.HTTPConnection('127.0.0.1', 8000); c.request('GET', '/healthz'); raise SystemExit(c.getresponse().status != 200)"]
CMD ["igate", "serve", "--host", "0.0.0.0"]
