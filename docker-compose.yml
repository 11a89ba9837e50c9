# iGATE with Postgres. `--profile workers` adds a Dask cluster. See docs/docker.md.
name: igate

x-igate: &igate
  build: .
  init: true
  restart: unless-stopped
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]

x-cluster: &cluster
  <<: *igate
  profiles: [workers]
  volumes: ["tls:/tls:ro"]
  healthcheck: {disable: true}
  depends_on:
    certificate: {condition: service_completed_successfully}

services:
  web:
    <<: *igate
    ports: ["${IGATE_PUBLISH:-127.0.0.1:8000}:8000"]
    # Passes on every IGATE_ setting.
    env_file: [{path: .env, required: false}]
    environment:
      IGATE_DATABASE_URL: postgresql://igate:${POSTGRES_PASSWORD:?put a password of letters and digits in .env}@db/igate
      IGATE_SCHEDULER: ${IGATE_SCHEDULER:-}
      IGATE_TLS_CA_FILE: ${IGATE_SCHEDULER:+/tls/cert.pem}
      IGATE_TLS_CERT_FILE: ${IGATE_SCHEDULER:+/tls/cert.pem}
      IGATE_TLS_KEY_FILE: ${IGATE_SCHEDULER:+/tls/key.pem}
    volumes: ["data:/data", "tls:/tls:ro"]
    depends_on:
      db: {condition: service_healthy}
      certificate: {condition: service_completed_successfully, required: false}

  db:
    image: postgres:15-bookworm
    restart: unless-stopped
    environment:
      POSTGRES_USER: igate
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?put a password of letters and digits in .env}
    volumes: ["postgres:/var/lib/postgresql/data"]
    healthcheck:
      test: [CMD, pg_isready, --host=127.0.0.1, --username=igate]
      interval: 5s
      retries: 12

  # Made once. Only a container that holds this key can join the cluster or send it work.
  certificate:
    <<: *igate
    profiles: [workers]
    restart: "no"
    volumes: ["tls:/tls"]
    healthcheck: {disable: true}
    command:
      - sh
      - -c
      - >-
        test -f /tls/cert.pem ||
        openssl req -x509 -newkey rsa:3072 -noenc -days 3650 -subj /CN=igate
        -keyout /tls/key.pem -out /tls/cert.pem

  scheduler:
    <<: *cluster
    command: >-
      dask scheduler --protocol tls --port 8786 --no-dashboard --dashboard-address 127.0.0.1:0
      --tls-ca-file /tls/cert.pem --tls-cert /tls/cert.pem --tls-key /tls/key.pem

  worker:
    <<: *cluster
    scale: 2
    command: >-
      dask worker tls://scheduler:8786 --nthreads 2 --no-dashboard --dashboard-address 127.0.0.1:0
      --tls-ca-file /tls/cert.pem --tls-cert /tls/cert.pem --tls-key /tls/key.pem

volumes:
  data:
  postgres:
  tls:
