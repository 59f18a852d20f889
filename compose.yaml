# Studio with PostgreSQL. It takes its two secrets, and any other setting, from .env: see docs/docker.md.
name: studio

services:
  studio:
    build: .
    # It clears away what the tool programs that Studio starts leave behind.
    init: true
    restart: unless-stopped
    # Studio drains for up to 25 s.
    stop_grace_period: 30s
    env_file:
      - path: .env
        required: false
    environment:
      # The password is apart from the address, where some of its characters would need escaping.
      DATABASE_URL: postgres://studio@postgres/studio
      PGPASSWORD: ${POSTGRES_PASSWORD:?set it in .env, as docs/docker.md shows}
      STUDIO_SECRET: ${STUDIO_SECRET:?set it in .env, as docs/docker.md shows}
      STUDIO_HOST: 0.0.0.0
      PORT: ${PORT:-3000}
    ports:
      - 127.0.0.1:${PORT:-3000}:${PORT:-3000}
    volumes:
      - studio:/var/lib/studio
    depends_on:
      postgres:
        condition: service_healthy

  postgres:
    image: postgres:17
    restart: unless-stopped
    shm_size: 256mb
    environment:
      POSTGRES_USER: studio
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in .env, as docs/docker.md shows}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      # Over TCP, because the server that first fills the volume answers on its socket and then stops.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=studio]
      interval: 5s
      start_period: 1m

volumes:
  studio:
  postgres:
