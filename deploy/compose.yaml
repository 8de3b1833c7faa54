# A local match: a server, and four bots in its first room. docs/deploying.md has the variables.
#
#   docker compose -f deploy/compose.yaml up
#
# Then open the link that the server prints, http://localhost:7777/.
#
# Compose names the project after this folder, `deploy`, as it does many others, and version 1.29 refuses a `name`
# here. The volumes therefore have "sortie" in their names, where no other project's `down --volumes` finds them.

x-confined: &confined
  restart: unless-stopped
  read_only: true
  cap_drop: [ALL]
  security_opt: [no-new-privileges]
  logging:
    driver: json-file
    options: { max-size: 10m, max-file: "3" }

x-build: &build
  context: ..
  dockerfile: deploy/Dockerfile

services:
  server:
    <<: *confined
    build: *build
    # A name with no value is passed on only if it is set, so it hides nothing in the config file.
    environment:
      - SORTIE_CONFIG
      - SORTIE_NAME
      - SORTIE_GREETING
      - SORTIE_PASSWORD
      - SORTIE_PUBLIC_URL
      - SORTIE_TLS_CERT
      - SORTIE_TLS_KEY
      - SORTIE_TRUSTED_PROXIES
      - SORTIE_WEB
      - SORTIE_REPLAY_MEGABYTES
      - SORTIE_MODE
      - SORTIE_MAP
      - SORTIE_MAP_SCALE
      - SORTIE_MAX_PLAYERS
      - SORTIE_BOTS
      - SORTIE_BOT_SKILL
      - SORTIE_SCORE_LIMIT
      - SORTIE_CHAPTER
      - SORTIE_DIFFICULTY
      - SORTIE_SEED
      - SORTIE_SNAPSHOT_RATE
      - SORTIE_THREADS
      - SORTIE_LOG
      - SORTIE_LOG_FORMAT
      - SORTIE_IDLE_SECONDS
      - SORTIE_MAX_SPECTATORS
      - SORTIE_SPECTATOR_DELAY_SECONDS
      - SORTIE_ADDRESS_CLIENTS
      - SORTIE_ADDRESS_JOINS
      - SORTIE_ADDRESS_GUESSES
      - SORTIE_ADDRESS_CONNECTIONS
      # For the links that it prints.
      - SORTIE_HOST_PORT=${SORTIE_HOST_PORT:-7777}
      # The rest of this file relies on these, whatever a config file says. The admin port is open to
      # Prometheus, and is not published.
      - SORTIE_PORT=7777
      - SORTIE_ADMIN_BIND=0.0.0.0
      - SORTIE_ADMIN_PORT=7778
      - SORTIE_DATA_DIR=/var/lib/sortie
    depends_on:
      copy-old-data: { condition: service_completed_successfully }
    ports:
      - "${SORTIE_HOST_PORT:-7777}:7777/tcp"
      - "${SORTIE_HOST_PORT:-7777}:7777/udp"
    volumes:
      # The certificate, the admin token, the bans, the replays and the match records must outlive the container.
      - sortie-data:/var/lib/sortie
      - { type: bind, source: "${SORTIE_FILES:-./files}", target: /etc/sortie, read_only: true }
    # The data is not at the image's /data, as Compose 1.29 would keep an older container's volume there.
    tmpfs: /data
    working_dir: /etc/sortie

  # Sortie 0.1.0 kept its files in the volume `data`. This copies them once, before the server's first start. That
  # volume may be another project's, so it is only read, and only files that a Sortie server made are taken.
  copy-old-data:
    <<: *confined
    restart: "no"
    build: *build
    entrypoint:
      - sh
      - -ec
      - |
        test ! -e /data/.initialised || exit 0
        if test -f /old/identity.pem && test -O /old/admin.token -o -O /old/identity.pem; then
          for file in identity.pem admin.token bans.toml; do
            test ! -e "/old/$$file" || install -v -m 600 "/old/$$file" /data/
          done
          sync /data/*
        fi
        touch /data/.initialised
    network_mode: none
    healthcheck: { disable: true }
    volumes:
      - data:/old:ro
      - sortie-data:/data

  # They exit when they lose the server, and `restart` brings them back.
  bots:
    <<: *confined
    build: *build
    command: bots --connect server:7777 --count 4 --json
    environment:
      - SORTIE_PASSWORD
    depends_on:
      server: { condition: service_healthy }
    healthcheck: { disable: true }
    # For the maps that they download. Otherwise each `up` would leave a nameless volume behind.
    tmpfs: /data:uid=10001

  prometheus:
    <<: *confined
    profiles: [metrics]
    image: ${PROMETHEUS_IMAGE:-prom/prometheus:v3.5.0}
    ports:
      - "${PROMETHEUS_HOST_PORT:-127.0.0.1:9090}:9090"
    volumes:
      - ./prometheus.yml:/etc/prometheus/prometheus.yml:ro
      - sortie-metrics:/prometheus

volumes:
  sortie-data:
  sortie-metrics:
  data:
