# Without a GPU: docker compose -f compose.yaml -f compose.cpu.yaml up
services:
  runner:
    environment:
      SEDLAB_GPUS: "0"
    deploy: !reset null
