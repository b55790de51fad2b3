# PostgreSQL and Temporal for a small cluster; see docs/cluster.md. This file has not been run.
#   POSTGRES_PASSWORD=... LISTEN=10.0.0.5 docker compose -f deploy/compose.yaml up -d
# Temporal asks for no password here, so LISTEN must be an address that only your machines can reach.
services:
  journal:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: surehand
      POSTGRES_DB: surehand
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Choose a password for the journal}
    ports: ["${LISTEN:-127.0.0.1}:5432:5432"]
    volumes: ["journal:/var/lib/postgresql/data"]

  temporal:
    image: temporalio/temporal
    restart: unless-stopped
    # A new volume belongs to root.
    user: root
    command: server start-dev --ip 0.0.0.0 --headless --db-filename /data/temporal.db
    ports: ["${LISTEN:-127.0.0.1}:7233:7233"]
    volumes: ["temporal:/data"]

volumes:
  journal:
  temporal:
