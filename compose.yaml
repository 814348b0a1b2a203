# Put POSTGRES_PASSWORD (letters and digits) and HANDRAIL_URL in .env, and a TLS proxy in front of port 3000.
services:
  handrail:
    build: .
    restart: unless-stopped
    ports: ["127.0.0.1:3000:3000"]
    environment:
      DATABASE_URL: postgres://handrail:${POSTGRES_PASSWORD:?}@postgres/handrail
      HANDRAIL_URL: ${HANDRAIL_URL:-http://localhost:3000}
      HANDRAIL_TRUSTED_PROXIES: ${HANDRAIL_TRUSTED_PROXIES:-0}
    # Holds the secret that unlocks the signing keys.
    volumes: ["handrail:/data"]
    depends_on:
      postgres: { condition: service_healthy }

  postgres:
    image: postgres:17
    restart: unless-stopped
    shm_size: 1gb
    environment:
      POSTGRES_USER: handrail
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?}
    volumes: ["postgres:/var/lib/postgresql/data"]
    healthcheck:
      test: ["CMD", "pg_isready", "--host=127.0.0.1", "--username=handrail"]
      interval: 5s

volumes:
  handrail:
  postgres:
