# See docs/server.md. POSTGRES_PASSWORD and any other settings go into a file called .env beside this one.
x-subjsite: &subjsite
  build: .
  init: true
  restart: unless-stopped
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  environment:
    DATABASE_URL: postgres://subjsite@database:5432/subjsite
    PGPASSWORD: &password ${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD in .env}
    REDIS_URL: redis://redis:6379/0
    SUBJSITE_URL: ${SUBJSITE_URL:-http://localhost:8000}
    SUBJSITE_HOSTS: ${SUBJSITE_HOSTS:-}
    SUBJSITE_PROXIES: ${SUBJSITE_PROXIES:-}
    SUBJSITE_OIDC_ISSUER: ${SUBJSITE_OIDC_ISSUER:-}
    SUBJSITE_OIDC_CLIENT_ID: ${SUBJSITE_OIDC_CLIENT_ID:-}
    SUBJSITE_OIDC_CLIENT_SECRET: ${SUBJSITE_OIDC_CLIENT_SECRET:-}
    SUBJSITE_OIDC_NAME: ${SUBJSITE_OIDC_NAME:-}
  volumes:
    - files:/data
    - cache:/home/subjsite/.cache # a worker fetches WordNet into it, and the web server reads it
  depends_on:
    web: {condition: service_healthy}

x-worker-check: &worker-check
  interval: 60s
  timeout: 30s
  start_period: 60s

services:
  web:
    <<: *subjsite
    # This also migrates, and runs the sweep that requeues the jobs of dead workers.
    command: subjsite start --host 0.0.0.0 --port 8000 --workers 0
    ports:
      - ${SUBJSITE_LISTEN:-127.0.0.1:8000}:8000
    depends_on:
      database: {condition: service_healthy}
      redis: {condition: service_healthy}
    healthcheck:
      # http.client, because urllib would go through any proxy that Docker puts into the environment.
      test:
        - CMD
        - python
        - -c
        - >-
          import http.client, sys; site = http.client.HTTPConnection('127.0.0.1', 8000);
          site.request('GET', '/healthz'); sys.exit(site.getresponse().status != 200)
      interval: 5s
      start_period: 10m # a migration may be long

  worker:
    <<: *subjsite
    command: subjsite worker --queue long
    healthcheck:
      <<: *worker-check
      test: [CMD, subjsite, worker, --queue, long, --check]

  import-worker:
    <<: *subjsite
    command: subjsite worker --queue short
    healthcheck:
      <<: *worker-check
      test: [CMD, subjsite, worker, --queue, short, --check]

  database:
    image: postgres:17.10-bookworm
    restart: unless-stopped
    shm_size: 256mb # parallel queries outgrow Docker's 64 MB
    environment:
      POSTGRES_USER: subjsite
      POSTGRES_PASSWORD: *password
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      test: [CMD, pg_isready, -h, 127.0.0.1, -p, "5432", -U, subjsite]
      interval: 5s
      start_period: 60s

  redis:
    image: redis:7.2.14-bookworm
    restart: unless-stopped
    # It keeps nothing: a message is only a job's id, and the sweep sends lost ones again.
    command: [redis-server, --port, "6379", --save, ""]
    healthcheck:
      test: [CMD, redis-cli, -p, "6379", ping]
      interval: 5s

volumes:
  files:
  cache:
  database:
