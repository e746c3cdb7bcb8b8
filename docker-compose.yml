# See docs/installing.md. POSTGRES_PASSWORD goes into a file called .env beside this one.
x-subjsite: &subjsite
  build: .
  restart: unless-stopped
  environment:
    DATABASE_URL: postgres://subjsite:${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD in .env}@database/subjsite
    REDIS_URL: redis://redis:6379/0
    SUBJSITE_HOSTS: ${SUBJSITE_HOSTS:-}
  volumes:
    - files:/data
  depends_on:
    web: {condition: service_healthy}

services:
  web:
    <<: *subjsite
    # This also migrates, and runs the sweep that requeues the jobs of dead workers.
    command: subjsite start --host 0.0.0.0 --workers 0 --url ${SUBJSITE_URL:-http://localhost:8000}
    ports:
      - ${SUBJSITE_LISTEN:-127.0.0.1:8000}:8000
    depends_on:
      database: {condition: service_healthy}
      redis: {condition: service_healthy}
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as web; web.urlopen('http://localhost:8000/healthz')"]
      interval: 5s
      start_period: 60s

  worker:
    <<: *subjsite
    command: celery -A subjsite.jobs.celery worker --pool=solo -Q long

  import-worker:
    <<: *subjsite
    command: celery -A subjsite.jobs.celery worker --pool=solo -Q short

  database:
    image: postgres:17-bookworm
    restart: unless-stopped
    environment:
      POSTGRES_USER: subjsite
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD in .env}
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      test: [CMD, pg_isready, -h, 127.0.0.1, -U, subjsite]
      interval: 5s

  redis:
    image: redis:7.2-bookworm
    restart: unless-stopped
    healthcheck:
      test: [CMD, redis-cli, ping]
      interval: 5s

volumes:
  files:
  database:
