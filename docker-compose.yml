x-workbench: &workbench
  build: .
  restart: unless-stopped
  environment:
    DATABASE_URL: postgres://workbench:${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD to letters and digits}@postgres/workbench
    REDIS_URL: redis://redis:6379/0
    WORKBENCH_ALLOWED_HOSTS: ${WORKBENCH_ALLOWED_HOSTS:-}
    WORKBENCH_MODEL: ${WORKBENCH_MODEL:-}
    OPENAI_BASE_URL: ${OPENAI_BASE_URL:-}
    OPENAI_API_KEY: ${OPENAI_API_KEY:-}
  volumes:
    - data:/data # Holds the generated secret key, which web and worker must share.

services:
  web:
    <<: *workbench
    ports:
      - 127.0.0.1:8000:8000
    depends_on:
      postgres: {condition: service_healthy}
      redis: {condition: service_started}
  worker:
    <<: *workbench
    command: workbench worker
    depends_on: [web]
  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: workbench
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      test: pg_isready --host localhost --username workbench
      interval: 2s
      retries: 30
  redis:
    image: redis:7
    restart: unless-stopped

volumes:
  data:
  postgres:
