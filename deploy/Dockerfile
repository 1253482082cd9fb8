# From the root of the checkout:
#   docker build --file deploy/Dockerfile --tag arbiter:1.1.0 .
#   docker build --file deploy/Dockerfile --tag arbiter-standalone:1.1.0 --target standalone .
ARG BASE=docker.io/library/debian:12-slim

FROM $BASE AS build
WORKDIR /src
COPY . .
RUN ./dev package

# The package only recommends PostgreSQL, so this image has none: give it ARBITER_DATABASE_URL.
FROM $BASE AS server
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

# For one person's machine: with a private PostgreSQL, and no TLS.
FROM server AS standalone
USER root
RUN mkdir /etc/postgresql-common \
    && echo 'create_main_cluster = false' >/etc/postgresql-common/createcluster.conf \
    && apt-get update \
    && DEBIAN_FRONTEND=noninteractive apt-get install --yes --no-install-recommends postgresql \
    && rm -rf /var/lib/apt/lists/* \
    && install --directory --owner=nonroot --group=65532 /data
COPY deploy/standalone.sh /usr/local/bin/standalone
USER 65532:65532
WORKDIR /data
VOLUME /data
ENTRYPOINT ["standalone"]
CMD ["serve"]

# The default target.
FROM server
