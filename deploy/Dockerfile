# The dedicated server with the browser client. From the repository's root:
#
#   docker build -f deploy/Dockerfile -t sortie-server .
#
# --build-arg WEB=prebuilt takes the client that `make web` has put in target/web, and WEB=none leaves it out.

ARG RUST_IMAGE=rust:1.95-bookworm
ARG RUNTIME_IMAGE=debian:bookworm-slim

# Sorts the sources by what is built from them, so that a change to one part leaves the others in the cache.
# The skeleton is the workspace with its sources emptied, from which the dependencies are built. It changes only
# when a manifest does.
FROM ${RUNTIME_IMAGE} AS sources
WORKDIR /src
COPY . .
RUN mkdir -p /skeleton /server /client /prebuilt \
    && cp --parents .cargo/config.toml Cargo.lock Cargo.toml */Cargo.toml */*/Cargo.toml /skeleton \
    && cp -r --parents LICENSE-* assets/levels assets/maps scripts/copy-licences server shared /server \
    && cp -r --parents assets client shared /client \
    && if test -d target/web; then mv target/web /prebuilt; fi \
    && cd /skeleton \
    && for crate in server shared/* tests; do mkdir "$crate/src" && touch "$crate/src/lib.rs"; done \
    && for crate in client client/bundler server; do \
        mkdir -p "$crate/src" && echo 'fn main() {}' > "$crate/src/main.rs"; \
    done

FROM ${RUST_IMAGE} AS server
# For Recast, which is C++.
RUN apt-get update \
    && DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends cmake g++ libclang-dev make \
    && rm -rf /var/lib/apt/lists/*
WORKDIR /src
COPY --from=sources /skeleton .
ARG PROFILE=release
ARG CARGO_INCREMENTAL=0
# A dev image must meet the same bound on its size. These checks take megabytes, as below do unpacked relocations and
# the crates in which each game's generic code is made, if they are unoptimised.
ARG CARGO_PROFILE_DEV_DEBUG_ASSERTIONS=false
RUN cargo build --locked --package sortie-server --profile "${PROFILE}"
COPY --from=sources /server .
# Cargo goes by dates, and would take the empty sources for the newer.
RUN touch server/src/*.rs shared/*/src/lib.rs \
    && cargo rustc --locked --package sortie-server --bin sortie-server --profile "${PROFILE}" \
        --config 'profile.dev.package.sortie-server.opt-level="s"' \
        --config 'profile.dev.package.sortie-games.opt-level="s"' \
        --config 'profile.dev.package.sortie-netclient.opt-level="s"' \
        -- -C link-arg=-Wl,-z,pack-relative-relocs \
    && install -D --strip -t /out/usr/local/bin target/*/sortie-server \
    && install -D -m 644 -t /out/usr/share/doc/sortie LICENSE-* \
    && find target -name 'lib*-*.rlib' | sed -E 's|.*/lib(.*)-.*|\1|' | sort -u \
        > /out/usr/share/doc/sortie/crates.txt \
    && rm -rf target \
    && scripts/copy-licences /out/usr/share/doc/sortie/licences

# Docker's older builder runs every stage, used or not, so each step here looks at WEB itself.
FROM ${RUST_IMAGE} AS web
ARG WEB=build
RUN test "${WEB}" != build || { \
        apt-get update \
        && DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends fonts-wqy-microhei \
        && rm -rf /var/lib/apt/lists/*; \
    }
WORKDIR /src
COPY --from=sources /skeleton .
COPY scripts scripts
ARG PROFILE=release
ARG CARGO_INCREMENTAL=0
RUN test "${WEB}" != build || scripts/build-web "${PROFILE}" --compile-only
COPY --from=sources /client .
COPY --from=sources /prebuilt /prebuilt
RUN mkdir -p /out/usr/local/share/sortie && case "${WEB}" in \
        build) touch client/src/main.rs client/bundler/src/main.rs shared/*/src/lib.rs \
            && scripts/build-web "${PROFILE}" \
            && mv target/web /out/usr/local/share/sortie \
            && rm -rf target \
            && install -D -m 644 -t /out/usr/share/doc/sortie/licences/wqy-microhei \
                /usr/share/doc/fonts-wqy-microhei/copyright \
            && scripts/copy-licences /out/usr/share/doc/sortie/licences ;; \
        prebuilt) test -f /prebuilt/web/index.html || { echo "Run 'make web' first." >&2 && exit 1; } \
            && mv /prebuilt/web /out/usr/local/share/sortie ;; \
        none) ;; \
        *) echo "WEB must be build, prebuilt or none." >&2 && exit 1 ;; \
    esac \
    && chmod -R a+rX /out

FROM ${RUNTIME_IMAGE}
RUN useradd --uid 10001 --no-log-init --shell /usr/sbin/nologin sortie && install -d -o sortie -g sortie /data
COPY --from=server /out /
COPY --from=web /out /
# A number, so that Kubernetes can tell that it is not root.
USER 10001
ENV SORTIE_DATA_DIR=/data
VOLUME /data
EXPOSE 7777/tcp 7777/udp
HEALTHCHECK --interval=5s --timeout=5s --start-period=60s CMD ["sortie-server", "admin", "health"]
ENTRYPOINT ["sortie-server"]
