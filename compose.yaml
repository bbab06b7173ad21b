# One study on one GPU, with an S3 server and MLflow: `docker compose up`. See docs/compose.md.
name: sedlab

x-image: &image
  image: ${SEDLAB_IMAGE:-localhost/sedlab:0.1.0}
  pull_policy: never

x-s3-credentials: &s3-credentials
  AWS_ACCESS_KEY_ID: ${SEDLAB_S3_ACCESS_KEY:-sedlab-local}
  AWS_SECRET_ACCESS_KEY: ${SEDLAB_S3_SECRET_KEY:-sedlab-local-secret}

x-patience: &patience
  interval: 3s
  timeout: 5s
  retries: 5
  start_period: 3m

services:
  s3:
    image: ${SEDLAB_S3_IMAGE:-chrislusf/seaweedfs:4.18}
    attach: false
    entrypoint: [weed]
    command:
      - server
      - -dir=/data
      - -ip=127.0.0.1
      - -ip.bind=127.0.0.1
      - -master.telemetry=false
      - -master.volumeSizeLimitMB=256
      - -volume.max=0
      - -volume.preStopSeconds=0
      - -s3
      - -s3.ip.bind=0.0.0.0
      - -s3.port.iceberg=0
    environment: *s3-credentials
    volumes: [s3:/data]
    ports: ["127.0.0.1:${SEDLAB_S3_PORT:-8333}:8333"]
    healthcheck:
      <<: *patience
      # The second address answers only once data can be written.
      test: wget -qO /dev/null http://127.0.0.1:8333/healthz && wget -qO- http://127.0.0.1:9333/dir/assign | grep -q fid

  postgres:
    image: ${SEDLAB_POSTGRES_IMAGE:-postgres:15}
    attach: false
    environment:
      POSTGRES_USER: mlflow
      POSTGRES_PASSWORD: &database-password ${SEDLAB_POSTGRES_PASSWORD:-sedlab-local-database}
    volumes: [postgres:/var/lib/postgresql/data]
    healthcheck:
      <<: *patience
      test: pg_isready -h 127.0.0.1 -U mlflow

  mlflow:
    <<: *image
    build:
      context: .
      dockerfile: docker/Dockerfile
      args:
        BASE_IMAGE: ${SEDLAB_BASE_IMAGE:-python:3.14-slim-bookworm}
        TORCH_INDEX_URL: ${SEDLAB_TORCH_INDEX_URL:-}
        SEDLAB_COMMIT: ${SEDLAB_COMMIT:-unknown}
    command:
      - mlflow
      - server
      - --host=0.0.0.0
      - --workers=2
      - --backend-store-uri=postgresql+psycopg2://mlflow@postgres/mlflow
      - --artifacts-destination=/mlflow
      - --allowed-hosts=mlflow:5000,localhost:*,127.0.0.1:*
      - --uvicorn-opts=--log-level warning
    environment:
      PGPASSWORD: *database-password
    volumes: [mlflow:/mlflow]
    ports: ["127.0.0.1:${SEDLAB_MLFLOW_PORT:-5000}:5000"]
    depends_on:
      postgres: {condition: service_healthy}
    healthcheck:
      <<: *patience
      test: python -c "import urllib.request as r; r.urlopen('http://127.0.0.1:5000/health')"

  runner:
    <<: *image
    # Root only until as-folder-owner has switched to the owner of this checkout.
    user: root
    init: true
    # Time for a training to save its checkpoint.
    stop_grace_period: 2m
    entrypoint: [as-folder-owner]
    command: sedlab run "${SEDLAB_STUDY:-demo}" ${SEDLAB_DATA:+--data /data} --out /out ${SEDLAB_OPTIONS:-}
    working_dir: /work
    environment:
      <<: *s3-credentials
      AWS_ENDPOINT_URL: http://s3:8333
      AWS_EC2_METADATA_DISABLED: "true"
      SEDLAB_STORE: s3://sedlab/store
      SEDLAB_CACHE: /cache/store
      NUMBA_CACHE_DIR: /cache/numba
      TORCHINDUCTOR_CACHE_DIR: /cache/inductor
      TRITON_CACHE_DIR: /cache/triton
      MLFLOW_TRACKING_URI: http://mlflow:5000
      SEDLAB_MLFLOW_URL: http://127.0.0.1:${SEDLAB_MLFLOW_PORT:-5000}
      SEDLAB_GPUS: "1"
      SEDLAB_STALL_SECONDS: ${SEDLAB_STALL_SECONDS:-1800}
    volumes:
      - .:/work:ro
      - {type: bind, source: "${SEDLAB_DATA:-./docker}", target: /data, read_only: true, bind: {create_host_path: false}}
      - {type: bind, source: "${SEDLAB_OUT:-./sedlab-report}", target: /out, bind: {create_host_path: true}}
      - cache:/cache
    shm_size: 1gb
    depends_on:
      s3: {condition: service_healthy}
      mlflow: {condition: service_healthy}
    deploy:
      resources:
        reservations:
          devices:
            - {driver: nvidia, count: 1, capabilities: [gpu]}

volumes:
  s3:
  postgres:
  mlflow:
  cache:
