# From the root of the checkout: docker build --file deploy/Dockerfile --tag arbiter:1.1.0 .
FROM debian:12-slim AS build
WORKDIR /src
COPY . .
RUN ./dev package

# The package only recommends PostgreSQL, so the image has none: give it ARBITER_DATABASE_URL.
FROM debian:12-slim
COPY --from=build /src/dist/*.deb /tmp/
RUN apt-get update \
    && apt-get install --yes --no-install-recommends \
        ca-certificates systemd-standalone-sysusers /tmp/*.deb \
    && rm -rf /tmp/*.deb /var/lib/apt/lists/* \
    && useradd --uid 65532 --no-create-home --key UID_MAX=65532 nonroot
USER 65532:65532
ENV ARBITER_LISTEN=0.0.0.0:50051 ARBITER_HTTP=0.0.0.0:8080 ARBITER_METRICS=0.0.0.0:9464
EXPOSE 50051 8080 9464
ENTRYPOINT ["arbiter"]
CMD ["serve"]
