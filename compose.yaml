# The site on MySQL and Redis. docs/deployment.md says how to start it.

x-site: &site
  build: .
  restart: unless-stopped
  init: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  depends_on:
    mysql: {condition: service_healthy}
    redis: {condition: service_healthy}
  environment:
    DATABASE_URL: "mysql://qizhongjixie:${MYSQL_PASSWORD:?put a password of letters and digits in .env}@mysql:3306/qizhongjixie"
    REDIS_URL: "redis://:${REDIS_PASSWORD:?put a password of letters and digits in .env}@redis:6379/0"
    QZJX_ALLOWED_HOSTS: "${QZJX_ALLOWED_HOSTS:-}"
    QZJX_TLS_PROXY: "${QZJX_TLS_PROXY:-}"
    QZJX_LANGUAGE: "${QZJX_LANGUAGE:-en}"
    QZJX_TIME_ZONE: "${QZJX_TIME_ZONE:?put the time zone in .env, such as Asia/Shanghai}"
    QZJX_API_RATE: "${QZJX_API_RATE:-}"
    QZJX_SECRET_KEY: "${QZJX_SECRET_KEY:-}"
    QZJX_JOB_LEASE_SECONDS: "${QZJX_JOB_LEASE_SECONDS:-}"
    QZJX_ANALYSIS_DELAY_SECONDS: "${QZJX_ANALYSIS_DELAY_SECONDS:-}"
    QZJX_DEMO: "${QZJX_DEMO:-}"
    # Where the volumes are. A folder of the host would mean nothing in a container.
    QZJX_DATA_DIR: /data

services:
  web:
    <<: *site
    ports: ["${QZJX_PUBLISH:-127.0.0.1:8000}:8000"]
    volumes: ["web:/data"]
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/health/')"]
      interval: 30s
      start_period: 2m

  worker:
    <<: *site
    command: [worker]
    volumes: ["worker:/data"]

  mysql:
    image: mysql:8.4
    restart: unless-stopped
    command:
      - --character-set-server=utf8mb4
      - --innodb-buffer-pool-size=1G
      # The binary log keeps three days, not thirty. MySQL deletes old files only as it begins one, so they are small.
      - --binlog-expire-logs-seconds=${MYSQL_BINLOG_SECONDS:-259200}
      - --max-binlog-size=100M
    environment:
      MYSQL_DATABASE: qizhongjixie
      MYSQL_USER: qizhongjixie
      MYSQL_PASSWORD: "${MYSQL_PASSWORD:?put a password of letters and digits in .env}"
      MYSQL_RANDOM_ROOT_PASSWORD: "yes"
    volumes: ["mysql:/var/lib/mysql"]
    healthcheck:
      # By TCP, on which the server that creates the database at the first start does not listen.
      test: [CMD, mysqladmin, ping, --host=127.0.0.1, --silent]
      interval: 5s
      retries: 60

  # It keeps nothing: the job table is the truth.
  redis:
    image: redis:7.4
    restart: unless-stopped
    command: [redis-server, --save, "", --requirepass, "${REDIS_PASSWORD:?put a password of letters and digits in .env}"]
    environment:
      REDISCLI_AUTH: "${REDIS_PASSWORD:?put a password of letters and digits in .env}"
    healthcheck:
      test: [CMD-SHELL, "redis-cli ping | grep -q PONG"]
      interval: 5s

volumes:
  web:
  worker:
  mysql:
