# Put the two secrets in a file called .env beside this one; docs/deployment.md says how.
x-workbench: &workbench
  build: .
  restart: unless-stopped
  init: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  stop_grace_period: 30s
  environment:
    DATABASE_URL: postgres://workbench:${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD in .env, to letters and digits}@postgres:5432/workbench
    REDIS_URL: redis://redis:6379/0
    WORKBENCH_SECRET_KEY: ${WORKBENCH_SECRET_KEY:?Set WORKBENCH_SECRET_KEY in .env, to 50 random characters or more}
    WORKBENCH_URL: ${WORKBENCH_URL:-}
    WORKBENCH_ALLOWED_HOSTS: ${WORKBENCH_ALLOWED_HOSTS:-}
    # A proxy on the host reaches the published port through the gateway of Docker's network, which is in one of these.
    WORKBENCH_TRUSTED_PROXIES: ${WORKBENCH_TRUSTED_PROXIES:-172.16.0.0/12,192.168.0.0/16}
    EMAIL_URL: ${EMAIL_URL:-}
    WORKBENCH_OIDC_ISSUER: ${WORKBENCH_OIDC_ISSUER:-}
    WORKBENCH_OIDC_CLIENT_ID: ${WORKBENCH_OIDC_CLIENT_ID:-}
    WORKBENCH_OIDC_CLIENT_SECRET: ${WORKBENCH_OIDC_CLIENT_SECRET:-}
    WORKBENCH_OIDC_NAME: ${WORKBENCH_OIDC_NAME:-}
    WORKBENCH_METRICS_TOKEN: ${WORKBENCH_METRICS_TOKEN:-}
    WORKBENCH_WORKSPACE_RUNS: ${WORKBENCH_WORKSPACE_RUNS:-}
    WORKBENCH_PRIVATE_HOSTS: ${WORKBENCH_PRIVATE_HOSTS:-}
    WORKBENCH_WORKER_RUNS: ${WORKBENCH_WORKER_RUNS:-}
    WORKBENCH_LEASE_SECONDS: ${WORKBENCH_LEASE_SECONDS:-}
    WORKBENCH_MODEL: ${WORKBENCH_MODEL:-}
    WORKBENCH_MODEL_CONCURRENCY: ${WORKBENCH_MODEL_CONCURRENCY:-}
    WORKBENCH_MODEL_DEADLINE: ${WORKBENCH_MODEL_DEADLINE:-}
    WORKBENCH_MODEL_CONTEXT: ${WORKBENCH_MODEL_CONTEXT:-}
    OPENAI_BASE_URL: ${OPENAI_BASE_URL:-}
    OPENAI_API_KEY: ${OPENAI_API_KEY:-}
  volumes:
    - data:/data
  # Whichever of web and worker starts first migrates, under a lock in PostgreSQL; the others wait.
  depends_on:
    postgres: {condition: service_healthy}
    redis: {condition: service_healthy}

services:
  web:
    <<: *workbench
    command: [workbench, serve, --host, 0.0.0.0, --port, "8000"]
    ports:
      - 127.0.0.1:8000:8000
    healthcheck:
      test: [CMD, python, -c, "import urllib.request; urllib.request.urlopen('http://127.0.0.1:8000/readyz')"]
      interval: 10s
      timeout: 20s
      start_period: 60s
  worker:
    <<: *workbench
    command: [workbench, worker, --heartbeat, /tmp/alive]
    healthcheck:
      test: [CMD, sh, -c, "find /tmp/alive -mmin -1 | grep -q ."]
      interval: 10s
      start_period: 60s
  postgres:
    image: postgres:17
    restart: unless-stopped
    shm_size: 256m
    environment:
      POSTGRES_USER: workbench
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, workbench]
      interval: 2s
      retries: 30
  redis:
    image: redis:7
    restart: unless-stopped
    # It holds only nudges, which the workers send again, so it saves nothing.
    command: [redis-server, --save, ""]
    healthcheck:
      test: [CMD, redis-cli, ping]
      interval: 2s
      retries: 30
  ollama:
    image: ollama/ollama
    profiles: [ollama]
    restart: unless-stopped
    environment:
      OLLAMA_CONTEXT_LENGTH: ${OLLAMA_CONTEXT_LENGTH:-8192}
    volumes:
      - ollama:/root/.ollama # Where the image keeps its models.
    healthcheck:
      test: [CMD, ollama, list]
      interval: 10s

volumes:
  data:
  postgres:
  ollama:
