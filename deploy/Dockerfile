# The dedicated server. From the repository's root: docker build -f deploy/Dockerfile -t sortie-server .

ARG RUST_IMAGE=rust:1.95-bookworm
ARG RUNTIME_IMAGE=debian:bookworm-slim

# The workspace with its sources emptied. It changes only when a manifest does, and so the dependencies, which are
# built from it, stay in the cache.
FROM ${RUNTIME_IMAGE} AS skeleton
WORKDIR /src
COPY . .
RUN mkdir /skeleton \
    && cp --parents .cargo/config.toml Cargo.lock Cargo.toml */Cargo.toml shared/*/Cargo.toml /skeleton \
    && cd /skeleton \
    && for crate in client server shared/* tests; do mkdir "$crate/src" && touch "$crate/src/lib.rs"; done \
    && echo 'fn main() {}' > server/src/main.rs

FROM ${RUST_IMAGE} AS build
# For Recast, which is C++.
RUN apt-get update \
    && DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends cmake g++ libclang-dev make \
    && rm -rf /var/lib/apt/lists/*
WORKDIR /src
COPY --from=skeleton /skeleton .
ARG PROFILE=release
ARG CARGO_INCREMENTAL=0
RUN cargo build --locked --package sortie-server --profile "${PROFILE}"
COPY . .
# Cargo goes by dates, and would take the empty sources for the newer.
RUN touch server/src/*.rs shared/*/src/lib.rs \
    && cargo build --locked --package sortie-server --profile "${PROFILE}" \
    && install -D --strip -t /out/usr/local/bin target/*/sortie-server \
    && install -D -m 644 -t /out/usr/share/doc/sortie LICENSE-* \
    && find target -name 'lib*-*.rlib' | sed -E 's|.*/lib(.*)-.*|\1|' | sort -u \
        > /out/usr/share/doc/sortie/crates.txt \
    && rm -rf target \
    && cd "${CARGO_HOME:-$HOME/.cargo}"/registry/src/* \
    && find . -type f -regextype egrep -iregex '.*/(licen[cs]e|copying|notice)[^/]*' ! -name '*.rs' \
        -exec install -D -m 644 {} /out/usr/share/doc/sortie/licences/{} \;

FROM ${RUNTIME_IMAGE}
RUN useradd --uid 10001 --no-log-init --shell /usr/sbin/nologin sortie && install -d -o sortie -g sortie /data
COPY --from=build /out /
# A number, so that Kubernetes can tell that it is not root.
USER 10001
ENV SORTIE_DATA_DIR=/data
VOLUME /data
EXPOSE 7777/tcp 7777/udp
HEALTHCHECK --interval=5s --timeout=5s --start-period=60s CMD ["sortie-server", "admin", "health"]
ENTRYPOINT ["sortie-server"]
